#pragma once

// The files of a store, for Store and for the server. docs/format.md describes them.

#include <map>
#include <set>

#include "repnet/detail/file_system.hpp"
#include "repnet/manifest.hpp"

namespace repnet::store_layout {

inline constexpr std::string_view blobs_folder = "blobs/sha256";
inline constexpr std::string_view manifests_folder = "manifests";
inline constexpr std::string_view pins_folder = "pins";

using BlobFiles = std::map<Digest, FileStatus>;
Result<BlobFiles> blob_files(const std::filesystem::path& store);

/// Whether the description of a representation is among the blobs, whatever became of its manifest.
[[nodiscard]] bool has_description(const BlobFiles& files, Checksum checksum);

/// Fails unless it names the description that `checksum` stands for.
Result<Manifest> read_manifest(const std::filesystem::path& file, Checksum checksum,
                               const Limits& limits);
/// Checks a blob against its digest, and leaves the file as it is.
Result<Blob> read_blob(const std::filesystem::path& file, const Digest& digest,
                       const Limits& limits);
[[nodiscard]] Error damaged_blob(const std::filesystem::path& file);

/// Keeps every process from removing anything. A writer holds it from its first blob until its pin
/// or its push is on record, since until then nothing else protects them.
Result<FolderLock> prevent_removal(const std::filesystem::path& store);
/// Waits until nobody prevents removal, and keeps writers waiting in turn.
Result<FolderLock> lock_for_removal(const std::filesystem::path& store);

/// A pin or a push. Of two for one entity type, the one with the higher rank wins.
///
/// A rank is the time of the choice in nanoseconds since 1970, or just above the highest before it
/// if the clock has gone back. It is the content of a file, since a copy loses file times. Release
/// 1 wrote none, and there the file's time stands in for it.
struct Choice {
  std::uint64_t rank = 0;
  Checksum checksum;
  std::filesystem::path file;  ///< Where the rank belongs.
  enum class Rank : std::uint8_t { written, unwritten, unreadable } source = Rank::unwritten;

  /// `dated` is the file whose time stands in for a rank.
  static Result<Choice> read(Checksum checksum, std::filesystem::path file,
                             const std::filesystem::path& dated);
  [[nodiscard]] static std::uint64_t rank_above(std::uint64_t highest);
  Result<> write() const;

  auto operator<=>(const Choice&) const = default;
};

/// Lowest rank first.
Result<std::vector<Choice>> pins_in(const std::filesystem::path& store);

/// Writes the ranks that release 1 left to file times.
Result<> write_missing_ranks(const std::filesystem::path& store);

}  // namespace repnet::store_layout
