#include "repnet/material.hpp"

#include <algorithm>
#include <array>

#include "repnet/index.hpp"

namespace repnet {
namespace {

using MapKind = Material::Map::Kind;

/// The numbers of a material that a kind of map varies, in the order of Map::factor.
template <class M>
auto numbers_for(M& material, MapKind kind) {
  using Numbers = std::array<decltype(&material.metallic), 3>;
  const auto all_of = [](auto& colour) { return Numbers{&colour.r, &colour.g, &colour.b}; };
  switch (kind) {
    case MapKind::metallic_roughness:
      return Numbers{&material.metallic, &material.roughness};
    case MapKind::emissive:
      return all_of(material.emissive);
    case MapKind::clearcoat:
      return Numbers{&material.clearcoat};
    case MapKind::clearcoat_roughness:
      return Numbers{&material.clearcoat_roughness};
    case MapKind::sheen_colour:
      return all_of(material.sheen_colour);
    case MapKind::sheen_roughness:
      return Numbers{&material.sheen_roughness};
    case MapKind::transmission:
      return material.transmission ? Numbers{&material.transmission->factor} : Numbers{};
    case MapKind::specular:
      return Numbers{&material.specular};
    case MapKind::specular_colour:
      return all_of(material.specular_colour);
    default:
      return Numbers{};
  }
}

}  // namespace

const Material::Map* Material::map(Map::Kind kind) const noexcept {
  const auto found = std::ranges::find(maps, kind, &Map::kind);
  return found == maps.end() ? nullptr : &*found;
}

bool Material::reads_uv_set(std::uint32_t set) const noexcept {
  return (set == 0 && texture) || (livery_uv_sets >> set & 1) != 0 ||
         std::ranges::count(maps, set, &Map::uv_set) > 0;
}

glm::vec3 Material::value_for(Map::Kind kind) const noexcept {
  glm::vec3 value{1};
  for (int i = 0; const float* number : numbers_for(*this, kind)) {
    if (number != nullptr) value[i++] = *number;
  }
  return value;
}

void Material::set_value_for(Map::Kind kind, const glm::vec3& value) noexcept {
  for (int i = 0; float* number : numbers_for(*this, kind)) {
    if (number != nullptr) *number = value[i++];
  }
}

void Material::char_surface() {
  const auto is_finish = [](const Map& one) {
    return one.kind != Map::Kind::normal && one.kind != Map::Kind::occlusion;
  };
  if (std::erase_if(maps, is_finish) > 0 || clearcoat > 0 || sheen_colour != glm::vec3{0} ||
      !texture) {
    metallic = 0;
    roughness = 1;
  }
  emissive = sheen_colour = glm::vec3{0};
  emissive_strength = 1;
  clearcoat = 0;
  if (texture) return;
  const float luma = 0.2126F * colour.r + 0.7152F * colour.g + 0.0722F * colour.b;
  const float grey = 0.008F + 0.035F * luma;
  colour = {1.2F * grey, grey, 0.9F * grey, colour.a};
}

void Material::make_transmissive(float factor) noexcept {
  if (transmission) {
    alpha = transmission->alpha;
    colour.a = transmission->opacity;
  }
  transmission = {factor, alpha, alpha == Alpha::opaque ? 1 : colour.a};
  // Even clear glass shows a little. Tinted glass hides more, and metal lets nothing through.
  const float tint = (colour.r + colour.g + colour.b) / 3;
  const float passed = 0.85F * factor * (1 - metallic) * tint;
  if (passed < 0.02F) return;
  colour.a = transmission->opacity * (1 - passed);
  alpha = Alpha::blend;
}

std::string_view to_string(MapKind kind) noexcept {
  constexpr std::array<std::string_view, Material::Map::kind_count> names{
      "normal",         "occlusion",          "metallicRoughness", "emissive",
      "clearcoat",      "clearcoatRoughness", "clearcoatNormal",   "sheenColor",
      "sheenRoughness", "transmission",       "specular",          "specularColor"};
  return names[at(kind)];
}

bool is_colour(MapKind kind) noexcept {
  return kind == MapKind::emissive || kind == MapKind::sheen_colour ||
         kind == MapKind::specular_colour;
}

}  // namespace repnet
