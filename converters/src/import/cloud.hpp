#pragma once

#include "scene/scene.hpp"

namespace repnet::convert {

/// The vertices that are on show, in the file's axes and units. An axis is 0, 1 or 2.
struct Cloud {
  explicit Cloud(const Scene& scene);

  std::vector<glm::vec3> points;
  Bounds bounds;
  std::size_t triangles = 0;
  /// For each axis, the share of the occupied space whose mirror image along it is occupied too.
  glm::dvec3 symmetry{1};

  [[nodiscard]] float size(int axis) const { return bounds.size()[axis]; }

  /// Whether the model stands on the plane through the file's origin, with this axis up.
  [[nodiscard]] bool rests_on(Axis up) const;

  /// Whether the file's origin is in the middle of the model, along the axis.
  [[nodiscard]] bool is_centred(int axis) const;
};

/// 0 for x and -x, 1 for y and -y, and 2 for z and -z.
[[nodiscard]] inline int dimension(Axis axis) {
  return static_cast<int>(axis) % 3;
}

[[nodiscard]] glm::dvec3 to_vector(Axis axis);

}  // namespace repnet::convert
