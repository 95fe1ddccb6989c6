#pragma once

#include <span>
#include <vector>

#include "repnet/animation.hpp"
#include "repnet/convert/vehicle.hpp"
#include "scene/scene.hpp"

// What the clips of parts and those of postures share.
namespace repnet::convert {

/// For each of some nodes, what takes its vertices from rest to their place, in model axes.
using NodeMotions = std::vector<glm::mat4>;

/// The motions in each frame of a clip, at up to 30 frames a second. @pre The scene is placed.
[[nodiscard]] std::vector<NodeMotions> sample_clip(const Scene& scene, const SourceClip& clip,
                                                   std::span<const std::size_t> nodes);

/// The nodes that the clip moves on their parents, in the scene's order.
[[nodiscard]] std::vector<std::size_t> nodes_moved_by(const Scene& scene, const SourceClip& clip);

/// The key nearest to a motion. One that is not finite gives rest.
[[nodiscard]] Animation::Key key_for(const glm::mat4& motion, const glm::vec3& pivot);

/// Codes a clip, and returns its place among the vehicle's attachments.
BlobIndex attach_clip(std::vector<Animation::Track> tracks, std::vector<Animation::Key> keys,
                      float duration_s, Vehicle& vehicle);

/// The name without that of the armature, which Blender puts before a bar.
[[nodiscard]] std::string_view short_name(const SourceClip& clip);

/// The error lists the scene's clips.
Result<const SourceClip*> clip_named(const Scene& scene, const std::string& name,
                                     const std::string& where);

}  // namespace repnet::convert
