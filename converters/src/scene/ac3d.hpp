#pragma once

#include <string>
#include <string_view>

#include "scene/node_details.hpp"

namespace repnet::convert {

struct MarkedAc3d {
  std::string text;
  /// Counted as children and not there, in a file that ends with a whole object. Some exporters
  /// miscount.
  std::size_t absent_objects = 0;
  std::vector<NodeDetails> objects;  ///< One for each object of the text, in order, with no name.
  std::optional<std::uint64_t> triangles;  ///< Unless it has strips or subdivided objects.
};

/// Assimp 5.2 ignores an AC3D face's flags. This rewrites the text so that each combination of
/// flags has materials of its own, whose names carry the flags through. It also mends the
/// placements that Assimp would get wrong, turns AC3Dc's blocks into the lines of AC3Db, and
/// refuses a truncated file, which Assimp would take for a whole one.
Result<MarkedAc3d> mark_ac3d_faces(std::string_view text);

struct Ac3dMaterial {
  std::string name;
  bool smooth = true;
  bool two_sided = false;
};

/// Undoes the marking of a material's name.
[[nodiscard]] Ac3dMaterial unmark_ac3d_material(std::string_view name);

}  // namespace repnet::convert
