#include "markings.hpp"

#include <algorithm>
#include <glm/geometric.hpp>

#include "repnet/marking_places.hpp"
#include "repnet/text.hpp"

namespace repnet::ig {
namespace {

constexpr std::uint32_t line_pixels = 64;
constexpr float line_per_capital = 1.6F;  ///< A line's height, over that of its capitals.

/// White letters. `edged` puts a dark line round them, for paint whose colour nobody has checked.
Image make_letters(std::string_view text, const Font& font, bool edged) {
  Image letters = font.write(text, line_pixels, {255, 255, 255, 255});
  if (!edged) return letters;
  constexpr int edge = 2;
  const Image dark = font.write(text, line_pixels, {30, 30, 30, 255});
  Image picture = filled(letters.width + 2 * edge, line_pixels, {30, 30, 30, 0});
  for (const int x : {0, edge, 2 * edge}) {
    for (const int y : {-edge, 0, edge}) overlay(picture, dark, x, y);
  }
  overlay(picture, letters, edge, 0);
  return picture;
}

Primitive make_decal(const Marking& marking, float aspect, std::uint32_t material) {
  const glm::vec3 out = glm::normalize(marking.place.direction);
  const glm::vec3 right = glm::normalize(glm::cross(marking.up, out));
  const float half_height = marking.height_m * line_per_capital / 2;
  const glm::vec3 across = right * half_height * aspect;
  const glm::vec3 upwards = glm::cross(out, right) * half_height;
  // Clear of the hull, which moves a little from one level to the next.
  const glm::vec3 centre = marking.place.position + out * (0.05F * marking.height_m);
  return {.material = material,
          .part = marking.place.part,
          .positions = {centre - across - upwards, centre + across - upwards,
                        centre + across + upwards, centre - across + upwards},
          .normals = std::vector<glm::vec3>(4, out),
          .uvs = {{0, 1}, {1, 1}, {1, 0}, {0, 0}},
          .indices = {0, 1, 2, 0, 2, 3}};
}

}  // namespace

Model paint_markings(std::span<const Marking> given, std::span<const Marking> guessed,
                     std::string_view text, const Font& font) {
  const std::span<const Marking> places = given.empty() ? guessed : given;
  const auto mesh = std::make_shared<Mesh>();
  if (places.empty() || trim(text).empty()) return {.mesh = mesh};

  const auto letters = std::make_shared<const Image>(make_letters(trim(text), font, given.empty()));
  const float aspect = static_cast<float>(letters->width) / line_pixels;
  for (Marking marking : places) {
    if (given.empty())
      marking.height_m *= std::min(1.0F, guessed_patch_aspect / (aspect * line_per_capital));
    const auto material = static_cast<std::uint32_t>(mesh->materials.size());
    mesh->primitives.push_back(make_decal(marking, aspect, material));
    mesh->materials.push_back({.name = "marking",
                               .colour = {marking.colour, 1},
                               .texture = 0,
                               .wrap_u = Material::Wrap::clamp,
                               .wrap_v = Material::Wrap::clamp,
                               .alpha = Material::Alpha::blend});
  }
  return {.mesh = mesh, .textures = {letters}};
}

}  // namespace repnet::ig
