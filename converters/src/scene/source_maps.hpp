#pragma once

#include <glm/mat3x3.hpp>
#include <span>

#include "scene/surface.hpp"

namespace repnet::convert {

/// An image on a material, as FBX, OBJ, COLLADA and OpenGL place it: with v running upwards.
struct SourceMap {
  enum class Role : std::uint8_t {
    colour,
    opacity,
    normal,
    bump,
    occlusion,
    emissive,
    metallic,
    roughness,
    glossiness,
    specular,
    sheen,
    clearcoat,
    clearcoat_roughness,
    other,
  };

  Role role = Role::other;
  std::uint32_t texture = 0;  ///< A position in Scene::textures.
  std::size_t channel = 0;    ///< Which of the mesh's sets of coordinates it uses.
  glm::mat3 transform{1};     ///< It is sampled at `transform * vec3(u, v, 1)`.
  Material::Wrap wrap_u = Material::Wrap::repeat;
  Material::Wrap wrap_v = Material::Wrap::repeat;
  glm::vec3 factor{1};
};

/// One set of texture coordinates, as the file has them. It is empty if the mesh lacks it.
using UvChannel = std::vector<glm::vec2>;

/// Scales, and then shifts.
[[nodiscard]] glm::mat3 uv_placement(const glm::vec2& scale, const glm::vec2& offset);

/// Gives a surface its texture, its maps and the coordinates that they need. Of several maps with
/// one role the first is carried. A map whose channel is missing uses channel 0.
/// @pre The material's `emissive` is set.
void attach_maps(std::span<const SourceMap> maps, std::span<const UvChannel> channels,
                 Surface& surface);

}  // namespace repnet::convert
