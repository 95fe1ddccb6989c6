#include "scene/osg_surfaces.hpp"

#include <algorithm>
#include <glm/matrix.hpp>
#include <osg/TriangleIndexFunctor>
#include <unordered_map>

#include "scene/polygon.hpp"
#include "scene/shading.hpp"

namespace repnet::convert {
namespace {

/// One element of an array of any type. What it lacks is (0, 0, 0, 1).
glm::vec4 element(const osg::Array& array, unsigned index) {
  glm::vec4 value{0, 0, 0, 1};
  const void* const data = array.getDataPointer(index);
  for (int c = 0; c < std::min(array.getDataSize(), 4); ++c) {
    const auto as = [&]<class T>(T full) {
      return static_cast<float>(static_cast<const T*>(data)[c]) / static_cast<float>(full);
    };
    const GLenum type = array.getDataType();
    if (type == GL_FLOAT) value[c] = as(1.0F);
    if (type == GL_DOUBLE) value[c] = as(1.0);
    if (type == GL_UNSIGNED_BYTE) value[c] = as(std::uint8_t{255});
    if (type == GL_BYTE) value[c] = as(std::int8_t{127});
    if (type == GL_SHORT)
      value[c] = as(static_cast<std::int16_t>(array.getNormalize() ? 32767 : 1));
  }
  return value;
}

/// The element that applies to a vertex of a primitive set, by the array's binding.
std::optional<glm::vec4> bound(const osg::Array* array, unsigned set, unsigned vertex) {
  if (array == nullptr || array->getBinding() == osg::Array::BIND_OFF) return std::nullopt;
  unsigned index = vertex;
  if (array->getBinding() == osg::Array::BIND_OVERALL) index = 0;
  if (array->getBinding() == osg::Array::BIND_PER_PRIMITIVE_SET) index = set;
  if (index >= array->getNumElements()) return std::nullopt;
  return element(*array, index);
}

struct CornerList {
  std::vector<std::uint32_t> corners;
  void operator()(unsigned a, unsigned b, unsigned c) { corners.insert(corners.end(), {a, b, c}); }
};

/// Three vertices for each triangle. OpenGL assumes that quadrilaterals and polygons are convex,
/// and modellers do not.
std::vector<std::uint32_t> triangle_corners(const osg::PrimitiveSet& primitives,
                                            std::span<const glm::vec3> positions) {
  if (primitives.getMode() != GL_QUADS && primitives.getMode() != GL_POLYGON) {
    osg::TriangleIndexFunctor<CornerList> triangles;
    primitives.accept(triangles);
    return std::move(triangles.corners);
  }
  const unsigned count = primitives.getNumIndices();
  std::vector<int> runs{static_cast<int>(count)};
  if (const auto* lengths = dynamic_cast<const osg::DrawArrayLengths*>(&primitives)) {
    runs.assign(lengths->begin(), lengths->end());
  }
  std::vector<std::uint32_t> corners;
  unsigned next = 0;
  for (const int run : runs) {
    std::vector<std::uint32_t> face;
    for (int i = 0; i < run && next < count; ++i) {
      face.push_back(primitives.index(next++));
      if (face.back() >= positions.size()) return {face.back(), 0, 0};  // The builder refuses it.
      if (primitives.getMode() == GL_QUADS ? face.size() < 4 : i + 1 < run) continue;
      append_face(positions, face, corners);
      face.clear();
    }
  }
  return corners;
}

/// Copies the vertices that are drawn.
struct OsgVertices {
  const osg::Geometry* source;
  bool with_colours;
  Primitive out;
  std::vector<UvChannel> channels;  ///< By texture unit.

  void add(unsigned set, unsigned vertex) {
    out.positions.emplace_back(element(*source->getVertexArray(), vertex));
    if (const auto normal = bound(source->getNormalArray(), set, vertex)) {
      out.normals.emplace_back(*normal);
    }
    if (const auto colour = bound(source->getColorArray(), set, vertex); colour && with_colours) {
      out.colours.push_back(linear_colour(*colour));
    }
    for (unsigned unit = 0; unit < channels.size(); ++unit) {
      const osg::Array* uvs = source->getTexCoordArray(unit);
      if (uvs != nullptr && vertex < uvs->getNumElements()) {
        channels[unit].emplace_back(element(*uvs, vertex));
      }
    }
  }

  void drop_partial_attributes() {
    if (out.normals.size() != out.positions.size()) out.normals.clear();
    if (out.colours.size() != out.positions.size()) out.colours.clear();
    for (UvChannel& uvs : channels) {
      if (uvs.size() != out.positions.size()) uvs.clear();
    }
  }
};

}  // namespace

Result<> add_osg_geometry(osg::Geometry& geometry, const osg::StateSet& state,
                          const TextureIndexer& index_of, SceneBuilder& builder) {
  if (geometry.containsDeprecatedData()) geometry.fixDeprecatedData();
  if (geometry.getVertexArray() == nullptr) return {};
  OsgShading shading = read_osg_state(state, index_of);
  Node& node = builder.node();
  node.dropped.insert(node.dropped.end(), shading.dropped.begin(), shading.dropped.end());
  std::vector<glm::vec3> positions;
  positions.reserve(geometry.getVertexArray()->getNumElements());
  for (unsigned i = 0; i < geometry.getVertexArray()->getNumElements(); ++i) {
    positions.emplace_back(element(*geometry.getVertexArray(), i));
  }
  const auto per_set = [](const osg::Array* array) {
    return array != nullptr && array->getBinding() == osg::Array::BIND_PER_PRIMITIVE_SET;
  };
  OsgVertices vertices{&geometry, shading.vertex_colours};
  if (!shading.maps.empty()) vertices.channels.resize(shading.maps.back().channel + 1);
  std::vector<std::uint32_t>& indices = vertices.out.indices;
  std::unordered_map<unsigned, std::uint32_t> placed;
  for (unsigned set = 0; set < geometry.getNumPrimitiveSets(); ++set) {
    const osg::PrimitiveSet& primitives = *geometry.getPrimitiveSet(set);
    if (primitives.getMode() <= GL_LINE_STRIP) {
      node.lines_and_points += std::max(1U, primitives.getNumPrimitives());
    }
    if (per_set(geometry.getNormalArray()) || per_set(geometry.getColorArray())) placed.clear();
    for (const unsigned vertex : triangle_corners(primitives, positions)) {
      if (vertex >= positions.size()) {
        return builder.add({.geometry = {.indices = {vertex}}});  // It refuses this.
      }
      const auto [entry, is_new] = placed.emplace(vertex, vertices.out.positions.size());
      if (is_new) vertices.add(set, vertex);
      indices.push_back(entry->second);
    }
  }
  vertices.drop_partial_attributes();
  // Under a mirror, showing the clockwise side only undoes the mirroring.
  if (shading.shows_clockwise && glm::determinant(node.to_file) > 0) std::ranges::reverse(indices);

  Surface surface = std::move(shading.surface);
  surface.geometry = std::move(vertices.out);
  if (!surface.geometry.colours.empty()) surface.material.colour = glm::vec4{1};
  attach_maps(shading.maps, vertices.channels, surface);
  if (shading.flat) make_faceted(surface.geometry);
  return builder.add(std::move(surface));
}

}  // namespace repnet::convert
