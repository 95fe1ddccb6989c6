#pragma once

#include <vector>

#include "geometry.hpp"

namespace repnet::lod {

/// A point is a place on one rigid part. A wedge is a point as one primitive sees it, with its UV
/// and colour, so a seam is an edge whose faces share points but not wedges.
struct Face {
  Corners points{};
  Corners wedges{};
  std::uint32_t primitive = 0;
  bool two_sided = false;
};

/// Triangles over shared points, in the unit frame.
struct Shape {
  std::vector<glm::vec3> points;
  std::vector<Face> faces;

  [[nodiscard]] Triangle triangle(const Face& face) const { return gather(points, face.points); }
  [[nodiscard]] std::vector<Triangle> triangles() const;
};

/// A mesh welded across its materials and seams, but never across moving parts. Neighbours in
/// space are neighbours in memory, which keeps the time for each triangle flat as meshes grow.
struct Surface : Shape {
  /// @pre `source` is clean, and outlives this.
  explicit Surface(const Mesh& source);

  [[nodiscard]] const Primitive& primitive(const Face& face) const {
    return mesh->primitives[face.primitive];
  }
  [[nodiscard]] const Material& material(const Face& face) const {
    return mesh->materials[primitive(face).material];
  }

  const Mesh* mesh;
  Frame frame;
  std::vector<std::uint32_t> wedge_points;
  std::vector<std::uint32_t> wedge_vertices;  ///< Each wedge's place in its primitive's arrays.
};

/// Which corner of the face is at `point`, or 3.
[[nodiscard]] inline std::size_t corner_at(const Face& face, std::uint32_t point) {
  if (face.points[0] == point) return 0;
  if (face.points[1] == point) return 1;
  return face.points[2] == point ? 2 : 3;
}

/// Whether simplified levels take their normals from this primitive, and do not rebuild them.
[[nodiscard]] bool keeps_normals(const Primitive& primitive, const Mesh& mesh);

}  // namespace repnet::lod
