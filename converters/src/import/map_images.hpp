#pragma once

// Turns the images that other conventions use into glTF's maps.

#include "repnet/image.hpp"
#include "repnet/material.hpp"

namespace repnet::convert {

/// The median of what a map of this kind multiplies its factor by, laid out as that is.
[[nodiscard]] glm::vec3 median_of(const Image& map, Material::Map::Kind kind);

/// Makes it opaque, unless this kind of map reads its alpha.
void clear_unused_alpha(Image& map, Material::Map::Kind kind);

/// From grey images, of which one may be null and then counts as white. With `glossiness`, the
/// second is glossiness, to be multiplied by that.
[[nodiscard]] Image metallic_roughness_map(const Image* metallic, const Image* roughness,
                                           std::optional<float> glossiness);

/// Whether its pixels are directions, most of them nearly straight out, and not heights.
[[nodiscard]] bool is_normal_map(const Image& image);
[[nodiscard]] Image normal_map_of_heights(const Image& heights);

struct MetalPaint {
  glm::vec3 colour;
  float metallic;
};

/// The metallic paint that reflects as these linear colours do.
[[nodiscard]] MetalPaint to_metal_paint(const glm::vec3& diffuse, const glm::vec3& specular);

/// The colour texture and the metallic-roughness map for a specular-glossiness material, with its
/// factors multiplied in. `diffuse` may be null.
[[nodiscard]] std::pair<Image, Image> from_specular_glossiness(const Image* diffuse,
                                                               const glm::vec3& diffuse_factor,
                                                               const Image& specular_glossiness,
                                                               const glm::vec4& factor);

/// Enlarged by repeating its pixels, so that filtering leaves them square.
[[nodiscard]] Image with_square_pixels(const Image& image);

}  // namespace repnet::convert
