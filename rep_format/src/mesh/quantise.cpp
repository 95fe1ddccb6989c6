#include "mesh/quantise.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <cmath>
#include <cstring>

namespace repnet {
namespace {

constexpr double last_cell = 65535;

std::array<std::uint16_t, 4> pack_position(const glm::vec3& position, const Grid& grid) {
  std::array<std::uint16_t, 4> cells{};
  for (int axis = 0; axis < 3; ++axis) {
    const double cell = std::round((double{position[axis]} - grid.origin[axis]) / grid.step);
    cells[axis] = static_cast<std::uint16_t>(std::clamp(cell, 0.0, last_cell));
  }
  return cells;
}

std::array<std::uint8_t, 8> pack_normal(const glm::vec3& normal, int bits) {
  const std::array padded{normal.x, normal.y, normal.z, 0.0F};
  alignas(std::int16_t) std::array<std::uint8_t, 8> packed{};
  meshopt_encodeFilterOct(packed.data(), 1, stride_for(bits), std::clamp(bits, 2, 16),
                          padded.data());
  return packed;
}

/// The extension's exponential filter: a 24-bit mantissa under an 8-bit exponent. While the
/// exponent stays put it costs nothing, and it rises only for a coordinate that needs the range.
std::uint32_t pack_coordinate(float value, float step) {
  constexpr int mantissa_bits = 22;  // Leaves room for the sign, and for rounding up.
  const int finest = std::ilogb(std::clamp(step, 0x1p-24F, 1.0F));
  const int needed = std::ilogb(std::max(std::abs(value), 0x1p-24F)) + 1 - mantissa_bits;
  const int exponent = std::max(finest, needed);
  const auto mantissa = static_cast<std::uint32_t>(std::lround(std::ldexp(value, -exponent)));
  return (mantissa & 0xFFFFFFU) | static_cast<std::uint32_t>(exponent) << 24U;
}

std::array<std::uint8_t, 8> pack_colour(glm::vec4 colour, int bits) {
  colour = glm::clamp(colour, 0.0F, 1.0F);
  if (bits < 8) {
    // So few levels are spaced by brightness as the eye sees it, or dark paint would turn black.
    const auto top = static_cast<float>((1 << std::max(bits, 1)) - 1);
    for (int i = 0; i < 3; ++i) {
      const float root = std::round(std::sqrt(colour[i]) * top) / top;
      colour[i] = root * root;
    }
  }
  const std::size_t width = stride_for(bits) / 4;
  std::array<std::uint8_t, 8> packed{};
  for (int i = 0; i < 4; ++i) {
    const long level = std::lround(colour[i] * (width == 1 ? 255.0F : 65535.0F));
    std::memcpy(&packed[i * width], &level, width);
  }
  return packed;
}

PackedVertex pack_vertex(const Primitive& from, std::size_t i, const Grid& grid,
                         const Quantisation& quantisation, glm::vec2 uv_steps) {
  PackedVertex vertex{.position = pack_position(from.positions[i], grid)};
  if (!from.normals.empty()) vertex.normal = pack_normal(from.normals[i], quantisation.normal_bits);
  if (!from.colours.empty()) vertex.colour = pack_colour(from.colours[i], quantisation.colour_bits);
  const auto pack_uv = [](const glm::vec2& uv, float step) {
    return std::array{pack_coordinate(uv.x, step), pack_coordinate(uv.y, step)};
  };
  if (!from.uvs.empty()) vertex.uv = pack_uv(from.uvs[i], uv_steps[0]);
  if (!from.second_uvs.empty()) vertex.second_uv = pack_uv(from.second_uvs[i], uv_steps[1]);
  if (!from.influences.empty()) {
    std::ranges::copy(from.influences[i].bones, vertex.bones.begin());
    std::ranges::copy(from.influences[i].weights, vertex.weights.begin());
  }
  return vertex;
}

}  // namespace

Grid Grid::spanning(const Bounds& bounds, float step_m) {
  if (bounds.empty()) return {};
  const glm::dvec3 size = glm::dvec3{bounds.max} - glm::dvec3{bounds.min};
  const double needed = std::max({size.x, size.y, size.z}) / (last_cell - 2);
  const double step = std::max({double{step_m}, needed, 1e-9});
  // Through the model's origin, so that a symmetrical vehicle stays so and its states line up.
  return {.origin = glm::floor(glm::dvec3{bounds.min} / step) * step,
          .step = static_cast<float>(step)};
}

PackedPrimitive quantise(const Primitive& primitive, const Grid& grid,
                         const Quantisation& quantisation, glm::vec2 uv_magnification) {
  PackedPrimitive packed{.indices = primitive.indices};
  auto& [vertices, indices] = packed;
  vertices.reserve(primitive.positions.size());
  for (std::size_t i = 0; i < primitive.positions.size(); ++i) {
    vertices.push_back(
        pack_vertex(primitive, i, grid, quantisation, quantisation.uv_step / uv_magnification));
  }

  constexpr std::size_t size = sizeof(PackedVertex);
  std::vector<std::uint32_t> remap(vertices.size());
  const std::size_t distinct = meshopt_generateVertexRemap(
      remap.data(), indices.data(), indices.size(), vertices.data(), vertices.size(), size);
  meshopt_remapIndexBuffer(indices.data(), indices.data(), indices.size(), remap.data());
  meshopt_remapVertexBuffer(vertices.data(), vertices.data(), vertices.size(), size, remap.data());
  vertices.resize(distinct);

  meshopt_optimizeVertexCacheStrip(indices.data(), indices.data(), indices.size(), distinct);
  meshopt_optimizeVertexFetch(vertices.data(), indices.data(), indices.size(), vertices.data(),
                              distinct, size);
  return packed;
}

}  // namespace repnet
