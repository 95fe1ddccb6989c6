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
/// Corners at one place whose colours differ by less share a vertex.
constexpr float least_contrast = 0.1F;

/// A weighted mean. Colours are blended as square roots, which are near enough to how they look:
/// in linear light, a few stray pixels of a white hull would turn a dark deck grey.
struct Blend {
  glm::vec4 sum{0};
  float weight = 0;

  void add(const glm::vec4& value, float amount) {
    sum += value * amount;
    weight += amount;
  }
  [[nodiscard]] glm::vec4 mean() const { return sum / weight; }
};

/// Three blends a face.
struct CornerColours {
  std::vector<Blend> blends;
  std::vector<bool> is_clear;
  std::vector<int> front_lead;  ///< For each face, the pixels of its front less those of its back.
};

/// A start for every corner, which stands where no view shows the face.
CornerColours own_colours(const PaintedMesh& coarse) {
  constexpr float weight_in_pixels = 0.1F;
  CornerColours colours{.front_lead = std::vector<int>(coarse.triangles().size())};
  for (std::uint32_t face = 0; face < coarse.triangles().size(); ++face) {
    glm::vec4 mean = coarse.mean_colour(face);
    colours.is_clear.push_back(mean.a < least_solid_opacity);
    if (!colours.is_clear.back()) mean.a = 1;
    colours.blends.insert(colours.blends.end(), 3,
                          {glm::sqrt(mean) * weight_in_pixels, weight_in_pixels});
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

/// In pixels, and at least one. It is wide where a box stands for a turret.
float mean_gap(const FaceBuffer& first, const FaceBuffer& second) {
  float sum = 0;
  float count = 1;
  for (std::size_t i = 0; i < first.pixels().size(); ++i) {
    if (first.pixels()[i].face == no_index || second.pixels()[i].face == no_index) continue;
    sum += std::abs(first.pixels()[i].nearness - second.pixels()[i].nearness);
    ++count;
  }
  return std::max(sum / count, 1.0F);
}

/// How surely the reference's face at a pixel is the one that the coarse face stands for.
float kinship(const Triangle& coarse, const Triangle& reference, float relative_gap) {
  const float agreement =
      glm::dot(direction(area_normal(coarse)), direction(area_normal(reference)));
  return (0.1F + agreement * agreement) / (1 + relative_gap * relative_gap / 2);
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
    const float usual_gap = mean_gap(shown, wanted);
    // Where one face stands for a top and an underside, the top is seen more often.
    const float view_weight = view.towards_eye.y > 0 ? 1 : 0.3F;
    for (int pixel = 0; pixel < view.side * view.side; ++pixel) {
      const FaceBuffer::Pixel& to = shown.pixels()[pixel];
      const FaceBuffer::Pixel& from = wanted.pixels()[pixel];
      if (to.face == no_index || from.face == no_index) continue;
      const int column = pixel % view.side;
      const int row = pixel / view.side;
      const Triangle target = view.project(coarse.triangles()[to.face]);
      colours.front_lead[to.face] += facing(target) > 0 ? 1 : -1;
      const Triangle model = view.project(reference.triangles()[from.face]);
      const glm::vec3 colour = reference.colour(from.face, weights_at(model, column, row));
      const glm::vec3 weights = weights_at(target, column, row);
      const float trust =
          view_weight * kinship(target, model, (to.nearness - from.nearness) / usual_gap);
      for (int corner = 0; corner < 3; ++corner) {
        colours.blends[3 * to.face + corner].add({glm::sqrt(colour), 1},
                                                 trust * weights[corner] * weights[corner]);
      }
    }
  }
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
      const auto alike = std::ranges::stable_partition(corners, [&](std::uint32_t corner) {
        return glm::distance(blends[corner].mean(), leader.mean()) > least_contrast;
      });
      Blend shared;
      for (const std::uint32_t corner : alike)
        shared.add(blends[corner].mean(), blends[corner].weight);
      for (const std::uint32_t corner : alike) colours[corner] = shared.mean() * shared.mean();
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
    // Normals are smoothed only between faces that turn the same way.
    const bool turns = seen.front_lead[face] < 0;
    baked.primitives.push_back({.material = seen.is_clear[face] ? 1U : 0U,
                                .part = from.part,
                                .zone = from.zone,
                                .positions = {positions.begin(), positions.end()},
                                .colours = {&colours[3 * face], &colours[3 * face] + 3},
                                .indices = {0, turns ? 2U : 1U, turns ? 1U : 2U}});
    if (from.influences.empty()) continue;
    const auto influences = gather(from.influences, painted.corners(face));
    baked.primitives.back().influences.assign(influences.begin(), influences.end());
  }
  return tidy(baked);
}

}  // namespace repnet::lod
