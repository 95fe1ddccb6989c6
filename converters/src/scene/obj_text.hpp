#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "repnet/error.hpp"

namespace repnet::convert {

/// What the statements before a face say about it.
struct ObjPaint {
  std::string material;
  bool flat = false;  ///< Smoothing is off.
  auto operator<=>(const ObjPaint&) const = default;
};

struct TidyObj {
  std::string text;
  std::vector<ObjPaint> paints;        ///< Each material's name in the text is a position in this.
  std::vector<std::string> libraries;  ///< What follows each "mtllib".
  std::set<std::string> unread;        ///< What it holds that is not carried.
  std::uint64_t vertices = 0;
  std::uint64_t triangles = 0;
};

/// Rewrites an OBJ file in the one form that Assimp 5.2 reads rightly. It skips a vertex that it
/// cannot read, which shifts all the rest, so such a vertex becomes one that is not finite.
Result<TidyObj> tidy_obj(std::string_view text);

}  // namespace repnet::convert
