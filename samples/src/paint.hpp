#pragma once

#include <functional>

#include "repnet/image.hpp"
#include "shapes.hpp"

/// Procedural textures. Colours are sRGB, from 0 to 1.
namespace repnet::samples {

/// From 0xRRGGBB.
[[nodiscard]] vec3 rgb(std::uint32_t hex);

/// An image of the colour at each (u, v).
[[nodiscard]] Image picture(std::uint32_t width, std::uint32_t height,
                            const std::function<vec3(vec2)>& colour_at);

/// Fractal noise, mostly within -1 to 1, that tiles over the unit square. Its coarsest features
/// number `cells` each way.
[[nodiscard]] float noise(vec2 uv, glm::ivec2 cells, std::uint32_t seed);

/// 1 where `value` is within `width` / 2 of `centre`, and otherwise 0.
[[nodiscard]] float band(float value, float centre, float width);

/// A factor near 1 that darkens the seams of staggered plates, and varies the plates a little.
[[nodiscard]] float plating(vec2 uv, vec2 plates);

/// The tangent-space normal, as a colour, of a surface whose height in units of UV is given.
[[nodiscard]] vec3 relief(vec2 uv, const std::function<float(vec2)>& height_at);

/// From 0 in the seams and rivets of four panels to 1 on their faces. It tiles.
[[nodiscard]] float panels(vec2 uv);

/// A tile of blotches of two colours on a third, weathered.
[[nodiscard]] vec3 camouflage(vec2 uv, vec3 ground, vec3 light, vec3 dark);

}  // namespace repnet::samples
