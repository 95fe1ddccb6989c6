#include "repnet/lod/bake.hpp"

#include <algorithm>
#include <map>

#include "paint.hpp"
#include "raster.hpp"
#include "tidy.hpp"

namespace repnet::lod {
namespace {

constexpr int view_count = 20;
constexpr int view_side = 160;
/// A face clearer than this stays see-through: a rotor disc, a railing, a canopy.
constexpr float least_solid_opacity = 0.85F;
/// The reference's colour counts for a coarse face only from this near to it.
constexpr float depth_reach_pixels = 8;

/// A weighted mean of colours.
struct Blend {
  glm::vec4 sum{0};
  float weight = 0;

  void add(const glm::vec4& colour, float amount) {
    sum += colour * amount;
    weight += amount;
  }
  [[nodiscard]] glm::vec4 mean() const { return sum / weight; }
};

/// Three blends a face.
struct CornerColours {
  std::vector<Blend> blends;
  std::vector<bool> is_clear;
};

/// A start for every corner, which stands where no view shows the face.
CornerColours own_colours(const PaintedMesh& coarse) {
  constexpr float weight_in_pixels = 0.5F;
  CornerColours colours;
  for (std::uint32_t face = 0; face < coarse.triangles().size(); ++face) {
    glm::vec4 mean = coarse.mean_colour(face);
    colours.is_clear.push_back(mean.a < least_solid_opacity);
    if (!colours.is_clear.back()) mean.a = 1;
    colours.blends.insert(colours.blends.end(), 3, {mean * weight_in_pixels, weight_in_pixels});
  }
  return colours;
}

void draw_solid_places(const PaintedMesh& mesh, const View& view, FaceBuffer& buffer) {
  buffer.clear(view);
  for (std::uint32_t face = 0; face < mesh.triangles().size(); ++face) {
    const Triangle projected = view.project(mesh.triangles()[face]);
    const Material& material = mesh.material(face);
    if (!material.two_sided && facing(projected) <= 0) continue;
    if (material.alpha == Material::Alpha::opaque) {
      buffer.draw(projected, face);
      continue;
    }
    buffer.scan(projected, [&](FaceBuffer::Pixel& pixel, float nearness, int column, int row) {
      if (nearness < pixel.nearness) return;
      if (mesh.colour(face, weights_at(projected, column, row)).a >= 0.5F) pixel = {nearness, face};
    });
  }
}

void add_seen_colours(const PaintedMesh& coarse, const PaintedMesh& reference,
                      CornerColours& colours) {
  FaceBuffer wanted;
  FaceBuffer shown;
  for (const View& view : View::all_round(view_count, view_side)) {
    draw_solid_places(reference, view, wanted);
    shown.clear(view);
    for (std::uint32_t face = 0; face < coarse.triangles().size(); ++face) {
      if (!colours.is_clear[face]) shown.draw(view.project(coarse.triangles()[face]), face);
    }
    for (int pixel = 0; pixel < view.side * view.side; ++pixel) {
      const FaceBuffer::Pixel& to = shown.pixels()[pixel];
      const FaceBuffer::Pixel& from = wanted.pixels()[pixel];
      if (to.face == no_index || std::abs(to.nearness - from.nearness) > depth_reach_pixels)
        continue;
      const auto weights_on = [&](const PaintedMesh& mesh, std::uint32_t face) {
        return weights_at(view.project(mesh.triangles()[face]), pixel % view.side,
                          pixel / view.side);
      };
      const glm::vec3 colour = reference.colour(from.face, weights_on(reference, from.face));
      const glm::vec3 weights = weights_on(coarse, to.face);
      for (int corner = 0; corner < 3; ++corner) {
        colours.blends[3 * to.face + corner].add({colour, 1}, weights[corner] * weights[corner]);
      }
    }
  }
}

/// Square roots are near enough to how different two linear colours look.
float contrast(const Blend& a, const Blend& b) {
  return glm::distance(glm::sqrt(a.mean()), glm::sqrt(b.mean()));
}

/// The colour of each corner. Those at one place share a colour, and so a vertex, unless they
/// differ plainly, as a tyre does from a hull.
std::vector<glm::vec4> share_colours(const PaintedMesh& coarse, const std::vector<Blend>& blends) {
  std::map<std::uint64_t, std::vector<std::uint32_t>> places;
  for (std::uint32_t corner = 0; corner < blends.size(); ++corner) {
    places[morton_code(coarse.triangles()[corner / 3][corner % 3])].push_back(corner);
  }
  std::vector<glm::vec4> colours(blends.size());
  for (auto& [place, corners] : places) {
    std::ranges::stable_sort(corners, std::greater{},
                             [&](std::uint32_t corner) { return blends[corner].weight; });
    while (!corners.empty()) {
      const Blend& leader = blends[corners.front()];
      const auto alike = std::ranges::stable_partition(
          corners, [&](std::uint32_t corner) { return contrast(blends[corner], leader) > 0.15F; });
      Blend shared;
      for (const std::uint32_t corner : alike)
        shared.add(blends[corner].mean(), blends[corner].weight);
      for (const std::uint32_t corner : alike) colours[corner] = shared.mean();
      corners.erase(alike.begin(), alike.end());
    }
  }
  return colours;
}

/// One material for the whole level, as rough and as metallic as its faces are on average.
Material mean_material(const PaintedMesh& coarse) {
  Blend finish;
  for (std::uint32_t face = 0; face < coarse.triangles().size(); ++face) {
    const Material& material = coarse.material(face);
    finish.add({material.metallic, material.roughness, 0, 0}, area(coarse.triangles()[face]));
  }
  const glm::vec4 mean = finish.weight > 0 ? glm::round(finish.mean() * 16.0F) / 16.0F : finish.sum;
  return {.metallic = mean.x, .roughness = mean.y, .two_sided = true};
}

}  // namespace

Mesh bake_colours(const Mesh& coarse, const Mesh& reference, std::span<const Image* const> images) {
  const Frame frame = Frame::around(reference);
  const PaintedMesh painted{coarse, frame, images};
  CornerColours seen = own_colours(painted);
  add_seen_colours(painted, PaintedMesh{reference, frame, images}, seen);
  const std::vector<glm::vec4> colours = share_colours(painted, seen.blends);

  const Material solid = mean_material(painted);
  Mesh baked{.materials = {solid, solid}, .crease_angle_deg = coarse.crease_angle_deg};
  baked.materials.back().alpha = Material::Alpha::blend;
  for (std::uint32_t face = 0; face < painted.triangles().size(); ++face) {
    const Primitive& from = painted.primitive(face);
    const Triangle positions = gather(from.positions, painted.corners(face));
    baked.primitives.push_back({.material = seen.is_clear[face] ? 1U : 0U,
                                .part = from.part,
                                .zone = from.zone,
                                .positions = {positions.begin(), positions.end()},
                                .colours = {&colours[3 * face], &colours[3 * face] + 3},
                                .indices = {0, 1, 2}});
  }
  return tidy(baked);
}

}  // namespace repnet::lod
