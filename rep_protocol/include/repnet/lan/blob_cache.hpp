#pragma once

#include <map>
#include <mutex>
#include <optional>

#include "repnet/store.hpp"

namespace repnet::lan {

/// A Store with a buffer in front, so that a blob can be used before it is on disk. Blobs stay in
/// the buffer until they are written or released. Safe from any thread.
class BlobCache {
 public:
  explicit BlobCache(std::optional<Store> store) : store_{std::move(store)} {}

  /// Quick: touches no disk.
  void buffer(const BlobHandle& blob);
  /// Moves a buffered blob to the store.
  Result<> write_through(const BlobHandle& blob);
  /// Drops a blob from the buffer, written or not.
  void release(const Digest& digest);

  Result<Blob> get(const Digest& digest) const;
  /// The same, but a large blob stays in its file.
  Result<BlobHandle> stream(const Digest& digest) const;

  [[nodiscard]] const std::optional<Store>& store() const noexcept { return store_; }

 private:
  [[nodiscard]] std::optional<BlobHandle> find(const Digest& digest) const;

  std::optional<Store> store_;
  mutable std::mutex mutex_;
  std::map<Digest, BlobHandle> buffered_;
};

}  // namespace repnet::lan
