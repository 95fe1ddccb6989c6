#include "container/store_layout.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>

#include "repnet/files.hpp"
#include "repnet/try.hpp"

namespace repnet::store_layout {
namespace fs = std::filesystem;
namespace {

Result<std::vector<fs::directory_entry>> entries_of(const fs::path& folder) {
  std::vector<fs::directory_entry> entries;
  std::error_code failure;
  for (fs::directory_iterator next{folder, failure}; !failure && next != fs::directory_iterator{};
       next.increment(failure)) {
    entries.push_back(*next);
  }
  if (failure) return file_error(folder, "list it", failure.value());
  return entries;
}

}  // namespace

FolderLock::FolderLock(const fs::path& folder)
    : descriptor_{::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)} {
  // Where locks are not supported, writes stay atomic and at worst a signature is lost.
  while (::flock(descriptor_, LOCK_EX) != 0 && errno == EINTR) {
  }
}

FolderLock::~FolderLock() {
  ::close(descriptor_);
}

Result<std::map<Digest, BlobFile>> blob_files(const fs::path& store) {
  REPNET_TRY(const auto entries, entries_of(store / blobs_folder));
  std::map<Digest, BlobFile> files;
  for (const fs::directory_entry& entry : entries) {
    std::error_code gone;
    const auto digest = Digest::parse("sha256:" + entry.path().filename().string());
    const BlobFile file{entry.file_size(gone), entry.last_write_time(gone)};
    if (digest && !gone) files.emplace(*digest, file);
  }
  return files;
}

Result<std::vector<Checksum>> checksums_in(const fs::path& folder) {
  REPNET_TRY(const auto entries, entries_of(folder));
  std::vector<std::pair<fs::file_time_type, Checksum>> dated;
  for (const fs::directory_entry& entry : entries) {
    std::error_code gone;
    if (const auto checksum = Checksum::parse(entry.path().filename().string())) {
      dated.emplace_back(entry.last_write_time(gone), *checksum);
    }
  }
  std::ranges::sort(dated);
  std::vector<Checksum> checksums(dated.size());
  std::ranges::transform(dated, checksums.begin(), [](const auto& file) { return file.second; });
  return checksums;
}

void stamp(const fs::path& file) {
  std::error_code ignored;
  fs::last_write_time(file, fs::file_time_type::clock::now(), ignored);
}

}  // namespace repnet::store_layout
