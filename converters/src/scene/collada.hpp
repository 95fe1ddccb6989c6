#pragma once

#include <set>
#include <string>

#include "repnet/convert/pack.hpp"

namespace repnet::convert {

/// What Assimp does not tell of a COLLADA file, and a text of it that Assimp can read.
struct ColladaOutline {
  std::string text;  ///< Each polygon that has holes is cut into triangles.
  double metres_per_unit = 1;
  Axis up = Axis::y;
  std::set<std::string> unread;            ///< What it holds that is not carried.
  std::optional<std::uint64_t> triangles;  ///< Of its scene, with every instance.
};

/// Fails if the text is not well-formed XML.
Result<ColladaOutline> outline_collada(std::string_view text);

}  // namespace repnet::convert
