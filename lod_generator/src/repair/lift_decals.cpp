#include <algorithm>

#include "repair/repair.hpp"

namespace repnet::lod {
namespace {

/// The cosine within which two faces lie flat against each other.
constexpr float parallel = 0.9F;
/// How far a decal may stand off its base in the source.
constexpr float thickest_decal = 0.01F;

constexpr std::array<glm::vec3, 4> probes{
    {{0.34F, 0.33F, 0.33F}, {0.8F, 0.1F, 0.1F}, {0.1F, 0.8F, 0.1F}, {0.1F, 0.1F, 0.8F}}};

bool faces_along(const Triangle& triangle, const glm::vec3& normal) {
  return glm::dot(direction(area_normal(triangle)), normal) > parallel;
}

/// Whether, near `place` in the source, the piece `top` lies on the piece `base`.
bool lay_on(std::uint32_t top, std::uint32_t base, const glm::vec3& place, const glm::vec3& normal,
            float reach, const Source& source) {
  const auto nearest_on = [&](std::uint32_t piece, const glm::vec3& point, float within) {
    return source.tree.nearest(point, within, [&](std::uint32_t index) {
      const Face& face = source.surface.faces[index];
      return source.piece_of(face) == piece && faces_along(source.surface.triangle(face), normal);
    });
  };
  const TriangleTree::Hit upper = nearest_on(top, place, reach);
  if (upper.triangle == no_index || source.visibility.exposure[upper.triangle] == 0) return false;
  const TriangleTree::Hit lower = nearest_on(base, upper.point, std::min(reach, thickest_decal));
  if (lower.triangle == no_index) return false;
  // Straight beneath, or in the same plane; not beside it, as the next plate of a hull is.
  constexpr float rounding = 1e-5F;
  const float height = glm::dot(upper.point - lower.point, normal);
  return height + rounding >= parallel * std::sqrt(lower.distance_squared);
}

}  // namespace

void lift_decals(Shape& shape, const Source& source) {
  // About the step to which a level of this many faces is rounded when it is coded.
  const float clearance = std::min(1.5F / static_cast<float>(shape.faces.size()), 0.003F);
  const float reach = 8 * clearance;
  const float largest_piece = std::ranges::max(source.piece_areas);
  const TriangleTree tree{shape.triangles()};

  std::vector<glm::vec3> normals;
  std::vector<float> piece_areas;
  for (const Face& face : shape.faces) {
    normals.push_back(direction(area_normal(shape.triangle(face))));
    piece_areas.push_back(source.piece_areas[source.piece_of(face)]);
  }

  std::vector<glm::vec3> lifts(shape.points.size(), glm::vec3{0});
  for (std::size_t i = 0; i < shape.faces.size(); ++i) {
    if (piece_areas[i] == largest_piece) continue;
    const Face& face = shape.faces[i];
    const std::uint32_t piece = source.piece_of(face);
    const Triangle triangle = shape.triangle(face);
    const glm::vec3& normal = normals[i];
    const auto could_be_base = [&](std::uint32_t index) {
      return piece_areas[index] > piece_areas[i] && glm::dot(normals[index], normal) > parallel;
    };
    // Most faces have nothing beneath them, and one search shows it for all of the probes.
    const glm::vec3 middle = interpolate(triangle, probes.front());
    if (tree.nearest(middle, 2 * reach, could_be_base).triangle == no_index) continue;
    for (const glm::vec3& weights : probes) {
      const glm::vec3 place = interpolate(triangle, weights);
      const TriangleTree::Hit base = tree.nearest(place, reach, could_be_base);
      if (base.triangle == no_index) continue;
      const float lift = glm::dot(base.point - place, normal) + clearance;
      const std::uint32_t base_piece = source.piece_of(shape.faces[base.triangle]);
      if (lift <= 0 || !lay_on(piece, base_piece, place, normal, reach, source)) continue;
      for (const std::uint32_t point : face.points) {
        if (lift * lift > length_squared(lifts[point])) lifts[point] = normal * lift;
      }
    }
  }
  for (std::size_t i = 0; i < lifts.size(); ++i) shape.points[i] += lifts[i];
}

}  // namespace repnet::lod
