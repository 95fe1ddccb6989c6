#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <optional>
#include <string>
#include <vector>

#include "repnet/bounds.hpp"
#include "repnet/index.hpp"

namespace repnet {

/// A surface, as in glTF: its colour is `colour` times the vertex colour times the texture.
struct Material {
  enum class Alpha : std::uint8_t { opaque, mask, blend };  ///< A mask cuts at one half.
  enum class Wrap : std::uint8_t { repeat, clamp, mirror };

  std::string name;
  glm::vec4 colour{1};  ///< Linear.
  glm::vec3 emissive{0};
  float metallic = 0;
  float roughness = 0.8F;
  std::optional<std::uint32_t> texture;  ///< A slot in the list of images beside the mesh.
  Wrap wrap_u = Wrap::repeat;
  Wrap wrap_v = Wrap::repeat;
  Alpha alpha = Alpha::opaque;
  bool two_sided = false;
  bool operator==(const Material&) const = default;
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
