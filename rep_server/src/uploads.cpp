#include "uploads.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <array>
#include <random>

#include "repnet/check.hpp"
#include "repnet/detail/file_system.hpp"
#include "repnet/files.hpp"
#include "repnet/text.hpp"
#include "repnet/try.hpp"

namespace repnet::server {
namespace fs = std::filesystem;
namespace {

using Id = std::array<std::uint8_t, 16>;

/// What each file counts for besides its content, so that empty ones are bounded too.
constexpr std::int64_t file_overhead_bytes = 4096;

Error unknown_upload() {
  return {Errc::not_found, "", "there is no such upload", "start the push again"};
}

}  // namespace

Result<std::string> Uploads::begin() {
  REPNET_CHECK(make_folder(folder_));
  REPNET_CHECK(make_room(file_overhead_bytes));
  std::random_device entropy;
  Id random{};
  for (std::uint8_t& byte : random) byte = static_cast<std::uint8_t>(entropy());
  const fs::path path = folder_ / to_hex(random);
  const Descriptor file{::open(path.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666)};
  if (!file) return file_error(path, "write it", errno);
  return to_hex(random);
}

Result<fs::path> Uploads::draft_path(std::string_view id) const {
  Id parsed{};
  if (!from_hex(id, parsed)) return unknown_upload();
  return folder_ / to_hex(parsed);
}

Result<std::uint64_t> Uploads::size_of(std::string_view id) const {
  REPNET_TRY(const fs::path path, draft_path(id));
  std::error_code absent;
  const std::uint64_t size = fs::file_size(path, absent);
  if (absent) return unknown_upload();
  return size;
}

Result<std::shared_ptr<Uploads::Draft>> Uploads::open(std::string_view id) const {
  REPNET_TRY(fs::path path, draft_path(id));
  Descriptor file{::open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC)};
  if (!file) return unknown_upload();
  if (::flock(file.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    return Error{Errc::conflict, "", "another request is writing to this upload",
                 "send one chunk at a time"};
  }
  // By name, and under the lock: the last writer may have finished it meanwhile.
  REPNET_TRY(const std::uint64_t size, size_of(id));
  return std::make_shared<Draft>(Draft{std::move(path), std::move(file), size});
}

Result<> Uploads::append(Draft& draft, ByteView bytes) {
  Result<> outcome = make_room(bytes.size());
  while (outcome && !bytes.empty()) {
    const ssize_t written = ::write(draft.file.number(), bytes.data(), bytes.size());
    if (written < 0) {
      if (errno != EINTR) outcome = file_error(draft.path, "write it", errno);
      continue;
    }
    draft.size += written;
    bytes = bytes.subspan(written);
  }
  if (!outcome) discard(draft.path);
  return outcome;
}

Result<> Uploads::finish(const Draft& draft, const Digest& digest) {
  const Result<Digest> actual = digest_of_file(draft.path);
  if (actual && *actual == digest && ::rename(draft.path.c_str(), path_of(digest).c_str()) == 0) {
    return {};
  }
  const int failure = errno;
  discard(draft.path);
  if (!actual) return actual.error();
  if (*actual == digest) return file_error(draft.path, "rename it", failure);
  return Error{Errc::digest_mismatch, "",
               fmt::format("the upload is {}, not {}", to_string(*actual), to_string(digest)),
               "check the source, and push it again"};
}

Result<> Uploads::make_room(std::uint64_t bytes) {
  const auto fits = [&] { return std::cmp_less_equal(bytes_ + std::int64_t(bytes), max_bytes_); };
  if (!fits()) expire(shortest_life);
  if (!fits()) {
    return Error{
        Errc::io, "",
        fmt::format("unfinished pushes fill the {} that they may take", format_bytes(max_bytes_)),
        "try again in ten minutes, or raise --limit representation_bytes"};
  }
  bytes_ += static_cast<std::int64_t>(bytes);
  return {};
}

void Uploads::discard(const fs::path& path) {
  std::error_code absent;
  const auto size = static_cast<std::int64_t>(fs::file_size(path, absent));
  if (!absent && fs::remove(path, absent)) bytes_ -= size + file_overhead_bytes;
}

void Uploads::expire(Duration age) {
  const auto oldest_kept = std::chrono::system_clock::now() - age;
  const Result<std::vector<std::string>> names = names_in(folder_);
  if (!names) return;
  std::int64_t left = 0;
  for (const std::string& name : *names) {
    const Result<FileStatus> file = status_of(folder_ / name);
    if (!file || (file->written < oldest_kept && ::unlink((folder_ / name).c_str()) == 0)) continue;
    left += static_cast<std::int64_t>(file->size) + file_overhead_bytes;
  }
  bytes_ = left;
}

}  // namespace repnet::server
