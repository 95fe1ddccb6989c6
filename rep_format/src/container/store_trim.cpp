#include <unistd.h>

#include <set>

#include "container/store_layout.hpp"
#include "repnet/files.hpp"
#include "repnet/manifest.hpp"
#include "repnet/store.hpp"
#include "repnet/try.hpp"

namespace repnet {
namespace fs = std::filesystem;
using namespace store_layout;
namespace {

/// A blob that no manifest lists may belong to a representation that is still being written.
constexpr auto orphan_grace = std::chrono::minutes{10};

/// None, if the manifest is damaged: its blobs can be fetched again.
std::set<Digest> blobs_listed_by(const fs::path& path, const Limits& limits) {
  const Result<Bytes> text = read_file(path, limits.description_bytes);
  const Result<Manifest> manifest = text ? Manifest::parse(as_text(*text), limits) : text.error();
  if (!manifest) return {};
  std::set<Digest> digests{manifest->description.digest};
  for (const BlobEntry& layer : manifest->layers) digests.insert(layer.digest);
  return digests;
}

}  // namespace

Result<Store::Trimmed> Store::trim(std::uint64_t max_bytes,
                                   std::span<const Checksum> spared) const {
  const fs::path manifests = folder_ / manifests_folder;
  const FolderLock lock{manifests};
  REPNET_TRY(const auto files, blob_files(folder_));
  Trimmed trimmed;
  for (const auto& [digest, file] : files) trimmed.blob_bytes += file.size;
  if (trimmed.blob_bytes <= max_bytes) return trimmed;

  REPNET_TRY(const auto oldest_first, list());
  std::map<Checksum, std::set<Digest>> listings;
  std::map<Digest, std::size_t> users;
  for (const Checksum checksum : oldest_first) {
    listings[checksum] = blobs_listed_by(manifests / to_string(checksum), limits_);
    for (const Digest& digest : listings[checksum]) ++users[digest];
  }
  const auto remove_blob = [&](const Digest& digest) {
    if (files.contains(digest) && ::unlink(blob_path(digest).c_str()) == 0) {
      trimmed.blob_bytes -= files.at(digest).size;
    }
  };
  for (const auto& [digest, file] : files) {
    const bool is_old = fs::file_time_type::clock::now() - file.written > orphan_grace;
    if (is_old && !users.contains(digest)) remove_blob(digest);
  }

  REPNET_TRY(const auto pinned, pins());
  std::set<Checksum> staying{spared.begin(), spared.end()};
  staying.insert(pinned.begin(), pinned.end());
  for (const Checksum checksum : oldest_first) {
    if (trimmed.blob_bytes <= max_bytes) break;
    if (staying.contains(checksum)) continue;
    // The manifest goes first, so that a crash leaves orphans rather than a hollow representation.
    const fs::path manifest = manifests / to_string(checksum);
    if (::unlink(manifest.c_str()) != 0) return file_error(manifest, "remove it", errno);
    trimmed.evicted.push_back(checksum);
    for (const Digest& digest : listings[checksum]) {
      if (--users[digest] == 0) remove_blob(digest);
    }
  }
  return trimmed;
}

}  // namespace repnet
