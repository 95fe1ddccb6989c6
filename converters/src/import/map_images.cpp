#include "import/map_images.hpp"

#include <algorithm>
#include <array>
#include <glm/geometric.hpp>
#include <glm/gtc/color_space.hpp>

#include <glm/vec2.hpp>
#include "scene/images.hpp"

namespace repnet::convert {
namespace {

using MapKind = Material::Map::Kind;

glm::vec4 texel_at(const Image& image, std::size_t x, std::size_t y) {
  const std::uint8_t* pixel = &image.rgba[4 * (y * image.width + x)];
  return glm::vec4{pixel[0], pixel[1], pixel[2], pixel[3]} / 255.0F;
}

template <class TexelAt>
Image image_of(glm::uvec2 size, TexelAt texel) {
  Image image{size.x, size.y};
  image.rgba.reserve(std::size_t{4} * size.x * size.y);
  for (std::size_t y = 0; y < size.y; ++y) {
    for (std::size_t x = 0; x < size.x; ++x) {
      const glm::vec<4, std::uint8_t> pixel =
          glm::round(glm::clamp(texel(x, y), 0.0F, 1.0F) * 255.0F);
      image.rgba.insert(image.rgba.end(), {pixel.r, pixel.g, pixel.b, pixel.a});
    }
  }
  return image;
}

/// Both at the size of the larger. One that is null becomes white.
std::pair<Image, Image> at_one_size(const Image* first, const Image* second) {
  const auto size_of = [](const Image* image) {
    return image != nullptr ? glm::uvec2{image->width, image->height} : glm::uvec2{1};
  };
  const glm::uvec2 size = glm::max(size_of(first), size_of(second));
  const auto sized = [&](const Image* image) {
    return image != nullptr ? resized(*image, size.x, size.y)
                            : Image{size.x, size.y, Bytes(std::size_t{4} * size.x * size.y, 255)};
  };
  return {sized(first), sized(second)};
}

float median_in(const Image& image, std::size_t channel) {
  std::array<std::size_t, 256> counts{};
  for (std::size_t i = channel; i < image.rgba.size(); i += 4) ++counts.at(image.rgba[i]);
  std::size_t level = 0;
  for (std::size_t below = counts[0]; 8 * below < image.rgba.size();) below += counts.at(++level);
  return static_cast<float>(level) / 255;
}

bool reads_alpha(MapKind kind) {
  return kind == MapKind::sheen_roughness || kind == MapKind::specular;
}

float brightness(const glm::vec3& colour) {
  return std::sqrt(glm::dot(colour * colour, glm::vec3{0.299F, 0.587F, 0.114F}));
}

}  // namespace

glm::vec3 median_of(const Image& map, MapKind kind) {
  if (is_colour(kind)) {
    const glm::vec3 srgb{median_in(map, 0), median_in(map, 1), median_in(map, 2)};
    return glm::convertSRGBToLinear(srgb);
  }
  if (kind == MapKind::metallic_roughness) return {median_in(map, 2), median_in(map, 1), 1};
  if (reads_alpha(kind)) return {median_in(map, 3), 1, 1};
  return {median_in(map, kind == MapKind::clearcoat_roughness ? 1 : 0), 1, 1};
}

void clear_unused_alpha(Image& map, MapKind kind) {
  if (reads_alpha(kind)) return;
  for (std::size_t i = 3; i < map.rgba.size(); i += 4) map.rgba[i] = 255;
}

Image metallic_roughness_map(const Image* metallic, const Image* roughness,
                             std::optional<float> glossiness) {
  const auto grey = at_one_size(metallic, roughness);
  return image_of({grey.first.width, grey.first.height}, [&](std::size_t x, std::size_t y) {
    const float second = texel_at(grey.second, x, y).g;
    return glm::vec4{1, glossiness ? 1 - *glossiness * second : second,
                     texel_at(grey.first, x, y).g, 1};
  });
}

bool is_normal_map(const Image& image) {
  const glm::vec3 usual{median_in(image, 0), median_in(image, 1), median_in(image, 2)};
  return usual.b > 0.75F && std::abs(usual.r - 0.5F) < 0.15F && std::abs(usual.g - 0.5F) < 0.15F;
}

Image normal_map_of_heights(const Image& heights) {
  // No format says how high white is. At this height a full step in one pixel is steep.
  constexpr float white_in_pixels = 4;
  const std::size_t width = heights.width;
  const std::size_t height = heights.height;
  return image_of({width, height}, [&](std::size_t x, std::size_t y) {
    const auto at = [&](std::size_t dx, std::size_t dy) {
      return texel_at(heights, (x + dx) % width, (y + dy) % height).g * white_in_pixels;
    };
    // Green points to the image's top.
    const glm::vec3 normal{at(width - 1, 0) - at(1, 0), at(0, 1) - at(0, height - 1), 2};
    return glm::vec4{glm::normalize(normal) / 2.0F + 0.5F, 1};
  });
}

MetalPaint to_metal_paint(const glm::vec3& diffuse, const glm::vec3& specular) {
  constexpr float dielectric = 0.04F;  // What paint reflects head on.
  constexpr float tiny = 1e-6F;
  const float unreflected = 1 - std::max({specular.r, specular.g, specular.b});
  const glm::vec3 as_paint = diffuse * unreflected / (1 - dielectric);
  if (brightness(specular) <= dielectric) return {diffuse, 0};
  // Equating the diffuse and the specular light of the two models gives a quadratic in metallic.
  const float b = brightness(as_paint) + brightness(specular) - 2 * dielectric;
  const float c = dielectric - brightness(specular);
  const float metallic =
      std::clamp((std::sqrt(b * b - 4 * dielectric * c) - b) / (2 * dielectric), 0.0F, 1.0F);
  const glm::vec3 as_metal = (specular - dielectric * (1 - metallic)) / std::max(metallic, tiny);
  const glm::vec3 colour =
      glm::mix(as_paint / std::max(1 - metallic, tiny), as_metal, metallic * metallic);
  return {glm::clamp(colour, 0.0F, 1.0F), metallic};
}

std::pair<Image, Image> from_specular_glossiness(const Image* diffuse,
                                                 const glm::vec3& diffuse_factor,
                                                 const Image& specular_glossiness,
                                                 const glm::vec4& factor) {
  const auto given = at_one_size(diffuse, &specular_glossiness);
  const auto paint_at = [&](std::size_t x, std::size_t y) {
    const auto linear = [=](const Image& image) {
      return glm::convertSRGBToLinear(glm::vec3{texel_at(image, x, y)});
    };
    return to_metal_paint(linear(given.first) * diffuse_factor,
                          linear(given.second) * glm::vec3{factor});
  };
  const auto colour = [&](std::size_t x, std::size_t y) {
    return glm::vec4{glm::convertLinearToSRGB(paint_at(x, y).colour),
                     texel_at(given.first, x, y).a};
  };
  const auto finish = [&](std::size_t x, std::size_t y) {
    return glm::vec4{1, 1 - factor.a * texel_at(given.second, x, y).a, paint_at(x, y).metallic, 1};
  };
  const glm::uvec2 size{given.first.width, given.first.height};
  return {image_of(size, colour), image_of(size, finish)};
}

Image with_square_pixels(const Image& image) {
  // A larger image's pixels are too small for their shape to show.
  constexpr std::uint32_t longest_side = 512;
  const std::uint32_t times = std::min(longest_side / std::max(image.width, image.height), 16U);
  if (times < 2) return image;
  return image_of({image.width * times, image.height * times}, [&](std::size_t x, std::size_t y) {
    return texel_at(image, x / times, y / times);
  });
}

}  // namespace repnet::convert
