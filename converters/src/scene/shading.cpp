#include "scene/shading.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "repnet/normals.hpp"

namespace repnet::convert {

void make_faceted(Primitive& geometry) {
  const auto spread = [&]<class Value>(std::vector<Value>& values) {
    if (values.empty()) return;
    std::vector<Value> by_corner;
    by_corner.reserve(geometry.indices.size());
    for (const std::uint32_t corner : geometry.indices) by_corner.push_back(values[corner]);
    values = std::move(by_corner);
  };
  spread(geometry.positions);
  spread(geometry.uvs);
  spread(geometry.second_uvs);
  spread(geometry.colours);
  geometry.normals.clear();
  for (std::uint32_t i = 0; i < geometry.indices.size(); ++i) {
    geometry.indices[i] = i;
    if (i % 3 != 0) continue;
    const auto p = std::span{geometry.positions}.subspan(i, 3);
    const glm::vec3 normal = glm::cross(p[1] - p[0], p[2] - p[0]);
    geometry.normals.insert(geometry.normals.end(), 3,
                            normal == glm::vec3{0} ? glm::vec3{0, 1, 0} : normal);
  }
}

void smooth_within(std::span<Surface> surfaces, float crease_angle_deg) {
  Mesh object{.crease_angle_deg = std::clamp(crease_angle_deg, 0.0F, 180.0F)};
  std::vector<Primitive*> sources;
  const auto is_finite = [](const glm::vec3& p) { return std::isfinite(p.x + p.y + p.z); };
  for (Surface& surface : surfaces) {
    Primitive& geometry = surface.geometry;
    if (!geometry.normals.empty() || !std::ranges::all_of(geometry.positions, is_finite)) continue;
    sources.push_back(&geometry);
    object.primitives.push_back(std::move(geometry));
  }
  rebuild_normals(object);
  for (std::size_t i = 0; i < sources.size(); ++i) *sources[i] = std::move(object.primitives[i]);
}

void light_if_mostly_unlit(Scene& scene, Workspace& workspace) {
  std::size_t lit = 0;
  std::size_t unlit = 0;
  for (const Node& node : scene.nodes) {
    for (const Surface& surface : node.surfaces) {
      (surface.material.unlit ? unlit : lit) += surface.geometry.triangle_count();
    }
  }
  if (unlit <= lit) return;
  for (Node& node : scene.nodes) {
    for (Surface& surface : node.surfaces) surface.material.unlit = false;
  }
  workspace.note(
      fmt::format("{}: most faces have lighting off, which is taken for the modelling "
                  "tool's default, so all are lit",
                  workspace.shown(scene.file)));
}

}  // namespace repnet::convert
