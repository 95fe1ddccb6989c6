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
  /// `float alpha_cutoff`, which is 0 for a material whose alpha means nothing.
  linear,
};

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
  using TextureKey = std::tuple<const Image*, Material::Wrap, Material::Wrap>;
  struct KnownTexture {
    std::weak_ptr<const Image> source;  ///< Once it expires, the key's address may be another's.
    osg::observer_ptr<osg::Texture2D> texture;
  };

  osg::ref_ptr<osg::Texture2D> texture_for(const Material& material, const Model& model);

  Shading shading_;
  std::map<TextureKey, KnownTexture> textures_;
};

}  // namespace repnet::scene
