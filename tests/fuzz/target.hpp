#pragma once

#include <filesystem>
#include <source_location>
#include <vector>

#include "repnet/error.hpp"
#include "repnet/limits.hpp"
#include "repnet/mesh.hpp"
#include "repnet/representation.hpp"

namespace repnet::fuzz {

/// A parser, and the properties that it must keep whatever it is given.
struct Target {
  std::string_view name;
  /// Returns whether the input got all the way in, as every seed must. Throws if a property breaks.
  bool (*run)(ByteView input);
  std::vector<Bytes> (*seeds)();
  bool has_json = false;  ///< Its values are then changed whole, as well as byte by byte.
};

/// Each target's source defines one, which adds it to targets().
struct Registration {
  explicit Registration(const Target& target);
};

[[nodiscard]] const std::vector<Target>& targets();

/// Low enough that an input which reaches one is quick, and that more memory is a finding.
inline constexpr Limits small_limits{.blobs = 64, .blob_bytes = 1 << 20, .decoded_bytes = 4 << 20};

void require(bool holds, std::string_view property,
             std::source_location where = std::source_location::current());

void check_error(const Error& error);

/// Whether there is a value. If not, the error must be fit to show.
template <class T>
[[nodiscard]] bool accepted(const Result<T>& result) {
  if (!result) check_error(result.error());
  return static_cast<bool>(result);
}

/// What a renderer relies on without looking.
void check_mesh(const Mesh& mesh);

/// An input of several pieces has a separator between them. Unlike lengths, separators survive
/// the insertion and removal of bytes.
[[nodiscard]] std::vector<ByteView> split_pieces(ByteView input);
[[nodiscard]] Bytes join_pieces(const std::vector<Bytes>& pieces);

/// A path in a folder that lasts as long as the process.
[[nodiscard]] std::filesystem::path scratch_path(std::string_view name);

/// Writes a scratch file, without waiting for the disk, for a parser that takes a path.
[[nodiscard]] std::filesystem::path as_file(ByteView content);

}  // namespace repnet::fuzz
