#pragma once

#include <map>
#include <memory>
#include <optional>
#include <osg/Geode>
#include <osg/Texture2D>
#include <osg/observer_ptr>
#include <tuple>

#include "repnet/model.hpp"

namespace repnet::scene {

/// What the nodes are to be drawn with.
enum class Shading : std::uint8_t {
  /// OpenGL's own lighting, which any OSG program can draw. Colours are sRGB.
  fixed_function,
  /// The caller's shader. gl_Color and texture unit 0 give linear colour, and each material sets
  /// the uniforms `vec3 emissive`, `float metallic`, `float roughness`, `bool textured` and
  /// `float alpha_cutoff`, which is 0 for a material whose alpha means nothing. One that is
  /// unlit has the define `UNLIT`. One with a clear coat or a sheen has `LAYERED`, and the uniforms
  /// `float clearcoat`, `float clearcoat_roughness`, `vec3 sheen_colour` and `float
  /// sheen_roughness`. A skin has `SKINNED`, with its bones in texture coordinates 2 and their
  /// weights in 3.
  linear,
};

/// With either shading, a map is on this texture unit plus its kind, where the fixed pipeline
/// leaves it alone. For a kind such as "normal", its state set has the define `HAS_normal` and the
/// uniforms `sampler2D normal_map`, `vec3 normal_factor`, `int normal_uv_set` and `mat3
/// normal_transform`.
inline constexpr unsigned first_map_unit = 7;

/// One model's triangles, by the part that carries them; the hull has no index. They are at rest,
/// in OSG's axes. Nothing changes them, so any number of vehicles may share them.
using Shape = std::map<std::optional<PartIndex>, osg::ref_ptr<osg::Geode>>;

/// Makes shapes that share one texture for each image. It needs no graphics context, so it may
/// work on any one thread.
class ShapeBuilder {
 public:
  explicit ShapeBuilder(Shading shading) : shading_{shading} {}

  /// A geode has a drawable for each of its part's primitives that has triangles, in their order.
  /// @pre Each material's texture slot is one of the model's, as check_fit() ensures.
  [[nodiscard]] Shape build(const Model& model);

 private:
  using TextureKey = std::tuple<const Image*, Material::Wrap, Material::Wrap, bool>;
  struct KnownTexture {
    std::weak_ptr<const Image> source;  ///< Once it expires, the key's address may be another's.
    osg::observer_ptr<osg::Texture2D> texture;
  };

  osg::ref_ptr<osg::Texture2D> texture_for(const std::shared_ptr<const Image>& source,
                                           Material::Wrap wrap_u, Material::Wrap wrap_v,
                                           bool is_srgb);
  osg::ref_ptr<osg::StateSet> state_for(const Material& material, const Model& model,
                                        bool vertex_colours);

  Shading shading_;
  std::map<TextureKey, KnownTexture> textures_;
};

}  // namespace repnet::scene
