#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <optional>
#include <vector>

#include <array>
#include <utility>
#include "repnet/bounds.hpp"
#include "repnet/index.hpp"
#include "repnet/material.hpp"

namespace repnet {

/// The bones that move one vertex of a skin, and their shares in 255ths, which add up to 255.
struct Influence {
  std::array<std::uint8_t, 4> bones{};
  std::array<std::uint8_t, 4> weights{};

  /// The four heaviest of these bones and weights. @pre One weight is positive.
  [[nodiscard]] static Influence heaviest(std::vector<std::pair<std::uint8_t, float>> shares);

  auto operator<=>(const Influence&) const = default;
};

/// Triangles that share a material and move together. Each attribute is either empty or as long
/// as `positions`.
struct Primitive {
  std::uint32_t material = 0;
  std::optional<PartIndex> part;  ///< The hull if absent.
  std::optional<ZoneIndex> zone;
  std::vector<glm::vec3> positions;    ///< Metres, in model axes, at rest: not relative to a pivot.
  std::vector<glm::vec3> normals;      ///< Unit length.
  std::vector<glm::vec2> uvs;          ///< (0, 0) is the image's top left.
  std::vector<glm::vec4> colours;      ///< Linear.
  std::vector<std::uint32_t> indices;  ///< Three a triangle, anticlockwise from the front.
  std::vector<glm::vec2> second_uvs;   ///< For the maps whose `uv_set` is 1.
  std::vector<Influence> influences;   ///< For a skin.
  /// The switch that can hide it. A Drawable has only the primitives that are to be drawn.
  std::optional<SwitchIndex> shown_by;

  [[nodiscard]] std::size_t triangle_count() const noexcept { return indices.size() / 3; }
  bool operator==(const Primitive&) const = default;
};

/// A whole vehicle, in one state and at one level of detail.
struct Mesh {
  std::vector<Material> materials;
  std::vector<Primitive> primitives;
  /// For primitives without normals: faces that meet at a sharper angle keep a hard edge.
  float crease_angle_deg = 45;

  [[nodiscard]] std::size_t triangle_count() const noexcept;
  [[nodiscard]] Bounds bounds() const noexcept;
  bool operator==(const Mesh&) const = default;
};

}  // namespace repnet
