#include "scene/osg_state.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <osg/CullFace>
#include <osg/FrontFace>
#include <osg/Material>
#include <osg/PolygonOffset>
#include <osg/Program>
#include <osg/ShadeModel>
#include <osg/TexEnv>
#include <osg/TexEnvCombine>
#include <osg/TexMat>
#include <osg/Texture>
#include <osg/ValueObject>
#include <utility>

#include "repnet/text.hpp"
#include "scene/scene.hpp"
#include "source/names.hpp"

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

Material::Wrap to_wrap(osg::Texture::WrapMode mode) {
  if (mode == osg::Texture::REPEAT) return Material::Wrap::repeat;
  return mode == osg::Texture::MIRROR ? Material::Wrap::mirror : Material::Wrap::clamp;
}

/// By the last word that says one: "normalMap", "hull_nrm".
std::optional<SourceMap::Role> role_in_name(std::string_view name) {
  using enum SourceMap::Role;
  constexpr std::array<std::pair<std::string_view, SourceMap::Role>, 9> roles{{
      {"diffuse albedo colour color base basecolor", colour},
      {"normal normals normalmap nrm nml norm bump bumpmap", bump},
      {"ao occlusion", occlusion},
      {"emissive emission glow", emissive},
      {"metallic metalness", metallic},
      {"roughness rough", roughness},
      {"gloss glossiness", glossiness},
      {"specular spec", specular},
      {"opacity", opacity},
  }};
  std::optional<SourceMap::Role> found;
  for (const std::string& word : words_of(name)) {
    for (const auto& [words, role] : roles) {
      if (among(word, words)) found = role;
    }
  }
  return found;
}

/// OpenGL gives a texture no role. A shader's name for it, or the way that it is combined, does.
std::optional<SourceMap::Role> stated_role(const osg::StateSet& state, unsigned unit,
                                           const osg::Texture& texture) {
  for (const auto& [name, entry] : state.getUniformList()) {
    const osg::Uniform& uniform = *entry.first;
    const bool may_be_sampler = uniform.getType() == osg::Uniform::SAMPLER_2D ||
                                (uniform.getType() == osg::Uniform::INT &&
                                 any_among(words_of(name), "map tex texture sampler"));
    if (int value = -1; may_be_sampler && uniform.get(value) && value == static_cast<int>(unit)) {
      if (const auto role = role_in_name(name)) return role;
    }
  }
  const auto* combine = attribute<osg::TexEnvCombine>(state, unit, Attribute::TEXENV);
  if (combine != nullptr && (combine->getCombine_RGB() == osg::TexEnvCombine::DOT3_RGB ||
                             combine->getCombine_RGB() == osg::TexEnvCombine::DOT3_RGBA)) {
    return SourceMap::Role::normal;
  }
  constexpr short open_flight_bump = 1;
  short effect = 0;
  if (unit > 0 && texture.getUserValue("<UA::TexEffect>", effect) && effect == open_flight_bump) {
    return SourceMap::Role::bump;
  }
  return std::nullopt;
}

void read_textures(const osg::StateSet& state, const TextureIndexer& index_of,
                   OsgShading& shading) {
  using Role = SourceMap::Role;
  bool has_colour = false;
  for (unsigned unit = 0; unit < state.getNumTextureAttributeLists(); ++unit) {
    const auto* texture = attribute<osg::Texture>(state, unit, Attribute::TEXTURE);
    if (texture == nullptr || texture->getImage(0) == nullptr) continue;
    if (!is_on(state.getTextureMode(unit, texture->getTextureTarget()), true)) continue;
    const osg::Image& image = *texture->getImage(0);
    SourceMap& map = shading.maps.emplace_back(
        SourceMap{.texture = index_of(image),
                  .channel = unit,
                  .wrap_u = to_wrap(texture->getWrap(osg::Texture::WRAP_S)),
                  .wrap_v = to_wrap(texture->getWrap(osg::Texture::WRAP_T))});
    if (texture->getTextureTarget() != GL_TEXTURE_2D) continue;
    const std::string& path = image.getFileName();
    const Role unstated =
        has_colour ? role_in_name(path.substr(path.find_last_of("/\\") + 1)).value_or(Role::other)
                   : Role::colour;
    map.role = stated_role(state, unit, *texture).value_or(unstated);
    if (const auto* moved = attribute<osg::TexMat>(state, unit, Attribute::TEXMAT)) {
      const osg::Matrix& m = moved->getMatrix();
      map.transform = glm::dmat3{m(0, 0), m(0, 1), 0, m(1, 0), m(1, 1), 0, m(3, 0), m(3, 1), 1};
    }
    if (map.role != Role::colour || std::exchange(has_colour, true)) continue;
    const auto* mix = attribute<osg::TexEnv>(state, unit, Attribute::TEXENV);
    if (mix && (mix->getMode() == osg::TexEnv::REPLACE || mix->getMode() == osg::TexEnv::DECAL)) {
      shading.vertex_colours = false;
      glm::vec4& colour = shading.surface.material.colour;
      colour = {1, 1, 1, colour.a};
    }
  }
}

/// OpenFlight's subfaces come with an offset of -1 for each level.
unsigned offset_layer(const osg::StateSet& state) {
  if (!is_on(state.getMode(GL_POLYGON_OFFSET_FILL), false)) return 0;
  const auto* offset = attribute<osg::PolygonOffset>(state, Attribute::POLYGONOFFSET);
  if (offset == nullptr || offset->getUnits() != -1 || !(offset->getFactor() < -1)) return 1;
  return static_cast<unsigned>(std::min(-offset->getFactor(), 8.0F));
}

}  // namespace

OsgShading read_osg_state(const osg::StateSet& state, const TextureIndexer& index_of) {
  OsgShading shading;
  Surface& surface = shading.surface;
  Material& material = surface.material;
  material.unlit = !is_on(state.getMode(GL_LIGHTING), true);
  const auto* lit = attribute<osg::Material>(state, Attribute::MATERIAL);
  if (lit != nullptr && !material.unlit) {
    material.name = to_utf8(lit->getName());
    material.emissive = linear_colour(to_glm(lit->getEmission(osg::Material::FRONT)));
    material.colour = linear_colour(to_glm(lit->getDiffuse(osg::Material::FRONT)));
    shading.vertex_colours = lit->getColorMode() == osg::Material::DIFFUSE ||
                             lit->getColorMode() == osg::Material::AMBIENT_AND_DIFFUSE;
  }
  material.two_sided = !is_on(state.getMode(GL_CULL_FACE), false);
  surface.layer = offset_layer(state);
  surface.infer_alpha = is_on(state.getMode(GL_BLEND), false);
  if (is_on(state.getMode(GL_ALPHA_TEST), false)) material.alpha = Material::Alpha::mask;
  read_textures(state, index_of, shading);

  const auto* program = attribute<osg::Program>(state, Attribute::PROGRAM);
  if (program != nullptr && program->getNumShaders() > 0) shading.dropped.emplace_back("a shader");
  const auto* model = attribute<osg::ShadeModel>(state, Attribute::SHADEMODEL);
  shading.flat = model != nullptr && model->getMode() == osg::ShadeModel::FLAT;
  const auto* front = attribute<osg::FrontFace>(state, Attribute::FRONTFACE);
  const auto* cull = attribute<osg::CullFace>(state, Attribute::CULLFACE);
  shading.shows_clockwise = (front && front->getMode() == osg::FrontFace::CLOCKWISE) !=
                            (cull && cull->getMode() == osg::CullFace::FRONT);
  return shading;
}

}  // namespace repnet::convert
