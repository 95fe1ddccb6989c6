#include <fmt/format.h>

#include <functional>

#include "repnet/detail/mappings.hpp"
#include "repnet/detail/platform/files.hpp"
#include "repnet/detail/push_log.hpp"
#include "repnet/files.hpp"
#include "repnet/store.hpp"
#include "repnet/try.hpp"

namespace repnet {
namespace fs = std::filesystem;
using namespace store_layout;
namespace {

/// A blob that no manifest lists may belong to a representation that is still being written.
constexpr auto orphan_grace = std::chrono::minutes{10};

std::uint64_t total_size(const BlobFiles& files) {
  std::uint64_t total = 0;
  for (const auto& [digest, file] : files) total += file.size;
  return total;
}

bool is_damage(const Error& error) {
  return error.code == Errc::malformed || error.code == Errc::digest_mismatch;
}

/// Takes representations out of a store, and with them each blob that no other lists.
///
/// It first reads what every representation lists, and removes nothing if it cannot: a blob may be
/// the only copy of something that was pinned or pushed. A representation's mappings, pin and push
/// go first, then its manifest, and last its blobs, so a crash leaves at worst a cached model or
/// orphans.
class Remover {
 public:
  /// Whether a representation whose manifest cannot be read is to go in any case.
  using IsUnwanted = std::function<bool(Checksum, const Error&)>;

  static Result<Remover> open(const Store& store, const Limits& limits) {
    REPNET_TRY(FolderLock writers, lock_for_removal(store.folder()));
    REPNET_TRY(FolderLock manifests, FolderLock::take(store.folder() / manifests_folder));
    Remover remover{store, limits, std::move(writers), std::move(manifests)};
    REPNET_CHECK(remover.list());
    return remover;
  }

  /// Finds out what lists what, and removes the orphans. To be called first.
  Result<> scan(const IsUnwanted& is_unwanted) {
    std::set<Checksum> all{oldest_first_.begin(), oldest_first_.end()};
    for (const auto* chosen : {&pinned_, &mapped_, &pushed_}) {
      for (const Checksum checksum : *chosen) {
        // A manifest that has been lost can be restored, as long as its blobs stay.
        if (!all.contains(checksum) && has_description(files_, checksum)) all.insert(checksum);
      }
    }
    std::vector<Checksum> unreadable;
    for (const Checksum checksum : all) {
      const Result<std::set<Digest>> listed = blobs_listed_by(checksum);
      if (!listed && !is_unwanted(checksum, listed.error()))
        return obstacle(checksum, listed.error());
      if (!listed) unreadable.push_back(checksum);
      listings_[checksum] = listed ? *listed : std::set<Digest>{};
      for (const Digest& digest : listings_[checksum]) ++users_[digest];
    }
    for (const Checksum checksum : unreadable) REPNET_CHECK(remove(checksum));
    for (const auto& [digest, file] : files_) {
      const bool is_old = std::chrono::system_clock::now() - file.written > orphan_grace;
      if (is_old && !users_.contains(digest)) REPNET_CHECK(remove_blob(digest));
    }
    return {};
  }

  Result<> remove(Checksum checksum) {
    if (mapped_.erase(checksum) > 0) REPNET_CHECK(unmap(checksum));
    if (pinned_.erase(checksum) > 0) REPNET_CHECK(store_.unpin(checksum));
    if (pushed_.erase(checksum) > 0) REPNET_CHECK(PushLog{store_.folder()}.forget({checksum}));
    const auto listing = listings_.extract(checksum);
    if (!listing) return {};
    REPNET_CHECK(remove_file(store_.manifest_path(checksum)));
    tally_.evicted.push_back(checksum);
    for (const Digest& digest : listing.mapped()) {
      if (--users_[digest] == 0) REPNET_CHECK(remove_blob(digest));
    }
    return {};
  }

  [[nodiscard]] const std::vector<Checksum>& oldest_first() const { return oldest_first_; }
  /// A mapping keeps a model as a pin does.
  [[nodiscard]] bool is_pinned(Checksum checksum) const {
    return pinned_.contains(checksum) || mapped_.contains(checksum);
  }
  [[nodiscard]] bool is_pushed(Checksum checksum) const { return pushed_.contains(checksum); }
  [[nodiscard]] const Store::Trimmed& tally() const noexcept { return tally_; }

  /// What the pinned and the pushed take together, with a blob that they share counted once.
  [[nodiscard]] std::uint64_t chosen_bytes() const {
    BlobFiles chosen;
    for (const auto& [checksum, digests] : listings_) {
      if (!is_pinned(checksum) && !is_pushed(checksum)) continue;
      for (const Digest& digest : digests) {
        if (const auto file = files_.find(digest); file != files_.end()) chosen.insert(*file);
      }
    }
    return total_size(chosen);
  }

 private:
  Remover(const Store& store, const Limits& limits, FolderLock writers, FolderLock manifests)
      : store_{store},
        limits_{limits},
        writers_lock_{std::move(writers)},
        manifests_lock_{std::move(manifests)} {}

  Result<> list() {
    REPNET_TRY(files_, blob_files(store_.folder()));
    tally_.blob_bytes = total_size(files_);
    REPNET_TRY(oldest_first_, store_.list());
    REPNET_TRY(const std::vector<Checksum> pins, store_.pins());
    pinned_.insert(pins.begin(), pins.end());
    REPNET_TRY(const auto pushes, PushLog{store_.folder()}.pushes());
    for (const PushLog::Push& push : pushes) pushed_.insert(push.checksum);
    REPNET_TRY(const Mappings mappings, read_mappings(store_.folder()));
    for (const auto& [type, checksum] : mappings) mapped_.insert(checksum);
    return {};
  }

  Result<> unmap(Checksum checksum) const {
    return change_mappings(store_.folder(), [checksum](Mappings& mappings) -> Result<> {
      std::erase_if(mappings, [checksum](const auto& row) { return row.second == checksum; });
      return {};
    });
  }

  Result<std::set<Digest>> blobs_listed_by(Checksum checksum) const {
    const fs::path file = store_.manifest_path(checksum);
    REPNET_TRY(const Manifest manifest, read_manifest(file, checksum, limits_));
    if (is_pinned(checksum) || is_pushed(checksum))
      REPNET_CHECK(check_layers(manifest).in(to_text(file)));
    std::set<Digest> digests{manifest.description.digest};
    for (const BlobEntry& layer : manifest.layers) digests.insert(layer.digest);
    return digests;
  }

  /// A manifest has no digest of its own, so only its description can show a changed digit in it.
  /// That takes time, and is needed only if a layer names no file.
  Result<> check_layers(const Manifest& manifest) const {
    const auto is_held = [this](const BlobEntry& layer) { return files_.contains(layer.digest); };
    if (std::ranges::all_of(manifest.layers, is_held)) return {};
    const Digest& digest = manifest.description.digest;
    const Result<Blob> description = read_blob(store_.blob_path(digest), digest, limits_);
    if (!description)
      return description.error().code == Errc::io ? description.error() : Result<>{};
    const Result<Root> root = manifest.open(*description, limits_);
    return root || !is_damage(root.error()) ? Result<>{} : root.error();
  }

  [[nodiscard]] Error obstacle(Checksum checksum, const Error& error) const {
    const bool must_be_replaced = is_damage(error) || error.code == Errc::not_found;
    return {error.code, to_text(store_.manifest_path(checksum)),
            fmt::format("nothing was removed, since it is not known which blobs this manifest "
                        "lists: {}",
                        error.cause),
            must_be_replaced ? fmt::format("restore it from a backup, push or serve the model "
                                           "again, or give it up with 'repnet rm --force {}'",
                                           to_string(checksum))
                             : error.remedy};
  }

  Result<> remove_blob(const Digest& digest) {
    if (!files_.contains(digest)) return {};
    const fs::path file = store_.blob_path(digest);
    if (const int failure = platform::unlink_file(file); failure != 0 && failure != ENOENT)
      return file_error(file, "remove it", failure);
    tally_.blob_bytes -= files_.at(digest).size;
    tally_.freed_bytes += files_.at(digest).size;
    return {};
  }

  const Store& store_;
  const Limits& limits_;
  FolderLock writers_lock_;
  FolderLock manifests_lock_;
  BlobFiles files_;
  std::vector<Checksum> oldest_first_;
  std::set<Checksum> pinned_;
  std::set<Checksum> mapped_;
  std::set<Checksum> pushed_;
  std::map<Checksum, std::set<Digest>> listings_;
  std::map<Digest, std::size_t> users_;
  Store::Trimmed tally_;
};

}  // namespace

Result<Store::Trimmed> Store::trim(std::uint64_t max_bytes, std::span<const Checksum> spared,
                                   Evictable evictable) const {
  REPNET_TRY(const BlobFiles files, blob_files(folder_));
  if (total_size(files) <= max_bytes) return Trimmed{.blob_bytes = total_size(files)};

  REPNET_TRY(Remover remover, Remover::open(*this, limits_));
  const std::set<Checksum> staying{spared.begin(), spared.end()};
  const auto may_go = [&](Checksum checksum, bool as_pushed) {
    return !staying.contains(checksum) && !remover.is_pinned(checksum) &&
           remover.is_pushed(checksum) == as_pushed;
  };
  REPNET_CHECK(remover.scan([&](Checksum checksum, const Error& error) {
    return is_damage(error) && may_go(checksum, /*as_pushed=*/false);
  }));
  for (const Checksum checksum : remover.oldest_first()) {
    if (remover.tally().blob_bytes <= max_bytes) return remover.tally();
    if (may_go(checksum, /*as_pushed=*/false)) REPNET_CHECK(remover.remove(checksum));
  }
  if (evictable == Evictable::cached) return remover.tally();
  for (const Checksum checksum : remover.oldest_first()) {
    if (!may_go(checksum, /*as_pushed=*/true)) continue;
    if (remover.chosen_bytes() <= max_bytes) break;
    REPNET_CHECK(remover.remove(checksum));
  }
  return remover.tally();
}

Result<Store::Trimmed> Store::remove(std::span<const Checksum> unwanted) const {
  REPNET_TRY(Remover remover, Remover::open(*this, limits_));
  REPNET_CHECK(remover.scan([&](Checksum checksum, const Error& /*error*/) {
    return std::ranges::count(unwanted, checksum) > 0;
  }));
  for (const Checksum checksum : unwanted) REPNET_CHECK(remover.remove(checksum));
  return remover.tally();
}

}  // namespace repnet
