#include "assemble/texture_sizes.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <glm/gtc/color_space.hpp>
#include <glm/vec2.hpp>

namespace repnet::convert {
namespace {

/// Below this a blob's row in the description outweighs what shrinking saves.
constexpr std::uint32_t least_side = 32;
/// Filtering blurs over two texels, and some faces have larger texels than the average.
constexpr double texels_within_error = 3;

std::array<float, 256> linear_levels() {
  std::array<float, 256> levels{};
  for (std::size_t i = 0; i < levels.size(); ++i) {
    levels[i] = glm::convertSRGBToLinear(glm::vec3{static_cast<float>(i) / 255}).x;
  }
  return levels;
}

void append_mean(const Image& image, glm::uvec2 first, glm::uvec2 end, Bytes& out) {
  static const std::array<float, 256> linear = linear_levels();
  glm::dvec3 colour{0};
  double weight = 0;
  for (std::size_t y = first.y; y < end.y; ++y) {
    for (std::size_t x = first.x; x < end.x; ++x) {
      const std::uint8_t* const pixel = &image.rgba[4 * (y * image.width + x)];
      const double share = pixel[3] + 1;
      colour += glm::dvec3{linear[pixel[0]], linear[pixel[1]], linear[pixel[2]]} * share;
      weight += share;
    }
  }
  const glm::dvec3 srgb = glm::convertLinearToSRGB(colour / weight) * 255.0;
  const double alpha = weight / (end.x - first.x) / (end.y - first.y) - 1;
  for (const double value : {srgb.r, srgb.g, srgb.b, alpha}) {
    out.push_back(static_cast<std::uint8_t>(std::lround(value)));
  }
}

void append_plain_mean(const Image& image, glm::uvec2 first, glm::uvec2 end, Bytes& out) {
  for (std::size_t channel = 0; channel < 4; ++channel) {
    double sum = 0;
    for (std::size_t y = first.y; y < end.y; ++y) {
      for (std::size_t x = first.x; x < end.x; ++x)
        sum += image.rgba[4 * (y * image.width + x) + channel];
    }
    out.push_back(
        static_cast<std::uint8_t>(std::lround(sum / (end.x - first.x) / (end.y - first.y))));
  }
}

Image shrink_with(decltype(append_mean) append_pixel, const Image& image, int halvings) {
  Image small{.width = std::max(image.width >> halvings, 1U),
              .height = std::max(image.height >> halvings, 1U)};
  const auto corner = [&](std::uint64_t x, std::uint64_t y) {
    return glm::uvec2{x * image.width / small.width, y * image.height / small.height};
  };
  small.rgba.reserve(std::size_t{4} * small.width * small.height);
  for (std::uint32_t y = 0; y < small.height; ++y) {
    for (std::uint32_t x = 0; x < small.width; ++x) {
      append_pixel(image, corner(x, y), corner(x + 1, y + 1), small.rgba);
    }
  }
  return small;
}

}  // namespace

int halvings_for(const Image& image, float metres_per_uv, float error_m) {
  const double side = std::sqrt(static_cast<double>(image.width) * image.height);
  const double texel_m = metres_per_uv / side;
  int halvings = 0;
  while (std::ldexp(texel_m, halvings + 2) * texels_within_error <= error_m &&
         std::ldexp(side, -halvings - 2) >= least_side) {
    halvings += 2;
  }
  return halvings;
}

Image shrink(const Image& image, int halvings) {
  return shrink_with(append_mean, image, halvings);
}

Image shrink_numbers(const Image& image, int halvings) {
  return shrink_with(append_plain_mean, image, halvings);
}

}  // namespace repnet::convert
