#pragma once

#include <filesystem>

#include "repnet/digest.hpp"

namespace repnet::gateway {

/// The beginnings of blobs that were crossing the link, so that a restart goes on from there. They
/// are only a saving: a failure here costs bytes, and a whole blob is checked by its digest.
class PartialFiles {
 public:
  /// Removes those that were abandoned long ago.
  explicit PartialFiles(const std::filesystem::path& store);

  [[nodiscard]] Bytes read(const Digest& digest, std::size_t max_bytes) const;
  void write(const Digest& digest, std::size_t offset, ByteView bytes) const;
  void remove(const Digest& digest) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace repnet::gateway
