#pragma once

#include <osg/Geometry>
#include <osg/Group>
#include <span>

#include "imager.hpp"
#include "repnet/live_effects.hpp"
#include "stage.hpp"
#include "textures.hpp"
#include "view/local_frame.hpp"

namespace repnet::ig {

/// Draws effects as clouds of puffs that face the camera. Each frame is worked out afresh from the
/// effects and the time, so nothing is kept between frames.
class Puffs {
 public:
  /// The puffs are added to `root`, and cast no shadow.
  explicit Puffs(osg::Group& root);

  /// `imager` is used for an infrared shot.
  void show(std::span<const LiveEffect> effects, const LocalFrame& frame, const Shot& shot,
            const Imager& imager, Time now);

 private:
  osg::ref_ptr<osg::Group> batches_ = new osg::Group;
  std::shared_ptr<const Image> cloud_;
  TextureShelf textures_{osg::Texture::CLAMP_TO_EDGE};
};

}  // namespace repnet::ig
