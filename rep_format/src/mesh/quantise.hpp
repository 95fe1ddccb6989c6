#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "repnet/mesh_codec.hpp"

namespace repnet {

/// The lattice that all of a mesh's positions are rounded to, so that shared edges stay shared.
struct Grid {
  glm::vec3 origin{0};
  float step = 1;

  /// The finest grid of at least `step_m` on which 16 bits span the mesh.
  [[nodiscard]] static Grid spanning(const Bounds& bounds, float step_m);
};

/// Each attribute as a blob holds it. One of 8 bits a component fills half of its field.
struct PackedVertex {
  std::array<std::uint16_t, 4> position{};
  std::array<std::uint8_t, 8> normal{};
  std::array<std::uint32_t, 2> uv{};
  std::array<std::uint8_t, 8> colour{};
  std::array<std::uint32_t, 2> second_uv{};
  std::array<std::uint8_t, 8> bones{};
  std::array<std::uint8_t, 8> weights{};
};

struct PackedPrimitive {
  std::vector<PackedVertex> vertices;
  std::vector<std::uint32_t> indices;
};

/// The bytes that an attribute of four components takes at this precision.
[[nodiscard]] constexpr std::size_t stride_for(int bits) noexcept {
  return bits > 8 ? 8 : 4;
}

/// Rounds the vertices, merges those that became equal, and orders triangles and vertices for the
/// GPU's caches, which is also the order that compresses best. Each set of UVs is kept finer
/// by its magnification.
[[nodiscard]] PackedPrimitive quantise(const Primitive& primitive, const Grid& grid,
                                       const Quantisation& quantisation,
                                       glm::vec2 uv_magnification);

}  // namespace repnet
