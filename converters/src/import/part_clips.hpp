#pragma once

#include <set>
#include <span>

#include "import/clip_sampler.hpp"
#include "import/feature_settings.hpp"

namespace repnet::convert {

/// Gives each node that one of these clips moves a motion with that clip as its joint, so that it
/// becomes a part. A clip that is named for an appearance field needs no setting. Returns the clips
/// that it used.
Result<std::set<const SourceClip*>> add_part_clips(Scene& scene,
                                                   std::span<const ClipSetting> settings,
                                                   const EntityType& type, Workspace& workspace,
                                                   Vehicle& vehicle);

}  // namespace repnet::convert
