#include "import/pivots.hpp"

#include <array>
#include <glm/geometric.hpp>

namespace repnet::convert {
namespace {

using Triangle = std::array<glm::vec3, 3>;

/// The node's triangles, without those of the parts that it carries.
std::vector<Triangle> triangles_of(const View& view, const PartNames& names, std::size_t root,
                                   const PartKind* kind) {
  const std::vector<Node>& nodes = view.scene->nodes;
  std::vector<Triangle> triangles;
  for (std::size_t i = root; i < nodes[root].end;) {
    const PartKind* named = names.kind_of(i);
    const bool carried = i != root && named != nullptr && named != kind &&
                         view.bulk[i].triangles < view.bulk[root].triangles;
    if (!view.nodes[i] || carried) {
      i = nodes[i].end;
      continue;
    }
    for (const Surface& surface : nodes[i++].surfaces) {
      const Primitive& geometry = surface.geometry;
      for (std::size_t first = 0; first < geometry.indices.size(); first += 3) {
        const auto corner = [&](std::size_t c) {
          return geometry.positions[geometry.indices[first + c]];
        };
        triangles.push_back({corner(0), corner(1), corner(2)});
      }
    }
  }
  return triangles;
}

template <class Wanted>
Bounds bounds_where(const std::vector<Triangle>& triangles, Wanted wanted) {
  Bounds bounds;
  for (const Triangle& triangle : triangles) {
    for (const glm::vec3& corner : triangle) {
      if (wanted(corner)) bounds.include(corner);
    }
  }
  return bounds;
}

/// Three blades balance on their hub, which is not the middle of their box.
glm::vec3 centre_of_area(const std::vector<Triangle>& triangles, const Bounds& bounds) {
  glm::dvec3 moment{0};
  double area = 0;
  for (const auto& [a, b, c] : triangles) {
    const double weight = glm::length(glm::cross(b - a, c - a));
    moment += weight * glm::dvec3{a + b + c} / 3.0;
    area += weight;
  }
  return area > 0 ? glm::vec3{moment / area} : bounds.centre();
}

}  // namespace

glm::vec3 guess_pivot(const View& view, const PartNames& names, std::size_t node,
                      const PartKind* kind, const glm::vec3& mount) {
  const std::vector<Triangle> triangles = triangles_of(view, names, node, kind);
  if (triangles.empty()) return mount;
  const Bounds all = bounds_where(triangles, [](const glm::vec3&) { return true; });
  const glm::vec3 size = all.size();
  switch (kind != nullptr ? kind->pivot : PartKind::Pivot::unknown) {
    case PartKind::Pivot::base: {
      // The ring is the lowest of a turret, whose bustle overhangs it.
      const glm::vec3 ring = bounds_where(triangles, [&](const glm::vec3& p) {
                               return p.y <= all.min.y + 0.1F * size.y;
                             }).centre();
      return {ring.x, all.min.y, ring.z};
    }
    case PartKind::Pivot::breech: {
      const int along = size.x > size.z ? 0 : 2;
      const float end = all.centre()[along] >= mount[along] ? all.min[along] : all.max[along];
      // The muzzle shows the height of the bore better than the breech, with its mantlet, does.
      const bool level = size.y < 0.25F * size[along];
      const float sampled = level ? all.min[along] + all.max[along] - end : end;
      glm::vec3 pivot = bounds_where(triangles, [&](const glm::vec3& p) {
                          return std::abs(p[along] - sampled) <= 0.1F * size[along];
                        }).centre();
      pivot[along] = end;
      return pivot;
    }
    case PartKind::Pivot::centre:
      return kind->sided ? all.centre() : centre_of_area(triangles, all);
    case PartKind::Pivot::unknown:
      break;
  }
  return all.centre();
}

}  // namespace repnet::convert
