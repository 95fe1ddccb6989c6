#include "repnet/scene/shape.hpp"

#include <algorithm>
#include <glm/mat3x3.hpp>
#include <osg/AlphaFunc>
#include <osg/BlendFunc>
#include <osg/CullFace>
#include <osg/Depth>
#include <osg/Geometry>
#include <osg/LightModel>
#include <osg/Material>

#include "repnet/scene/axes.hpp"
#include "repnet/scene/colour.hpp"

namespace repnet::scene {
namespace {

constexpr GLint srgb8_alpha8 = 0x8C43;  // GL_SRGB8_ALPHA8, which OSG 3.6 does not name.

osg::Vec4f encode(const glm::vec4& linear, Shading shading) {
  if (shading == Shading::linear) return {linear.r, linear.g, linear.b, linear.a};
  return {to_srgb(linear.r), to_srgb(linear.g), to_srgb(linear.b), linear.a};
}

osg::Texture::WrapMode wrap_mode(Material::Wrap wrap) {
  if (wrap == Material::Wrap::clamp) return osg::Texture::CLAMP_TO_EDGE;
  return wrap == Material::Wrap::mirror ? osg::Texture::MIRROR : osg::Texture::REPEAT;
}

bool is_opaque(const Image& image) {
  for (std::size_t i = 3; i < image.rgba.size(); i += 4) {
    if (image.rgba[i] != 255) return false;
  }
  return true;
}

/// OSG keeps the bottom row first. Old programs blend whatever has an alpha channel, so an opaque
/// image gets none.
osg::ref_ptr<osg::Image> make_image(const Image& source) {
  const int channels = is_opaque(source) ? 3 : 4;
  osg::ref_ptr<osg::Image> image = new osg::Image;
  image->allocateImage(static_cast<int>(source.width), static_cast<int>(source.height), 1,
                       channels == 3 ? GL_RGB : GL_RGBA, GL_UNSIGNED_BYTE);
  const std::uint8_t* from = source.rgba.data();
  for (std::uint32_t row = source.height; row-- > 0;) {
    std::uint8_t* to = image->data(0, row);
    for (std::uint32_t x = 0; x < source.width; ++x, from += 4)
      to = std::copy_n(from, channels, to);
  }
  return image;
}

float alpha_cutoff(const Material& material) {
  if (material.alpha == Material::Alpha::opaque) return 0;
  return material.alpha == Material::Alpha::mask ? material.alpha_cutoff : 0.01F;
}

void add_fixed_lighting(osg::StateSet& state, const Material& material, bool vertex_colours) {
  constexpr auto both = osg::Material::FRONT_AND_BACK;
  const osg::Vec4f colour =
      encode(vertex_colours ? glm::vec4{1} : material.colour, Shading::fixed_function);
  const float gloss = (1 - material.roughness) * (1 - material.roughness);

  osg::ref_ptr<osg::Material> lit = new osg::Material;
  lit->setName(material.name);
  lit->setColorMode(vertex_colours ? osg::Material::AMBIENT_AND_DIFFUSE : osg::Material::OFF);
  lit->setAmbient(both, colour);
  lit->setDiffuse(both, colour);
  lit->setEmission(both, encode({material.emissive, 1}, Shading::fixed_function));
  lit->setSpecular(both, {gloss, gloss, gloss, 1});
  lit->setShininess(both, std::max(1.0F, 128 * gloss));
  state.setAttribute(lit);
  state.setMode(GL_LIGHTING, material.unlit ? osg::StateAttribute::OFF : osg::StateAttribute::ON);

  if (material.alpha == Material::Alpha::mask) {
    state.setAttributeAndModes(new osg::AlphaFunc{osg::AlphaFunc::GEQUAL, alpha_cutoff(material)});
  }
  if (material.two_sided) {
    osg::ref_ptr<osg::LightModel> both_sides = new osg::LightModel;
    both_sides->setTwoSided(true);
    state.setAttribute(both_sides);
  }
}

void add_uniforms(osg::StateSet& state, const Material& material, bool textured) {
  const glm::vec3 glow = material.emissive;
  state.addUniform(new osg::Uniform{"emissive", osg::Vec3f{glow.r, glow.g, glow.b}});
  state.addUniform(new osg::Uniform{"metallic", material.metallic});
  state.addUniform(new osg::Uniform{"roughness", material.roughness});
  state.addUniform(new osg::Uniform{"textured", textured});
  state.addUniform(new osg::Uniform{"alpha_cutoff", alpha_cutoff(material)});
  state.addUniform(new osg::Uniform{"emissive_strength", material.emissive_strength});
  if (material.unlit) state.setDefine("UNLIT");
  const bool has_coat =
      material.clearcoat > 0 || material.map(Material::Map::Kind::clearcoat) != nullptr;
  const glm::vec3 sheen = material.sheen_colour;
  if (!has_coat && sheen == glm::vec3{0}) return;
  state.setDefine("LAYERED");
  state.addUniform(new osg::Uniform{"clearcoat", material.clearcoat});
  state.addUniform(new osg::Uniform{"clearcoat_roughness", material.clearcoat_roughness});
  state.addUniform(new osg::Uniform{"sheen_colour", osg::Vec3f{sheen.r, sheen.g, sheen.b}});
  state.addUniform(new osg::Uniform{"sheen_roughness", material.sheen_roughness});
}

void add_map(osg::StateSet& state, const Material::Map& map, osg::Texture2D* texture) {
  const std::string kind{to_string(map.kind)};
  const auto unit = static_cast<unsigned>(first_map_unit + at(map.kind));
  state.setTextureAttribute(unit, texture);
  state.setDefine("HAS_" + kind);
  const auto add = [&](const char* ending, const auto& value) {
    state.addUniform(new osg::Uniform{(kind + ending).c_str(), value});
  };
  add("_map", static_cast<int>(unit));
  add("_factor", osg::Vec3f{map.factor.x, map.factor.y, map.factor.z});
  add("_uv_set", static_cast<int>(map.uv_set));
  // OSG's t is 1 - v, both going in and coming out.
  const glm::mat3 flip{1, 0, 0, 0, -1, 0, 0, 1, 1};
  const glm::mat3 m = flip * glm::mat3{map.transform} * flip;
  add("_transform", osg::Matrix3{m[0].x, m[0].y, 0, m[1].x, m[1].y, 0, m[2].x, m[2].y, 1});
}

osg::ref_ptr<osg::StateSet> make_state(const Material& material, osg::Texture2D* texture,
                                       bool vertex_colours, Shading shading) {
  osg::ref_ptr<osg::StateSet> state = new osg::StateSet;
  state->setName(material.name);
  if (texture != nullptr) state->setTextureAttributeAndModes(0, texture);
  if (material.two_sided) {
    state->setMode(GL_CULL_FACE, osg::StateAttribute::OFF);
  } else {
    state->setAttributeAndModes(new osg::CullFace{osg::CullFace::BACK});
  }
  if (material.alpha == Material::Alpha::blend) {
    state->setAttributeAndModes(new osg::BlendFunc{GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA});
    state->setRenderingHint(osg::StateSet::TRANSPARENT_BIN);
    // Glass must not hide glass. A skin that is see-through only in places must hide its far side.
    if (material.colour.a < 1) state->setAttribute(new osg::Depth{osg::Depth::LESS, 0, 1, false});
  }
  if (shading == Shading::linear) {
    add_uniforms(*state, material, texture != nullptr);
  } else {
    add_fixed_lighting(*state, material, vertex_colours);
  }
  return state;
}

template <class Array, class Values, class Convert>
osg::ref_ptr<Array> make_array(const Values& values, Convert convert) {
  osg::ref_ptr<Array> array = new Array{osg::Array::BIND_PER_VERTEX};
  array->reserve(values.size());
  for (const auto& value : values) array->push_back(convert(value));
  return array;
}

osg::ref_ptr<osg::Vec4Array> make_colours(const Primitive& primitive, const Material& material,
                                          Shading shading) {
  if (!primitive.colours.empty()) {
    return make_array<osg::Vec4Array>(primitive.colours, [&](const glm::vec4& colour) {
      return encode(colour * material.colour, shading);
    });
  }
  osg::ref_ptr<osg::Vec4Array> overall = new osg::Vec4Array{osg::Array::BIND_OVERALL};
  // With fixed-function lighting the osg::Material has the colour, and OpenFlight multiplies the
  // two.
  const bool is_in_material = shading == Shading::fixed_function && !material.unlit;
  overall->push_back(encode(is_in_material ? glm::vec4{1} : material.colour, shading));
  return overall;
}

void add_influences(const Primitive& primitive, osg::Geometry& geometry) {
  const auto four = [](const std::array<std::uint8_t, 4>& numbers, float unit) {
    return osg::Vec4f(numbers[0], numbers[1], numbers[2], numbers[3]) * unit;
  };
  geometry.setTexCoordArray(
      2, make_array<osg::Vec4Array>(primitive.influences,
                                    [&](const Influence& one) { return four(one.bones, 1); }));
  geometry.setTexCoordArray(
      3, make_array<osg::Vec4Array>(primitive.influences, [&](const Influence& one) {
        return four(one.weights, 1.0F / 255);
      }));
}

osg::ref_ptr<osg::Geometry> make_geometry(const Primitive& primitive, const Material& material,
                                          Shading shading) {
  const auto turn = [](const glm::vec3& v) { return to_osg(v); };
  const auto flip = [](const glm::vec2& uv) { return osg::Vec2f{uv.x, 1 - uv.y}; };

  osg::ref_ptr<osg::Geometry> geometry = new osg::Geometry;
  geometry->setUseDisplayList(false);
  geometry->setUseVertexBufferObjects(true);
  geometry->setVertexArray(make_array<osg::Vec3Array>(primitive.positions, turn));
  geometry->setColorArray(make_colours(primitive, material, shading));
  if (!primitive.normals.empty()) {
    geometry->setNormalArray(make_array<osg::Vec3Array>(primitive.normals, turn));
  }
  if (!primitive.uvs.empty()) {
    geometry->setTexCoordArray(0, make_array<osg::Vec2Array>(primitive.uvs, flip));
  }
  if (!primitive.second_uvs.empty()) {
    geometry->setTexCoordArray(1, make_array<osg::Vec2Array>(primitive.second_uvs, flip));
  }
  if (shading == Shading::linear && !primitive.influences.empty())
    add_influences(primitive, *geometry);
  geometry->addPrimitiveSet(
      new osg::DrawElementsUInt{GL_TRIANGLES, primitive.indices.begin(), primitive.indices.end()});
  return geometry;
}

}  // namespace

Shape ShapeBuilder::build(const Model& model) {
  std::erase_if(textures_, [](const auto& entry) { return entry.second.source.expired(); });

  Shape shape;
  std::map<std::tuple<std::uint32_t, bool, bool>, osg::ref_ptr<osg::StateSet>> states;
  // A posture can take any piece of a skin as far as the whole is tall.
  const glm::vec3 reach{model.mesh->primitives.empty() ||
                                model.mesh->primitives.front().influences.empty()
                            ? 0
                            : 1.5F * glm::length(model.mesh->bounds().size())};
  for (const Primitive& primitive : model.mesh->primitives) {
    if (primitive.indices.empty()) continue;
    const Material& material = model.mesh->materials[primitive.material];
    const bool vertex_colours = !primitive.colours.empty();
    const bool is_skin = shading_ == Shading::linear && !primitive.influences.empty();
    osg::ref_ptr<osg::StateSet>& state = states[{primitive.material, vertex_colours, is_skin}];
    if (!state) state = state_for(material, model, vertex_colours);

    const osg::ref_ptr<osg::Geometry> geometry = make_geometry(primitive, material, shading_);
    geometry->setStateSet(state);
    if (is_skin) {
      state->setDefine("SKINNED");
      geometry->setInitialBound({-reach.x, -reach.y, -reach.z, reach.x, reach.y, reach.z});
    }
    osg::ref_ptr<osg::Geode>& geode = shape[primitive.part];
    if (!geode) geode = new osg::Geode;
    geode->addDrawable(geometry);
  }
  // OSG works bounds out on first use, which would otherwise be in the middle of a frame.
  for (const auto& [part, geode] : shape) geode->getBound();
  return shape;
}

osg::ref_ptr<osg::StateSet> ShapeBuilder::state_for(const Material& material, const Model& model,
                                                    bool vertex_colours) {
  osg::ref_ptr<osg::Texture2D> colour;
  if (material.texture)
    colour = texture_for(model.textures[*material.texture], material.wrap_u, material.wrap_v, true);
  osg::ref_ptr<osg::StateSet> state = make_state(material, colour, vertex_colours, shading_);
  if (model.maps.empty()) return state;
  for (const Material::Map& map : material.maps) {
    add_map(*state, map,
            texture_for(model.maps[map.slot], map.wrap_u, map.wrap_v, is_colour(map.kind)));
  }
  return state;
}

osg::ref_ptr<osg::Texture2D> ShapeBuilder::texture_for(const std::shared_ptr<const Image>& source,
                                                       Material::Wrap wrap_u, Material::Wrap wrap_v,
                                                       bool is_srgb) {
  KnownTexture& known = textures_[{source.get(), wrap_u, wrap_v, is_srgb}];
  osg::ref_ptr<osg::Texture2D> texture;
  if (known.texture.lock(texture)) return texture;

  texture = new osg::Texture2D{make_image(*source)};
  texture->setWrap(osg::Texture::WRAP_S, wrap_mode(wrap_u));
  texture->setWrap(osg::Texture::WRAP_T, wrap_mode(wrap_v));
  texture->setResizeNonPowerOfTwoHint(false);
  if (shading_ == Shading::linear && is_srgb) texture->setInternalFormat(srgb8_alpha8);
  known = {source, texture};
  return texture;
}

}  // namespace repnet::scene
