#pragma once

#include <filesystem>
#include <map>
#include <string_view>
#include <vector>

#include "repnet/digest.hpp"
#include "repnet/error.hpp"

namespace repnet::store_layout {

inline constexpr std::string_view blobs_folder = "blobs/sha256";
inline constexpr std::string_view manifests_folder = "manifests";
inline constexpr std::string_view pins_folder = "pins";

/// Excludes other threads and processes for as long as it lives.
class FolderLock {
 public:
  explicit FolderLock(const std::filesystem::path& folder);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

 private:
  int descriptor_;
};

struct BlobFile {
  std::uint64_t size = 0;
  std::filesystem::file_time_type written;
};

Result<std::map<Digest, BlobFile>> blob_files(const std::filesystem::path& store);

/// The checksums that name files in `folder`, oldest file first.
Result<std::vector<Checksum>> checksums_in(const std::filesystem::path& folder);

/// Makes a file the newest. The kernel's own times are too coarse to order two in a row.
void stamp(const std::filesystem::path& file);

}  // namespace repnet::store_layout
