#include "fold_parts.hpp"

#include <algorithm>
#include <numeric>

#include "geometry.hpp"
#include "tidy.hpp"

namespace repnet::lod {
namespace {

/// Where a gun points tells a crew more than its size suggests. A turning wheel looks the same.
float significance(const Part& part) {
  if (part.dis_class == part_class::none) return 0.25F;
  if (part.dis_class >= part_class::left_wheel) return 0.01F;
  const bool aims =
      part.dis_class >= part_class::primary_turret && part.dis_class < part_class::primary_radar;
  const bool is_rotor =
      part.dis_class == part_class::main_rotor || part.dis_class == part_class::tail_rotor;
  return aims || is_rotor ? 10 : 1;
}

/// For each part, its area times its distance from the pivot: how much a small turn sweeps.
std::vector<float> sweeps(const Mesh& mesh, std::span<const Part> parts) {
  std::vector<float> swept(parts.size());
  for (const Primitive& primitive : mesh.primitives) {
    if (!primitive.part) continue;
    const Part& part = parts[at(*primitive.part)];
    for (std::size_t i = 0; i < primitive.triangle_count(); ++i) {
      const Triangle triangle = gather(primitive.positions, corners_of(primitive, i));
      float reach = 0;
      for (const glm::vec3& corner : triangle) reach += glm::distance(corner, part.pivot);
      swept[at(*primitive.part)] += area(triangle) * reach * significance(part);
    }
  }
  return swept;
}

}  // namespace

Mesh fold_parts(Mesh mesh, std::span<const Part> parts, std::size_t count) {
  const std::vector<float> swept = sweeps(mesh, parts);
  std::vector<std::uint32_t> ranked(parts.size());
  std::iota(ranked.begin(), ranked.end(), 0U);
  std::ranges::stable_sort(ranked, std::greater{}, [&](std::uint32_t part) { return swept[part]; });

  std::vector<std::optional<PartIndex>> carriers(parts.size());
  for (const std::uint32_t part : std::span{ranked}.first(std::min(count, ranked.size()))) {
    carriers[part] = PartIndex{part};
  }
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (!carriers[i] && parts[i].parent) carriers[i] = carriers[at(*parts[i].parent)];
  }
  for (Primitive& primitive : mesh.primitives) {
    if (primitive.part) primitive.part = carriers[at(*primitive.part)];
  }
  return tidy(mesh);
}

}  // namespace repnet::lod
