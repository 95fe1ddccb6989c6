#pragma once

#include <span>
#include <vector>

#include "geometry.hpp"
#include "repnet/image.hpp"

namespace repnet::lod {

/// A mesh as a plain list of faces whose colour can be read at any point.
class PaintedMesh {
 public:
  /// @pre `mesh` and `images` outlive this.
  PaintedMesh(const Mesh& mesh, const Frame& frame, std::span<const Image* const> images);

  [[nodiscard]] const std::vector<Triangle>& triangles() const { return triangles_; }
  [[nodiscard]] const Primitive& primitive(std::uint32_t face) const {
    return *faces_[face].primitive;
  }
  [[nodiscard]] const Material& material(std::uint32_t face) const {
    return mesh_.materials[primitive(face).material];
  }
  [[nodiscard]] const Corners& corners(std::uint32_t face) const { return faces_[face].corners; }

  /// Linear colour, with any glow added, and opacity.
  [[nodiscard]] glm::vec4 colour(std::uint32_t face, const glm::vec3& weights) const;

  /// The mean over the face, in which clear places do not tint the rest.
  [[nodiscard]] glm::vec4 mean_colour(std::uint32_t face) const;

 private:
  struct Entry {
    const Primitive* primitive = nullptr;
    Corners corners{};
  };

  const Mesh& mesh_;
  std::span<const Image* const> images_;
  std::vector<Triangle> triangles_;
  std::vector<Entry> faces_;
};

}  // namespace repnet::lod
