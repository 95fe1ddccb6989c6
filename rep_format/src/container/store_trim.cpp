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

/// Takes representations out of a store, and with them each blob that no other lists.
class Remover {
 public:
  Remover(const Store& store, std::map<Digest, BlobFile> files)
      : store_{store}, files_{std::move(files)} {
    for (const auto& [digest, file] : files_) tally_.blob_bytes += file.size;
  }

  /// Finds out what lists what, and removes the orphans. To be called first.
  void scan(std::span<const Checksum> held, const Limits& limits) {
    for (const Checksum checksum : held) {
      listings_[checksum] = blobs_listed_by(store_.manifest_path(checksum), limits);
      for (const Digest& digest : listings_[checksum]) ++users_[digest];
    }
    for (const auto& [digest, file] : files_) {
      const bool is_old = fs::file_time_type::clock::now() - file.written > orphan_grace;
      if (is_old && !users_.contains(digest)) remove_blob(digest);
    }
  }

  Result<> remove(Checksum checksum) {
    const auto listing = listings_.extract(checksum);
    if (!listing) return {};
    // The manifest goes first, so that a crash leaves orphans rather than a hollow representation.
    const fs::path manifest = store_.manifest_path(checksum);
    if (::unlink(manifest.c_str()) != 0) return file_error(manifest, "remove it", errno);
    tally_.evicted.push_back(checksum);
    for (const Digest& digest : listing.mapped()) {
      if (--users_[digest] == 0) remove_blob(digest);
    }
    return {};
  }

  [[nodiscard]] const Store::Trimmed& tally() const noexcept { return tally_; }

 private:
  void remove_blob(const Digest& digest) {
    if (files_.contains(digest) && ::unlink(store_.blob_path(digest).c_str()) == 0) {
      tally_.blob_bytes -= files_.at(digest).size;
      tally_.freed_bytes += files_.at(digest).size;
    }
  }

  const Store& store_;
  std::map<Digest, BlobFile> files_;
  std::map<Checksum, std::set<Digest>> listings_;
  std::map<Digest, std::size_t> users_;
  Store::Trimmed tally_;
};

}  // namespace

Result<Store::Trimmed> Store::trim(std::uint64_t max_bytes,
                                   std::span<const Checksum> spared) const {
  const FolderLock lock{folder_ / manifests_folder};
  REPNET_TRY(auto files, blob_files(folder_));
  Remover remover{*this, std::move(files)};
  if (remover.tally().blob_bytes <= max_bytes) return remover.tally();

  REPNET_TRY(const auto oldest_first, list());
  REPNET_TRY(const auto pinned, pins());
  std::set<Checksum> staying{spared.begin(), spared.end()};
  staying.insert(pinned.begin(), pinned.end());
  remover.scan(oldest_first, limits_);
  for (const Checksum checksum : oldest_first) {
    if (remover.tally().blob_bytes <= max_bytes) break;
    if (!staying.contains(checksum)) REPNET_CHECK(remover.remove(checksum));
  }
  return remover.tally();
}

Result<Store::Trimmed> Store::remove(std::span<const Checksum> unwanted) const {
  const FolderLock lock{folder_ / manifests_folder};
  REPNET_TRY(auto files, blob_files(folder_));
  REPNET_TRY(const auto held, list());
  Remover remover{*this, std::move(files)};
  remover.scan(held, limits_);
  for (const Checksum checksum : unwanted) {
    REPNET_CHECK(remover.remove(checksum));
    REPNET_CHECK(unpin(checksum));
  }
  return remover.tally();
}

}  // namespace repnet
