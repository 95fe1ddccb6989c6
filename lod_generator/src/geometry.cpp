#include "geometry.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace repnet::lod {
namespace {

/// Puts two zero bits after each of the low 21.
std::uint64_t dilate(std::uint64_t bits) {
  bits = (bits | bits << 32) & 0x001F'0000'0000'FFFF;
  bits = (bits | bits << 16) & 0x001F'0000'FF00'00FF;
  bits = (bits | bits << 8) & 0x100F'00F0'0F00'F00F;
  bits = (bits | bits << 4) & 0x10C3'0C30'C30C'30C3;
  return (bits | bits << 2) & 0x1249'2492'4924'9249;
}

}  // namespace

Frame Frame::around(const Mesh& mesh) {
  Frame frame{.centre = mesh.bounds().centre(), .radius = 0};
  for (const Primitive& primitive : mesh.primitives) {
    for (const glm::vec3& position : primitive.positions) {
      frame.radius = std::max(frame.radius, glm::distance(position, frame.centre));
    }
  }
  return frame;
}

glm::vec3 nearest_weights(const Triangle& triangle, const glm::vec3& point) {
  const glm::vec3 first = triangle[1] - triangle[0];
  const glm::vec3 second = triangle[2] - triangle[0];
  const glm::vec3 offset = point - triangle[0];
  const glm::vec3 normal = glm::cross(first, second);
  if (const float scale = length_squared(normal); scale > 0) {
    const float v = glm::dot(glm::cross(offset, second), normal) / scale;
    const float w = glm::dot(glm::cross(first, offset), normal) / scale;
    if (v >= 0 && w >= 0 && v + w <= 1) return {1 - v - w, v, w};
  }

  glm::vec3 weights{1, 0, 0};
  float least = std::numeric_limits<float>::max();
  for (int from = 0; from < 3; ++from) {
    const int to = (from + 1) % 3;
    const glm::vec3 edge = triangle[to] - triangle[from];
    const glm::vec3 reach = point - triangle[from];
    const float scale = length_squared(edge);
    const float along = scale > 0 ? std::clamp(glm::dot(reach, edge) / scale, 0.0F, 1.0F) : 0;
    if (const float gap = length_squared(reach - along * edge); gap < least) {
      least = gap;
      weights = glm::vec3{0};
      weights[from] = 1 - along;
      weights[to] = along;
    }
  }
  return weights;
}

glm::vec3 spread_weights(std::uint32_t n) {
  const auto fraction = [n](double step) {
    const double value = 1.0 / 3 + step * n;
    return static_cast<float>(value - std::floor(value));
  };
  const float u = fraction(0.7548776662466927);
  const float v = fraction(0.5698402909980532);
  return u + v <= 1 ? glm::vec3{1 - u - v, u, v} : glm::vec3{u + v - 1, 1 - u, 1 - v};
}

std::uint64_t morton_code(const glm::vec3& point) {
  constexpr float half_range = 1 << 20;
  const auto cell = [](float value) {
    return dilate(static_cast<std::uint64_t>(
        std::clamp((value + 1) * half_range + 0.5F, 0.0F, 2 * half_range - 1)));
  };
  return cell(point.x) | cell(point.y) << 1 | cell(point.z) << 2;
}

std::vector<Triangle> triangles_of(const Mesh& mesh, const Frame& frame) {
  std::vector<Triangle> triangles;
  triangles.reserve(mesh.triangle_count());
  for (const Primitive& primitive : mesh.primitives) {
    for (std::size_t i = 0; i < primitive.triangle_count(); ++i) {
      Triangle& triangle =
          triangles.emplace_back(gather(primitive.positions, corners_of(primitive, i)));
      for (glm::vec3& corner : triangle) corner = frame.to_unit(corner);
    }
  }
  return triangles;
}

}  // namespace repnet::lod
