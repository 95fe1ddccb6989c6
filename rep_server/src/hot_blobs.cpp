#include "hot_blobs.hpp"

#include <fcntl.h>

#include "repnet/check.hpp"
#include "repnet/files.hpp"
#include "repnet/try.hpp"

namespace repnet::server {
namespace fs = std::filesystem;
namespace {

/// Above this, sendfile's second system call costs less than the copy that it saves.
constexpr std::uint64_t max_memory_blob_bytes = 32 << 10;
// Two generations hold at most 16 MiB, or 256 open files.
constexpr std::uint64_t generation_cost = 8 << 20;
constexpr std::uint64_t file_cost = generation_cost / 128;
constexpr std::uint64_t entry_cost = 256;
constexpr std::size_t max_checked = 16'384;

}  // namespace

std::shared_ptr<const http::Content> HotBlobs::find(const Digest& digest) {
  const std::lock_guard lock{mutex_};
  if (const auto found = young_.find(digest); found != young_.end()) return found->second;
  const auto aged = old_.extract(digest);
  if (!aged) return nullptr;
  keep_young(digest, aged.mapped());
  return aged.mapped();
}

void HotBlobs::keep(const Digest& digest, std::shared_ptr<const http::Content> content) {
  const std::lock_guard lock{mutex_};
  keep_young(digest, std::move(content));
}

void HotBlobs::keep_young(const Digest& digest, std::shared_ptr<const http::Content> content) {
  if (young_cost_ >= generation_cost) {
    old_ = std::exchange(young_, {});
    young_cost_ = 0;
  }
  const std::uint64_t cost = content->file ? file_cost : content->size + entry_cost;
  if (young_.emplace(digest, std::move(content)).second) young_cost_ += cost;
}

void HotBlobs::clear() {
  const std::lock_guard lock{mutex_};
  young_.clear();
  old_.clear();
  young_cost_ = 0;
}

Result<std::shared_ptr<const http::Content>> HotBlobs::load(const fs::path& file,
                                                            const Digest& digest) {
  Descriptor opened{::open(file.c_str(), O_RDONLY | O_CLOEXEC)};
  if (!opened) return file_error(file, "read it", errno);
  const auto size = static_cast<std::uint64_t>(::lseek(opened.number(), 0, SEEK_END));
  if (size <= max_memory_blob_bytes) {
    REPNET_TRY(Bytes bytes, read_file(file));
    REPNET_TRY(const Blob blob, Blob::verified(std::move(bytes), digest).in(file));
    return http::Content::of(blob);
  }

  std::error_code gone;
  const fs::file_time_type written = fs::last_write_time(file, gone);
  std::unique_lock lock{mutex_};
  if (const auto found = checked_.find(file); found == checked_.end() || found->second != written) {
    lock.unlock();
    REPNET_TRY(const Digest actual, digest_of_file(file));
    if (actual != digest) {
      return Error{Errc::digest_mismatch, file, "it does not match its digest", "check the disk"};
    }
    lock.lock();
    if (checked_.size() >= max_checked) checked_.clear();
    checked_[file] = written;
  }
  return std::make_shared<const http::Content>(http::Content{size, {}, std::move(opened)});
}

}  // namespace repnet::server
