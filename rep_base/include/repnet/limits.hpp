#pragma once

#include <cstdint>
#include <string_view>

#include "repnet/error.hpp"

namespace repnet {

/// Bounds on what a file or a peer can make repnet do. On the command line each is set as
/// `--limit NAME=VALUE`, by its name here.
struct Limits {
  std::uint64_t source_triangles = 20'000'000;
  std::uint64_t texture_side = 16'383;  ///< Pixels; WebP can hold no more.
  std::uint64_t nesting = 256;
  std::uint64_t blobs = 4'096;
  std::uint64_t blob_bytes = 256ULL << 20;
  std::uint64_t description_bytes = 4ULL << 20;
  std::uint64_t representation_bytes = 2ULL << 30;
  std::uint64_t decoded_bytes = 1ULL << 30;  ///< One mesh or texture, once decompressed.
  std::uint64_t entities = 100'000;
  std::uint64_t importer_bytes = 8ULL << 30;  ///< Address space of an importer's process.
  std::uint64_t importer_seconds = 300;
  std::uint64_t archive_bytes = 8ULL << 30;  ///< A source archive, once unpacked.
  std::uint64_t archive_files = 100'000;
  std::uint64_t unfinished_bytes = 1ULL << 30;  ///< Held for transfers under way.
  std::uint64_t unfinished_bytes_per_peer = 512ULL << 20;
  std::uint64_t requests_per_second = 2'000;  ///< Answered, in all.
  std::uint64_t requests_per_second_per_peer = 500;
  std::uint64_t unwritten_bytes = 32ULL << 20;  ///< Kept in memory while a store cannot be written.

  /// Applies "NAME=VALUE". The value may have a multiplier, as in "blob_bytes=512Mi".
  Result<> set(std::string_view assignment);

  /// Fails if `amount` is over the limit, naming the limit and how to raise it:
  /// `limits.check(&Limits::blobs, table.size(), "the number of blobs")`.
  Result<> check(std::uint64_t Limits::* limit, std::uint64_t amount, std::string_view what) const;
};

}  // namespace repnet
