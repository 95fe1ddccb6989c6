#pragma once

#include <osg/Geometry>
#include <osg/Group>
#include <span>

#include "imager.hpp"
#include "render_scene.hpp"
#include "repnet/live_effects.hpp"
#include "texture_cache.hpp"
#include "view/local_frame.hpp"

namespace repnet::ig {

/// Draws effects as clouds of particles that face the camera. Each frame is worked out afresh from
/// the effects and the time, so nothing is kept between frames.
class ParticleRenderer {
 public:
  /// The particles are added to `root`, and cast no shadow.
  explicit ParticleRenderer(osg::Group& root);

  /// `imager` is used for an infrared shot.
  void show(std::span<const LiveEffect> effects, const LocalFrame& frame, const CameraPose& shot,
            const Imager& imager, Time now);

 private:
  osg::ref_ptr<osg::Group> batches_ = new osg::Group;
  std::shared_ptr<const Image> cloud_;
  TextureCache textures_{osg::Texture::CLAMP_TO_EDGE};
};

}  // namespace repnet::ig
