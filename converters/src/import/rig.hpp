#pragma once

#include <set>
#include <span>

#include "import/clip_sampler.hpp"
#include "import/feature_settings.hpp"

namespace repnet::convert {

struct Rig {
  std::set<const SourceClip*> clips;  ///< Those that the postures play.
  NodeMotions fallen;                 ///< Where each bone is when a fall has ended.
};

/// Makes a life form of the scene: gives the vehicle its bones and postures, binds every vertex to
/// those bones, and stands the model up, so that this is its rest. Without settings, clips are
/// known by their names. Nothing if no clip is a posture.
Result<std::optional<Rig>> rig_scene(Scene& scene, std::span<const PostureSetting> settings,
                                     Workspace& workspace, Vehicle& vehicle);

}  // namespace repnet::convert
