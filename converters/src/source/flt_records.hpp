#pragma once

#include <set>
#include <string>
#include <vector>

#include "repnet/byte_io.hpp"
#include "repnet/error.hpp"

namespace repnet::convert {

/// OpenFlight Scene Description Database Specification, version 16.
enum class FltOpcode : std::uint16_t {
  none = 0,
  header = 1,
  group = 2,
  object = 4,
  face = 5,
  push_level = 10,
  pop_level = 11,
  push_subface = 19,
  pop_subface = 20,
  comment = 31,
  external_reference = 63,
  texture_palette = 64,
  lod = 73,
  mesh = 84,
  light_point_appearance = 128,
  indexed_light_point = 130,
};

struct FltRecord {
  FltOpcode opcode = FltOpcode::header;
  ByteView bytes;  ///< With its opcode and length.

  /// The value at an offset from the record's start, or 0 if the record is too short.
  template <WireScalar T>
  [[nodiscard]] T field(std::size_t offset) const {
    ByteReader reader{bytes};
    reader.skip(offset);
    return reader.read<T>();
  }

  /// Whether it is a node of the hierarchy, which the records after it describe or lie under.
  [[nodiscard]] bool is_node() const;
};

/// The file's records, up to any padding or the first that is not whole.
[[nodiscard]] std::vector<FltRecord> split_flt(ByteView file);

/// What OpenSceneGraph's OpenFlight reader does not tell.
struct FltOutline {
  double metres_per_unit = 1;
  std::vector<std::string> textures;    ///< The texture palette.
  std::vector<std::string> references;  ///< "wheel.flt", or "parts.flt<wheel>" for one node.
  std::set<std::string> unread;         ///< What that reader passes over, such as "sound nodes".
};

/// Walks the records. Fails on a truncated file, which that reader would take for a whole one.
Result<FltOutline> outline_flt(ByteView file);

}  // namespace repnet::convert
