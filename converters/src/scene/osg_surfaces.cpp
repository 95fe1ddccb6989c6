#include "scene/osg_surfaces.hpp"

#include <algorithm>
#include <glm/matrix.hpp>
#include <osg/CullFace>
#include <osg/FrontFace>
#include <osg/Material>
#include <osg/TexEnv>
#include <osg/TexMat>
#include <osg/Texture>
#include <osg/TriangleIndexFunctor>
#include <unordered_map>

#include "repnet/text.hpp"
#include "repnet/try.hpp"

namespace repnet::convert {
namespace {

using Attribute = osg::StateAttribute;

template <class T>
const T* attribute(const osg::StateSet& state, Attribute::Type type) {
  return dynamic_cast<const T*>(state.getAttribute(type));
}

template <class T>
const T* attribute(const osg::StateSet& state, unsigned unit, Attribute::Type type) {
  return dynamic_cast<const T*>(state.getTextureAttribute(unit, type));
}

bool is_on(Attribute::GLModeValue value, bool by_default) {
  return (value & Attribute::INHERIT) != 0 ? by_default : (value & Attribute::ON) != 0;
}

glm::vec4 to_glm(const osg::Vec4& v) {
  return {v[0], v[1], v[2], v[3]};
}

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

Material::Wrap to_wrap(osg::Texture::WrapMode mode) {
  if (mode == osg::Texture::REPEAT) return Material::Wrap::repeat;
  return mode == osg::Texture::MIRROR ? Material::Wrap::mirror : Material::Wrap::clamp;
}

/// What the state says about how vertices become colours.
struct Shading {
  bool vertex_colours = true;
  std::optional<unsigned> texture_unit;
  osg::Matrix uv_transform;
};

void read_textures(const osg::StateSet& state, const TextureIndexer& index_of, Surface& surface,
                   Shading& shading) {
  for (unsigned unit = 0; unit < state.getNumTextureAttributeLists(); ++unit) {
    const auto* texture = attribute<osg::Texture>(state, unit, Attribute::TEXTURE);
    if (texture == nullptr || texture->getImage(0) == nullptr) continue;
    if (!is_on(state.getTextureMode(unit, texture->getTextureTarget()), true)) continue;
    const std::uint32_t index = index_of(*texture->getImage(0));
    if (shading.texture_unit || texture->getTextureTarget() != GL_TEXTURE_2D) {
      surface.other_maps.push_back(index);
      continue;
    }
    shading.texture_unit = unit;
    surface.material.texture = index;
    surface.material.wrap_u = to_wrap(texture->getWrap(osg::Texture::WRAP_S));
    surface.material.wrap_v = to_wrap(texture->getWrap(osg::Texture::WRAP_T));
    if (const auto* matrix = attribute<osg::TexMat>(state, unit, Attribute::TEXMAT)) {
      shading.uv_transform = matrix->getMatrix();
    }
    const auto* mix = attribute<osg::TexEnv>(state, unit, Attribute::TEXENV);
    if (mix && (mix->getMode() == osg::TexEnv::REPLACE || mix->getMode() == osg::TexEnv::DECAL)) {
      shading.vertex_colours = false;
      surface.material.colour = {1, 1, 1, surface.material.colour.a};
    }
  }
}

Shading read_state(const osg::StateSet& state, const TextureIndexer& index_of, Surface& surface) {
  Shading shading;
  Material& material = surface.material;
  const auto* lit = attribute<osg::Material>(state, Attribute::MATERIAL);
  if (lit != nullptr && is_on(state.getMode(GL_LIGHTING), true)) {
    material.name = to_utf8(lit->getName());
    material.emissive = linear_colour(to_glm(lit->getEmission(osg::Material::FRONT)));
    material.colour = linear_colour(to_glm(lit->getDiffuse(osg::Material::FRONT)));
    shading.vertex_colours = lit->getColorMode() == osg::Material::DIFFUSE ||
                             lit->getColorMode() == osg::Material::AMBIENT_AND_DIFFUSE;
  }
  material.two_sided = !is_on(state.getMode(GL_CULL_FACE), false);
  surface.layer = is_on(state.getMode(GL_POLYGON_OFFSET_FILL), false) ? 1 : 0;
  surface.infer_alpha = is_on(state.getMode(GL_BLEND), false);
  if (is_on(state.getMode(GL_ALPHA_TEST), false)) material.alpha = Material::Alpha::mask;
  read_textures(state, index_of, surface, shading);
  return shading;
}

/// Whether the state shows the clockwise side. Under a mirror that only undoes the mirroring.
bool shows_clockwise(const osg::StateSet& state, const glm::dmat4& to_file) {
  const auto* front = attribute<osg::FrontFace>(state, Attribute::FRONTFACE);
  const auto* cull = attribute<osg::CullFace>(state, Attribute::CULLFACE);
  return glm::determinant(to_file) > 0 &&
         (front && front->getMode() == osg::FrontFace::CLOCKWISE) !=
             (cull && cull->getMode() == osg::CullFace::FRONT);
}

struct CornerList {
  std::vector<unsigned> corners;
  void operator()(unsigned a, unsigned b, unsigned c) { corners.insert(corners.end(), {a, b, c}); }
};

void add_vertex(const osg::Geometry& source, const Shading& shading, unsigned set, unsigned vertex,
                Primitive& out) {
  out.positions.emplace_back(element(*source.getVertexArray(), vertex));
  if (const auto normal = bound(source.getNormalArray(), set, vertex)) {
    out.normals.emplace_back(*normal);
  }
  if (const auto colour = bound(source.getColorArray(), set, vertex);
      colour && shading.vertex_colours) {
    out.colours.push_back(linear_colour(*colour));
  }
  if (!shading.texture_unit) return;
  const osg::Array* uvs = source.getTexCoordArray(*shading.texture_unit);
  if (uvs != nullptr && vertex < uvs->getNumElements()) {
    const glm::vec4 uv = element(*uvs, vertex);
    const osg::Vec3 moved = osg::Vec3{uv.x, uv.y, 0} * shading.uv_transform;
    out.uvs.emplace_back(moved.x(), 1 - moved.y());
  }
}

}  // namespace

Result<> add_osg_geometry(osg::Geometry& geometry, const osg::StateSet& state,
                          const TextureIndexer& index_of, SceneBuilder& builder) {
  if (geometry.containsDeprecatedData()) geometry.fixDeprecatedData();
  if (geometry.getVertexArray() == nullptr) return {};
  Surface surface;
  const Shading shading = read_state(state, index_of, surface);
  const auto per_set = [](const osg::Array* array) {
    return array != nullptr && array->getBinding() == osg::Array::BIND_PER_PRIMITIVE_SET;
  };
  Primitive& out = surface.geometry;
  std::unordered_map<unsigned, std::uint32_t> placed;
  for (unsigned set = 0; set < geometry.getNumPrimitiveSets(); ++set) {
    const osg::PrimitiveSet& primitives = *geometry.getPrimitiveSet(set);
    if (primitives.getMode() <= GL_LINE_STRIP) {
      builder.node().lines_and_points += std::max(1U, primitives.getNumPrimitives());
    }
    if (per_set(geometry.getNormalArray()) || per_set(geometry.getColorArray())) placed.clear();
    osg::TriangleIndexFunctor<CornerList> triangles;
    primitives.accept(triangles);
    for (const unsigned vertex : triangles.corners) {
      if (vertex >= geometry.getVertexArray()->getNumElements()) {
        out.indices.push_back(std::numeric_limits<std::uint32_t>::max());  // add() refuses it.
        continue;
      }
      const auto [entry, is_new] = placed.emplace(vertex, out.positions.size());
      if (is_new) add_vertex(geometry, shading, set, vertex, out);
      out.indices.push_back(entry->second);
    }
  }
  if (out.normals.size() != out.positions.size()) out.normals.clear();
  if (out.uvs.size() != out.positions.size()) out.uvs.clear();
  if (out.colours.size() != out.positions.size()) out.colours.clear();
  if (!out.colours.empty()) surface.material.colour = glm::vec4{1};
  if (shows_clockwise(state, builder.node().to_file)) std::ranges::reverse(out.indices);
  return builder.add(std::move(surface));
}

}  // namespace repnet::convert
