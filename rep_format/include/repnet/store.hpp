#pragma once

#include <array>
#include <filesystem>
#include <vector>

#include "repnet/representation.hpp"

namespace repnet {

/// A folder of blobs named by digest, and of the representations that use them, some of which may
/// be partial. It keeps nothing in memory and each write is atomic and durable, so any number of
/// threads and processes can share one. A client's cache and a server's store are both Stores.
class Store {
 public:
  /// Opens the store in `folder`, making both if need be.
  static Result<Store> open(std::filesystem::path folder, const Limits& limits = {});

  /// Whether `folder` holds a store.
  [[nodiscard]] static bool exists(const std::filesystem::path& folder);

  [[nodiscard]] const std::filesystem::path& folder() const noexcept { return folder_; }
  [[nodiscard]] std::filesystem::path blob_path(const Digest& digest) const;
  [[nodiscard]] std::filesystem::path manifest_path(Checksum checksum) const;

  /// Whether a file of the right name and size is there. Only get() proves its content.
  [[nodiscard]] bool has(const BlobEntry& entry) const;

  /// A blob that no longer matches its digest is removed, so that it can be fetched again.
  Result<Blob> get(const Digest& digest) const;
  /// As get(), without holding the blob in memory.
  Result<> check(const Digest& digest) const;
  /// As get(), but a large blob stays in its file.
  Result<BlobHandle> stream(const Digest& digest) const;
  Result<> put(const BlobHandle& blob) const;

  Result<Root> get_root(Checksum checksum) const;
  /// Refuses other content under a known checksum. A known root's signatures are added to, and
  /// those that are not valid are left out.
  Result<> put_root(const Root& root) const;

  Result<Representation> get_representation(Checksum checksum) const;
  /// The root goes in last, so a crash leaves no representation that is listed but partial.
  Result<> put_representation(const Representation& representation) const;
  Result<> put_streamed(const StreamedRepresentation& representation) const;

  /// Every representation whose root is held, least recently used first.
  Result<std::vector<Checksum>> list() const;
  /// Notes that a representation has been used.
  void touch(Checksum checksum) const;

  /// Marks a representation as an admin's choice. Pinning again makes it the latest choice.
  Result<> pin(Checksum checksum) const;
  Result<> unpin(Checksum checksum) const;
  /// Oldest choice first.
  Result<std::vector<Checksum>> pins() const;

  /// When a root, and when a pin, last came or went, by whichever process.
  [[nodiscard]] std::array<std::filesystem::file_time_type, 2> listing_times() const;

  struct Trimmed {
    std::vector<Checksum> evicted;
    std::uint64_t blob_bytes = 0;  ///< Left. Over the budget only if the spared ones alone are.
    std::uint64_t freed_bytes = 0;
  };
  enum class Evictable : std::uint8_t {
    cached,
    pushed_too,  ///< For as long as the pinned and the pushed alone are over the budget.
  };

  // These two remove nothing while a manifest that is to stay cannot be read, and fail naming it.

  /// Evicts the least recently used representations until the blobs fit `max_bytes`. Pinned and
  /// `spared` ones stay, and so does any blob that a survivor lists. A cached one whose manifest is
  /// damaged goes first.
  Result<Trimmed> trim(std::uint64_t max_bytes, std::span<const Checksum> spared,
                       Evictable evictable = Evictable::cached) const;
  /// Removes these, pinned or not, and every blob that nothing has listed for ten minutes.
  Result<Trimmed> remove(std::span<const Checksum> unwanted) const;

  struct Audit {
    std::size_t blobs = 0;
    std::size_t whole = 0;  ///< Representations with all their blobs.
    std::size_t partial =
        0;  ///< No fault unless pinned or pushed: clients fetch only what they draw.
    std::vector<Error> faults;
  };
  /// Reads and checks everything, and changes nothing.
  Result<Audit> audit() const;

 private:
  Store(std::filesystem::path folder, const Limits& limits)
      : folder_{std::move(folder)}, limits_{limits} {}

  std::filesystem::path folder_;
  Limits limits_;
};

}  // namespace repnet
