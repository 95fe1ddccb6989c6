#pragma once

#include <array>
#include <cstdint>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>

#include "repnet/mesh.hpp"

namespace repnet::lod {

using Triangle = std::array<glm::vec3, 3>;
using Corners = std::array<std::uint32_t, 3>;

inline constexpr std::uint32_t no_index = 0xFFFF'FFFF;

/// A mesh's bounding sphere. Work is done inside it, at radius 1, so no constant depends on scale.
struct Frame {
  glm::vec3 centre{0};
  float radius = 1;

  /// @pre The mesh has a triangle with area.
  [[nodiscard]] static Frame around(const Mesh& mesh);

  [[nodiscard]] glm::vec3 to_unit(const glm::vec3& point) const {
    return (point - centre) / radius;
  }
  [[nodiscard]] glm::vec3 to_metres(const glm::vec3& point) const {
    return point * radius + centre;
  }
};

/// Perpendicular to the triangle, and as long as its area.
[[nodiscard]] inline glm::vec3 area_normal(const Triangle& triangle) {
  return 0.5F * glm::cross(triangle[1] - triangle[0], triangle[2] - triangle[0]);
}

[[nodiscard]] inline float area(const Triangle& triangle) {
  return glm::length(area_normal(triangle));
}

[[nodiscard]] inline float length_squared(const glm::vec3& vector) {
  return glm::dot(vector, vector);
}

/// A unit vector, or zero if there is no direction.
[[nodiscard]] inline glm::vec3 direction(const glm::vec3& vector) {
  const float length = glm::length(vector);
  return length > 0 ? vector / length : glm::vec3{0};
}

template <class Values>
[[nodiscard]] inline auto gather(const Values& values, const Corners& corners) {
  return std::array{values[corners[0]], values[corners[1]], values[corners[2]]};
}

template <class Value>
[[nodiscard]] inline Value interpolate(const std::array<Value, 3>& values,
                                       const glm::vec3& weights) {
  return values[0] * weights.x + values[1] * weights.y + values[2] * weights.z;
}

[[nodiscard]] inline glm::vec3 centroid(const Triangle& triangle) {
  return (triangle[0] + triangle[1] + triangle[2]) / 3.0F;
}

[[nodiscard]] inline Corners corners_of(const Primitive& primitive, std::size_t triangle) {
  const auto* const first = &primitive.indices[3 * triangle];
  return {first[0], first[1], first[2]};
}

/// The barycentric weights of the triangle's nearest point to `point`.
[[nodiscard]] glm::vec3 nearest_weights(const Triangle& triangle, const glm::vec3& point);

/// Barycentric weights that cover a triangle evenly as `n` counts up (Roberts' R2 sequence).
[[nodiscard]] glm::vec3 spread_weights(std::uint32_t n);

/// A place on a Z-order curve through the unit frame. Points a millionth apart may share one.
[[nodiscard]] std::uint64_t morton_code(const glm::vec3& point);

/// The mesh's triangles in the frame, in the order of its primitives.
[[nodiscard]] std::vector<Triangle> triangles_of(const Mesh& mesh, const Frame& frame);

}  // namespace repnet::lod
