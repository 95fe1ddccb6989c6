#pragma once

#include <filesystem>

#include "repnet/blob_handle.hpp"

namespace repnet::gateway {

/// The beginnings of blobs that are crossing the link. They keep those out of memory, and let a
/// restart go on from there. What cannot be written stays in memory, and a whole blob is checked by
/// its digest.
class PartialFiles {
 public:
  /// Removes those that were abandoned long ago.
  explicit PartialFiles(const std::filesystem::path& store);

  [[nodiscard]] std::size_t size_of(const Digest& digest) const;
  /// False if the bytes are not all in the file.
  bool write(const Digest& digest, std::size_t offset, ByteView bytes) const;
  void remove(const Digest& digest) const;
  /// For reading what has been written. Null if it cannot be opened.
  [[nodiscard]] std::shared_ptr<const InputFile> open(const Digest& digest) const;
  /// The blob that is the file's first `offset` bytes and then `rest`, if it has this digest. The
  /// file is removed either way.
  Result<BlobHandle> finish(const Digest& digest, std::size_t offset, Bytes rest) const;

 private:
  Result<BlobHandle> join(const Digest& digest, std::size_t offset, Bytes rest) const;

  std::filesystem::path folder_;
};

}  // namespace repnet::gateway
