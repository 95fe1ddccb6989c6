#include "repnet/detail/store_layout.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "repnet/detail/platform/files.hpp"
#include "repnet/detail/push_log.hpp"
#include "repnet/detail/read_number.hpp"
#include "repnet/files.hpp"
#include "repnet/text.hpp"
#include "repnet/try.hpp"

namespace repnet::store_layout {
namespace fs = std::filesystem;
namespace {

using SystemTime = decltype(FileStatus::written);

std::uint64_t rank_at(SystemTime time) {
  return std::max<std::int64_t>(time.time_since_epoch().count(), 0);
}

}  // namespace

Result<BlobFiles> blob_files(const fs::path& store) {
  REPNET_TRY(const auto names, names_in(store / blobs_folder));
  BlobFiles files;
  for (const std::string& name : names) {
    const std::optional<Digest> digest = Digest::parse("sha256:" + name);
    if (!digest) continue;
    const Result<FileStatus> status = status_of(store / blobs_folder / name);
    if (status) files.emplace(*digest, *status);
    if (!status && status.error().code != Errc::not_found) return status.error();
  }
  return files;
}

bool has_description(const BlobFiles& files, Checksum checksum) {
  return std::ranges::any_of(
      files, [checksum](const auto& file) { return Checksum::of(file.first) == checksum; });
}

Result<Manifest> read_manifest(const fs::path& file, Checksum checksum, const Limits& limits) {
  REPNET_TRY(const Bytes text, read_file(file, limits.description_bytes));
  REPNET_TRY(Manifest manifest, Manifest::parse(as_text(text), limits).in(to_text(file)));
  if (Checksum::of(manifest.description.digest) == checksum) return manifest;
  return Error{Errc::digest_mismatch, to_text(file), "it names a description with another checksum",
               "restore it from a backup, or push or publish the model again"};
}

Result<Blob> read_blob(const fs::path& file, const Digest& digest, const Limits& limits) {
  REPNET_TRY(Bytes bytes, read_file(file, std::max(limits.blob_bytes, limits.description_bytes)));
  Result<Blob> blob = Blob::verified(std::move(bytes), digest);
  if (blob) return blob;
  return damaged_blob(file);
}

Error damaged_blob(const fs::path& file) {
  return {Errc::digest_mismatch, to_text(file),
          "it does not match its digest, so it was damaged on disk",
          "check the disk; repnet drops it at its next use and fetches it again, if anyone has it"};
}

Result<FolderLock> prevent_removal(const fs::path& store) {
  return FolderLock::take(store / blobs_folder, FolderLock::Mode::shared);
}

Result<FolderLock> lock_for_removal(const fs::path& store) {
  return FolderLock::take(store / blobs_folder);
}

Result<Choice> Choice::read(Checksum checksum, fs::path file, const fs::path& dated) {
  constexpr std::uint64_t max_bytes = 64;
  Choice choice{.checksum = checksum, .file = std::move(file)};
  const Result<Bytes> content = read_file(choice.file, max_bytes);
  if (!content && content.error().code == Errc::io) return content.error();
  if (content ? !content->empty() : content.error().code != Errc::not_found) {
    const std::string_view digits = content ? trim(as_text(*content)) : "";
    std::int64_t rank = 0;  // Signed, which leaves room above any rank that can be read.
    const bool is_number = read_only_number(digits, rank) && rank >= 0;
    choice.source = is_number ? Rank::written : Rank::unreadable;
    choice.rank = rank;
  }
  if (choice.source == Rank::written) return choice;
  REPNET_TRY(const FileStatus status, status_of(dated));
  choice.rank = rank_at(status.written);
  return choice;
}

std::uint64_t Choice::rank_above(std::uint64_t highest) {
  return std::max(highest + 1, rank_at(std::chrono::system_clock::now()));
}

Result<> Choice::write() const {
  REPNET_CHECK(write_file(file, as_bytes(fmt::format("{}\n", rank))));
  // Release 1 goes by a pin's time, should it be run on this store again.
  platform::set_write_time(file, SystemTime{std::chrono::nanoseconds{rank}});
  return {};
}

Result<std::vector<Choice>> pins_in(const fs::path& store) {
  REPNET_TRY(const auto names, names_in(store / pins_folder));
  std::vector<Choice> pins;
  for (const std::string& name : names) {
    const std::optional<Checksum> checksum = Checksum::parse(name);
    if (!checksum) continue;
    const fs::path file = store / pins_folder / name;
    Result<Choice> pin = Choice::read(*checksum, file, file);
    if (!pin && pin.error().code != Errc::not_found) return pin.error();
    if (pin) pins.push_back(*std::move(pin));
  }
  std::ranges::sort(pins);
  return pins;
}

Result<> write_missing_ranks(const fs::path& store) {
  // Otherwise a pin that is being taken away could be written back.
  REPNET_TRY(const FolderLock lock, FolderLock::take(store / pins_folder));
  for (const auto& choices : {pins_in(store), PushLog{store}.choices()}) {
    REPNET_CHECK(choices);
    for (const Choice& choice : *choices) {
      if (choice.source == Choice::Rank::unwritten) REPNET_CHECK(choice.write());
    }
  }
  return {};
}

}  // namespace repnet::store_layout
