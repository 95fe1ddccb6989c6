#include "paint.hpp"

#include <cmath>
#include <glm/common.hpp>

namespace repnet::samples {
namespace {

/// From -1 to 1, and unrelated to its neighbours'.
float lattice_value(glm::ivec2 point, std::uint32_t seed) {
  std::uint32_t bits = seed;
  for (const int word : {point.x, point.y, 0}) {
    bits = (bits + static_cast<std::uint32_t>(word)) * 0x9E3779B1U;
    bits ^= bits >> 15U;
  }
  return static_cast<float>(bits & 0xFFFFU) / 32768 - 1;
}

float smooth_noise(vec2 uv, glm::ivec2 cells, std::uint32_t seed) {
  const vec2 point = glm::fract(uv) * vec2{cells};
  const vec2 t = glm::smoothstep(0.0F, 1.0F, glm::fract(point));
  const auto corner = [&](int x, int y) {
    return lattice_value((glm::ivec2{point} + glm::ivec2{x, y}) % cells, seed);
  };
  return glm::mix(glm::mix(corner(0, 0), corner(1, 0), t.x),
                  glm::mix(corner(0, 1), corner(1, 1), t.x), t.y);
}

}  // namespace

vec3 rgb(std::uint32_t hex) {
  return vec3{hex >> 16U, hex >> 8U & 0xFFU, hex & 0xFFU} / 255.0F;
}

Image picture(std::uint32_t width, std::uint32_t height,
              const std::function<vec3(vec2)>& colour_at) {
  Image image{.width = width, .height = height};
  for (std::uint32_t y = 0; y < height; ++y) {
    for (std::uint32_t x = 0; x < width; ++x) {
      const vec3 colour = colour_at((vec2{x, y} + 0.5F) / vec2{width, height});
      const glm::vec<3, std::uint8_t> pixel = glm::clamp(colour, 0.0F, 1.0F) * 255.0F + 0.5F;
      image.rgba.insert(image.rgba.end(), {pixel.r, pixel.g, pixel.b, 255});
    }
  }
  return image;
}

float noise(vec2 uv, glm::ivec2 cells, std::uint32_t seed) {
  float sum = 0;
  float weight = 0.8F;
  for (int octave = 0; octave < 4; ++octave, weight *= 0.45F) {
    sum += weight * smooth_noise(uv, cells << octave, seed * 977 + octave * 7919);
  }
  return sum;
}

float band(float value, float centre, float width) {
  return std::abs(value - centre) < width / 2 ? 1 : 0;
}

float plating(vec2 uv, vec2 plates) {
  vec2 point = uv * plates;
  point.x = glm::mod(point.x + std::floor(point.y) / 2, plates.x);
  const vec2 from_seam = glm::fract(point) / plates;
  const bool on_seam = std::min(from_seam.x, from_seam.y) < 0.0025F;
  return on_seam ? 0.82F : 1 + 0.025F * lattice_value(point, 5);
}

vec3 relief(vec2 uv, const std::function<float(vec2)>& height_at) {
  constexpr float step = 1.0F / 256;
  const auto rise = [&](vec2 along) { return height_at(uv + along) - height_at(uv - along); };
  // Green points to the image's top, which is towards lower v.
  return glm::normalize(vec3{-rise({step, 0}), rise({0, step}), 2 * step}) / 2.0F + 0.5F;
}

float panels(vec2 uv) {
  const vec2 from_seam = glm::abs(glm::fract(uv * 2.0F + 0.5F) - 0.5F) / 2.0F;
  const vec2 from_rivet_line = glm::abs(glm::fract(uv * 16.0F) - 0.5F) / 16.0F;
  const float from_rivet = std::min(glm::length(vec2{from_seam.x - 0.03F, from_rivet_line.y}),
                                    glm::length(vec2{from_rivet_line.x, from_seam.y - 0.03F}));
  return glm::smoothstep(0.002F, 0.008F, std::min({from_seam.x, from_seam.y, from_rivet}));
}

vec3 camouflage(vec2 uv, vec3 ground, vec3 light, vec3 dark) {
  vec3 colour = glm::mix(ground, light, glm::smoothstep(0.08F, 0.12F, noise(uv, {6, 9}, 1)));
  colour = glm::mix(colour, dark, glm::smoothstep(0.22F, 0.26F, noise(uv + 0.1F, {7, 9}, 2)));
  return colour * (1 + 0.06F * noise(uv, {24, 12}, 3));
}

}  // namespace repnet::samples
