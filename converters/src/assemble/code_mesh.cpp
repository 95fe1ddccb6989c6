#include "assemble/code_mesh.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <limits>
#include <numbers>

#include "assemble/normal_errors.hpp"
#include "repnet/mesh_codec.hpp"
#include "repnet/model.hpp"

namespace repnet::convert {
namespace {

/// Steps are rounded down to a power of two, so this gives 14 bits on average.
constexpr float finest_steps_across = 11585;
constexpr float steps_within_error = 8;
constexpr float finest_uv_step = 1.0F / 4096;
/// Any coarser, and a face may show the next picture of its atlas.
constexpr float coarsest_uv_step = 1.0F / 512;
/// Root mean square. It changes diffuse shading by 7% at the most.
constexpr float normal_tolerance_deg = 4;
/// Under a normal map or a mirror finish. It is about what 8 bits of a stored normal hold.
constexpr float exacting_normal_tolerance_deg = 0.5F;

/// A power of two, so that the grids of states and revisions coincide.
float power_of_two_under(float value) {
  return std::ldexp(1.0F, std::ilogb(value));
}

bool has_normals(const Primitive& primitive) {
  return !primitive.normals.empty();
}

/// Drops normals at the crease angle that rebuilds the most of them.
void drop_rebuildable_normals(Mesh& mesh) {
  if (std::ranges::none_of(mesh.primitives, has_normals)) return;
  std::vector<float> angles{mesh.crease_angle_deg};
  // A primitive that came without normals depends on the angle that it came with.
  if (std::ranges::all_of(mesh.primitives, has_normals)) {
    angles.insert(angles.end(), {1, 30, 60, 80, 180});
  }

  const auto tolerance_deg = [&mesh](std::size_t primitive) {
    const Material& material = mesh.materials[mesh.primitives[primitive].material];
    const bool is_exacting = material.has_normal_map() || material.clearcoat > 0;
    return is_exacting ? exacting_normal_tolerance_deg : normal_tolerance_deg;
  };
  std::vector<float> best_errors;
  std::size_t fewest_kept = std::numeric_limits<std::size_t>::max();
  for (const float angle : angles) {
    std::vector<float> errors = normal_errors_deg(mesh, angle);
    std::size_t kept = 0;
    for (std::size_t i = 0; i < errors.size(); ++i) {
      if (errors[i] > tolerance_deg(i)) kept += mesh.primitives[i].normals.size();
    }
    if (kept >= fewest_kept) continue;
    fewest_kept = kept;
    best_errors = std::move(errors);
    mesh.crease_angle_deg = angle;
    if (kept == 0) break;
  }
  for (std::size_t i = 0; i < best_errors.size(); ++i) {
    if (best_errors[i] <= tolerance_deg(i)) mesh.primitives[i].normals.clear();
  }
}

Quantisation quantisation_for(const Mesh& mesh, float error_m, const Bounds& whole) {
  const glm::vec3 size = glm::max(mesh.bounds().size(), whole.size());
  const float finest_step = std::max({size.x, size.y, size.z}) / finest_steps_across;
  Quantisation quantisation{
      .position_step_m = power_of_two_under(std::max(finest_step, error_m / steps_within_error)),
      .uv_step = finest_uv_step};
  if (error_m == 0) return quantisation;

  quantisation.colour_bits = 5;
  quantisation.normal_bits = 7;
  quantisation.uv_step = coarsest_uv_step;
  std::vector<float> spans_m = metres_per_uv(mesh);
  std::ranges::copy(metres_per_map_uv(mesh), std::back_inserter(spans_m));
  for (const float span_m : spans_m) {
    if (std::isinf(span_m)) continue;
    quantisation.uv_step =
        std::clamp(2 * quantisation.position_step_m / span_m, finest_uv_step, quantisation.uv_step);
  }
  return quantisation;
}

struct Areas {
  double surface = 0;
  double uv = 0;
};

void add_areas(const Primitive& primitive, const std::vector<glm::vec2>& uvs, double uv_area_scale,
               std::size_t slot, std::vector<Areas>& slots) {
  slots.resize(std::max(slots.size(), slot + 1));
  if (uvs.empty()) return;
  for (std::size_t i = 0; i < primitive.indices.size(); i += 3) {
    const auto sides = [&](const auto& values) {
      const auto& origin = values[primitive.indices[i]];
      return std::array{values[primitive.indices[i + 1]] - origin,
                        values[primitive.indices[i + 2]] - origin};
    };
    const auto [a, b] = sides(primitive.positions);
    const auto [u, v] = sides(uvs);
    slots[slot].surface += glm::length(glm::cross(a, b));
    slots[slot].uv += uv_area_scale * std::abs(u.x * v.y - u.y * v.x);
  }
}

std::vector<float> spans_of(const std::vector<Areas>& slots) {
  std::vector<float> spans;
  spans.reserve(slots.size());
  for (const Areas& areas : slots) {
    spans.push_back(areas.uv > 0 ? static_cast<float>(std::sqrt(areas.surface / areas.uv))
                                 : std::numeric_limits<float>::infinity());
  }
  return spans;
}

/// Up to three figures, since the description pays for each.
float round_up(float value) {
  if (value <= 0) return 0;
  const double unit = std::pow(10.0, std::floor(std::log10(value)) - 2);
  return static_cast<float>(std::ceil(value / unit) * unit);
}

CodedMesh code(Mesh mesh, float error_m, float least_error_m, const Bounds& whole,
               std::optional<std::uint32_t> soot_slot) {
  drop_rebuildable_normals(mesh);
  const Quantisation quantisation = quantisation_for(mesh, error_m, whole);
  const float half_diagonal = quantisation.position_step_m * std::numbers::sqrt3_v<float> / 2;
  CodedMesh coded{encode_mesh(mesh, quantisation, soot_slot),
                  static_cast<std::uint32_t>(mesh.triangle_count()),
                  round_up(std::max(error_m + half_diagonal, least_error_m))};
  // Rounding merges vertices and rebuilt normals split them, so only decoding can tell.
  if (const Result<Mesh> decoded = decode_mesh(coded.blob))
    coded.decoded_bytes = array_bytes(*decoded);
  return coded;
}

}  // namespace

CodedMesh code_mesh(Mesh mesh, float error_m, float least_error_m) {
  return code(std::move(mesh), error_m, least_error_m, {}, {});
}

CodedMesh code_piece(Mesh mesh, float error_m, const Bounds& whole,
                     std::optional<std::uint32_t> soot_slot) {
  return code(std::move(mesh), error_m, 0, whole, soot_slot);
}

std::vector<float> metres_per_uv(const Mesh& mesh) {
  std::vector<Areas> slots;
  for (const Primitive& primitive : mesh.primitives) {
    if (const auto& slot = mesh.materials[primitive.material].texture)
      add_areas(primitive, primitive.uvs, 1, *slot, slots);
  }
  return spans_of(slots);
}

std::vector<float> metres_per_map_uv(const Mesh& mesh) {
  std::vector<Areas> slots;
  for (const Primitive& primitive : mesh.primitives) {
    for (const Material::Map& map : mesh.materials[primitive.material].maps) {
      add_areas(primitive, map.uv_set == 0 ? primitive.uvs : primitive.second_uvs,
                std::abs(glm::determinant(glm::mat2{map.transform})), map.slot, slots);
    }
  }
  return spans_of(slots);
}

}  // namespace repnet::convert
