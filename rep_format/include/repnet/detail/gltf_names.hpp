#pragma once

// Where glTF keeps each thing that a Material holds, for all that read or write it.

#include <array>

#include "repnet/material.hpp"

namespace repnet::gltf {

inline constexpr const char* khr_clearcoat = "KHR_materials_clearcoat";
inline constexpr const char* khr_sheen = "KHR_materials_sheen";
inline constexpr const char* khr_specular = "KHR_materials_specular";
inline constexpr const char* khr_transmission = "KHR_materials_transmission";
inline constexpr const char* khr_unlit = "KHR_materials_unlit";
inline constexpr const char* khr_texture_transform = "KHR_texture_transform";

/// A number or a colour in an extension. glTF's default for each is that of Material.
template <class Value>
struct Factor {
  const char* extension;
  const char* key;
  Value Material::* member;
  float max = 1;
};

inline constexpr auto number_factors = std::to_array<Factor<float>>({
    {"KHR_materials_emissive_strength", "emissiveStrength", &Material::emissive_strength, 1e9F},
    {"KHR_materials_ior", "ior", &Material::ior, 1e9F},
    {khr_specular, "specularFactor", &Material::specular},
    {khr_clearcoat, "clearcoatFactor", &Material::clearcoat},
    {khr_clearcoat, "clearcoatRoughnessFactor", &Material::clearcoat_roughness},
    {khr_sheen, "sheenRoughnessFactor", &Material::sheen_roughness},
});

inline constexpr auto colour_factors = std::to_array<Factor<glm::vec3>>({
    {khr_specular, "specularColorFactor", &Material::specular_colour, 1e9F},
    {khr_sheen, "sheenColorFactor", &Material::sheen_colour},
});

/// A map's key is its kind's name and "Texture".
struct MapPlace {
  const char* extension = nullptr;   ///< Null if it is in the core specification.
  const char* own_factor = nullptr;  ///< The key of a factor that goes with the texture.
};

/// By Material::Map::Kind.
inline constexpr std::array<MapPlace, Material::Map::kind_count> map_places{{
    {nullptr, "scale"},
    {nullptr, "strength"},
    {},
    {},
    {khr_clearcoat},
    {khr_clearcoat},
    {khr_clearcoat, "scale"},
    {khr_sheen},
    {khr_sheen},
    {khr_transmission},
    {khr_specular},
    {khr_specular},
}};

/// A sampler's wrapS or wrapT.
[[nodiscard]] constexpr unsigned wrap_code(Material::Wrap wrap) noexcept {
  if (wrap == Material::Wrap::clamp) return 33071;
  return wrap == Material::Wrap::mirror ? 33648 : 10497;
}

[[nodiscard]] constexpr Material::Wrap wrap_of(std::size_t code) noexcept {
  if (code == wrap_code(Material::Wrap::clamp)) return Material::Wrap::clamp;
  return code == wrap_code(Material::Wrap::mirror) ? Material::Wrap::mirror
                                                   : Material::Wrap::repeat;
}

/// By Material::Alpha.
inline constexpr std::array<const char*, 3> alpha_modes{"OPAQUE", "MASK", "BLEND"};

}  // namespace repnet::gltf
