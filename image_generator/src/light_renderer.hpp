#pragma once

#include <osg/Group>
#include <span>
#include <vector>

#include "render_scene.hpp"
#include "repnet/entity.hpp"
#include "texture_cache.hpp"

namespace repnet::ig {

/// Draws lights as points that are never smaller than a pixel, and has the nearest beams light the
/// scene.
class LightRenderer {
 public:
  explicit LightRenderer(osg::Group& root);

  /// @param placement Takes the vehicle's OSG axes to the scene's.
  void add(std::span<const LitLight> lights, const osg::Matrixd& placement);

  /// Shows what has been added since the last call. `pixels` is the picture's height.
  void show(const CameraPose& shot, double pixels);

 private:
  struct Lamp {
    const Light* light;
    osg::Vec3d position;
    osg::Vec3d direction;
  };

  [[nodiscard]] osg::ref_ptr<osg::Geometry> make_points(const CameraPose& shot,
                                                        double pixels) const;
  void aim_beams(const CameraPose& shot);

  osg::ref_ptr<osg::StateSet> scene_;
  osg::ref_ptr<osg::Group> points_ = new osg::Group;
  std::shared_ptr<const Image> halo_;
  TextureCache textures_{osg::Texture::CLAMP_TO_EDGE};
  std::vector<Lamp> lamps_;
};

}  // namespace repnet::ig
