#include "import/cloud.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace repnet::convert {
namespace {

glm::dvec3 measure_symmetry(std::span<const glm::vec3> points, const Bounds& bounds) {
  const float cell = glm::length(bounds.size()) / 64;
  if (!std::isnormal(cell)) return glm::dvec3{1};
  std::set<std::array<long, 3>> cells;
  for (const glm::vec3& point : points) {
    const glm::vec3 place = (point - bounds.centre()) / cell;
    cells.insert({std::lround(place.x), std::lround(place.y), std::lround(place.z)});
  }
  glm::dvec3 shares{0};
  for (int axis = 0; axis < 3; ++axis) {
    const auto mirrored = std::ranges::count_if(cells, [&](std::array<long, 3> place) {
      place.at(axis) = -place.at(axis);
      return cells.contains(place);
    });
    shares[axis] = static_cast<double>(mirrored) / static_cast<double>(cells.size());
  }
  return shares;
}

}  // namespace

Cloud::Cloud(const Scene& scene) {
  const NodeSet shown = scene.reachable(scene.as_saved());
  for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
    if (!shown[i]) continue;
    for (const Surface& surface : scene.nodes[i].surfaces) {
      triangles += surface.geometry.triangle_count();
      for (const glm::vec3& position : surface.geometry.positions) {
        const glm::vec3 point{scene.nodes[i].to_file * glm::dvec4{position, 1}};
        if (std::isfinite(point.x + point.y + point.z)) bounds.include(points.emplace_back(point));
      }
    }
  }
  symmetry = measure_symmetry(points, bounds);
}

bool Cloud::rests_on(Axis up) const {
  const int axis = dimension(up);
  return std::abs(up < Axis::minus_x ? bounds.min[axis] : bounds.max[axis]) <= 0.03F * size(axis);
}

bool Cloud::is_centred(int axis) const {
  return std::abs(bounds.centre()[axis]) <= 0.05F * size(axis);
}

glm::dvec3 to_vector(Axis axis) {
  glm::dvec3 vector{0};
  vector[dimension(axis)] = axis < Axis::minus_x ? 1 : -1;
  return vector;
}

}  // namespace repnet::convert
