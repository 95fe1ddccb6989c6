#include "surface.hpp"

#include <algorithm>
#include <tuple>

namespace repnet::lod {
namespace {

struct Vertex {
  std::uint64_t place = 0;
  std::uint32_t primitive = 0;
  std::uint32_t index = 0;
};

/// What tells apart two wedges at one point.
auto wedge_key(const Mesh& mesh, const Vertex& vertex) {
  const Primitive& primitive = mesh.primitives[vertex.primitive];
  const glm::vec2 uv = primitive.uvs.empty() ? glm::vec2{0} : primitive.uvs[vertex.index];
  const glm::vec4 tint = primitive.colours.empty() ? glm::vec4{0} : primitive.colours[vertex.index];
  const glm::vec2 second =
      primitive.second_uvs.empty() ? glm::vec2{0} : primitive.second_uvs[vertex.index];
  const glm::vec3 normal =
      keeps_normals(primitive, mesh) ? primitive.normals[vertex.index] : glm::vec3{0};
  return std::tuple{primitive.part, primitive.shown_by, vertex.primitive,
                    std::array{uv.x, uv.y, tint.r, tint.g, tint.b, tint.a, second.x, second.y,
                               normal.x, normal.y, normal.z}};
}

std::vector<Vertex> sorted_vertices(const Mesh& mesh, const Frame& frame) {
  std::vector<Vertex> vertices;
  for (std::uint32_t p = 0; p < mesh.primitives.size(); ++p) {
    const std::vector<glm::vec3>& positions = mesh.primitives[p].positions;
    for (std::uint32_t i = 0; i < positions.size(); ++i) {
      vertices.push_back({morton_code(frame.to_unit(positions[i])), p, i});
    }
  }
  std::ranges::stable_sort(vertices, [&](const Vertex& a, const Vertex& b) {
    return a.place != b.place ? a.place < b.place : wedge_key(mesh, a) < wedge_key(mesh, b);
  });
  return vertices;
}

}  // namespace

bool keeps_normals(const Primitive& primitive, const Mesh& mesh) {
  return !primitive.normals.empty() && mesh.materials[primitive.material].has_normal_map();
}

std::vector<Triangle> Shape::triangles() const {
  std::vector<Triangle> all;
  all.reserve(faces.size());
  for (const Face& face : faces) all.push_back(triangle(face));
  return all;
}

Surface::Surface(const Mesh& source) : mesh{&source}, frame{Frame::around(source)} {
  std::vector<std::vector<std::uint32_t>> vertex_wedges;
  vertex_wedges.reserve(source.primitives.size());
  for (const Primitive& from : source.primitives) vertex_wedges.emplace_back(from.positions.size());

  const Vertex* last = nullptr;
  for (const Vertex& vertex : sorted_vertices(source, frame)) {
    const Primitive& from = source.primitives[vertex.primitive];
    const bool new_point = last == nullptr || last->place != vertex.place ||
                           source.primitives[last->primitive].part != from.part ||
                           source.primitives[last->primitive].shown_by != from.shown_by;
    if (new_point) points.push_back(frame.to_unit(from.positions[vertex.index]));
    if (new_point || wedge_key(source, *last) != wedge_key(source, vertex)) {
      wedge_points.push_back(static_cast<std::uint32_t>(points.size() - 1));
      wedge_vertices.push_back(vertex.index);
    }
    vertex_wedges[vertex.primitive][vertex.index] =
        static_cast<std::uint32_t>(wedge_points.size() - 1);
    last = &vertex;
  }

  faces.reserve(source.triangle_count());
  for (std::uint32_t p = 0; p < source.primitives.size(); ++p) {
    const Primitive& from = source.primitives[p];
    for (std::size_t i = 0; i < from.triangle_count(); ++i) {
      const Corners wedges = gather(vertex_wedges[p], corners_of(from, i));
      const Face face{gather(wedge_points, wedges), wedges, p,
                      source.materials[from.material].two_sided};
      if (area(triangle(face)) > 0) faces.push_back(face);
    }
  }
  std::ranges::stable_sort(faces, {}, [](const Face& face) { return face.points[0]; });
}

}  // namespace repnet::lod
