#include "paint.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/color_space.hpp>

namespace repnet::lod {
namespace {

float to_linear(std::uint8_t srgb) {
  static const auto table = [] {
    std::array<float, 256> values{};
    for (std::size_t i = 0; i < values.size(); ++i) {
      values[i] = glm::convertSRGBToLinear(glm::vec3{static_cast<float>(i) / 255}).x;
    }
    return values;
  }();
  return table[srgb];
}

std::size_t texel_along(float coordinate, std::uint32_t size, Material::Wrap wrap) {
  if (wrap == Material::Wrap::repeat) coordinate -= std::floor(coordinate);
  if (wrap == Material::Wrap::mirror) coordinate = std::abs(std::remainder(coordinate, 2.0F));
  const auto side = static_cast<float>(size);
  return static_cast<std::size_t>(std::clamp(coordinate * side, 0.0F, side - 1));
}

glm::vec4 texel(const Image& image, const Material& material, const glm::vec2& uv) {
  const std::size_t row = texel_along(uv.y, image.height, material.wrap_v);
  const std::size_t column = texel_along(uv.x, image.width, material.wrap_u);
  const std::uint8_t* const rgba = &image.rgba[4 * (row * image.width + column)];
  return {to_linear(rgba[0]), to_linear(rgba[1]), to_linear(rgba[2]),
          static_cast<float>(rgba[3]) / 255};
}

}  // namespace

PaintedMesh::PaintedMesh(const Mesh& mesh, const Frame& frame, std::span<const Image* const> images)
    : mesh_{mesh}, images_{images}, triangles_{triangles_of(mesh, frame)} {
  faces_.reserve(triangles_.size());
  for (const Primitive& from : mesh.primitives) {
    for (std::size_t i = 0; i < from.triangle_count(); ++i) {
      faces_.push_back({&from, corners_of(from, i)});
    }
  }
}

glm::vec4 PaintedMesh::colour(std::uint32_t face, const glm::vec3& weights) const {
  const Primitive& from = primitive(face);
  const Material& look = material(face);
  glm::vec4 result = look.colour;
  if (!from.colours.empty()) result *= interpolate(gather(from.colours, corners(face)), weights);
  glm::vec3 glow = look.emissive;
  if (look.texture) {
    const glm::vec2 uv =
        from.uvs.empty() ? glm::vec2{0} : interpolate(gather(from.uvs, corners(face)), weights);
    const glm::vec4 painted = texel(*images_[*look.texture], look, uv);
    result *= painted;
    glow *= glm::vec3{painted};
  }
  if (look.alpha == Material::Alpha::opaque) result.a = 1;
  if (look.alpha == Material::Alpha::mask) result.a = result.a < look.alpha_cutoff ? 0 : 1;
  return glm::clamp(result + glm::vec4{glow, 0}, 0.0F, 1.0F);
}

glm::vec4 PaintedMesh::mean_colour(std::uint32_t face) const {
  constexpr std::uint32_t samples = 48;
  glm::vec4 sum{0};
  for (std::uint32_t i = 0; i < samples; ++i) {
    const glm::vec4 sample = colour(face, spread_weights(i));
    sum += glm::vec4{glm::vec3{sample} * sample.a, sample.a};
  }
  return sum.a > 0 ? glm::vec4{glm::vec3{sum} / sum.a, sum.a / samples} : sum;
}

}  // namespace repnet::lod
