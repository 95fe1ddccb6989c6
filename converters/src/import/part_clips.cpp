#include "import/part_clips.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "import/field_switches.hpp"
#include "import/view.hpp"
#include "repnet/try.hpp"
#include "source/names.hpp"

namespace repnet::convert {
namespace {

float departure(const NodeMotions& frame) {
  float sum = 0;
  for (const glm::mat4& motion : frame) {
    for (int column = 0; column < 4; ++column)
      sum += glm::distance(motion[column], glm::mat4{1}[column]);
  }
  return sum;
}

/// Its phase is 1 while the condition holds. With no condition it goes round.
Joint joint_for(const ClipSetting& setting, float duration_s, const EntityType& type) {
  Joint joint = Joint::standard(Metric::position);
  joint.scale = 0;  // A reader that knows nothing of clips leaves the part at rest.
  const float seconds = setting.seconds.value_or(std::max(duration_s, 0.01F));
  if (setting.cycle_m) {
    joint.per_metre = 1 / *setting.cycle_m;
  } else if (setting.when.empty() && !setting.dis_class) {
    joint.idle_rate = 1 / seconds;
  } else {
    joint.limits = Range{0, 1};
    joint.rest = any_holds(setting.when, appearance::at_rest(type)) ||
                         setting.dis_class == part_class::landing_gear
                     ? 1
                     : 0;
    joint.travel_s = seconds;
    if (!setting.when.empty()) joint.goals = {{setting.when, 1}, {{Condition{}}, 0}};
  }
  return joint;
}

Result<> add_part_clip(Scene& scene, const SourceClip& clip, const ClipSetting& setting,
                       const EntityType& type, Vehicle& vehicle) {
  const View everything{scene, NodeSet(scene.nodes.size(), true)};
  std::vector<std::size_t> nodes = nodes_moved_by(scene, clip);
  std::erase_if(nodes, [&](std::size_t node) { return everything.bulk[node].triangles == 0; });
  const auto refuse = [&](std::string_view fault, std::string remedy) {
    return Error{.file = setting.where,
                 .cause = fmt::format("the clip '{}' {}", clip.name, fault),
                 .remedy = std::move(remedy)};
  };
  if (nodes.empty())
    return refuse("moves no rigid node",
                  "bind each vertex to one bone, or use it as a [[posture]]");
  if (nodes.size() > Animation::max_tracks) return refuse("moves over 256 nodes", "split it");
  if (std::ranges::any_of(nodes,
                          [&](std::size_t node) { return scene.nodes[node].motion.has_value(); }))
    return refuse("moves a node that another clip moves too", "keep one clip for each node");

  // Each node's motion, and then its parent's.
  std::vector<std::size_t> sampled = nodes;
  for (const std::size_t node : nodes) sampled.push_back(scene.nodes[node].parent);
  std::vector<NodeMotions> frames = sample_clip(scene, clip, sampled);
  const auto duration_s = static_cast<float>(clip.end_s - clip.start_s);
  Joint joint = joint_for(setting, duration_s, type);
  // The end that the model is saved in is the one for rest.
  const float lead = departure(frames.back()) - departure(frames.front());
  if (setting.reverse.value_or(joint.limits && (joint.rest == 1 ? lead > 0 : lead < 0)))
    std::ranges::reverse(frames);

  std::vector<Animation::Track> tracks;
  tracks.reserve(nodes.size());
  for (const std::size_t node : nodes)
    tracks.push_back({.pivot = scene.to_model * scene.nodes[node].to_file[3]});
  std::vector<Animation::Key> keys;
  for (const NodeMotions& frame : frames) {
    for (std::size_t i = 0; i < nodes.size(); ++i)
      keys.push_back(
          key_for(nodes[i] == 0 ? frame[i] : glm::inverse(frame[nodes.size() + i]) * frame[i],
                  tracks[i].pivot));
  }
  joint.clip = attach_clip(tracks, std::move(keys), duration_s, vehicle);

  const bool is_gear = !setting.when.empty() && setting.when == while_on(type, "gear_down");
  for (const std::size_t node : nodes) {
    scene.nodes[node].motion = {.pivot = tracks[joint.track].pivot,
                                .joints = {joint},
                                .origin = "clip",
                                .dis_class = setting.dis_class.value_or(
                                    is_gear ? part_class::landing_gear : part_class::none)};
    ++joint.track;
  }
  return {};
}

}  // namespace

Result<std::set<const SourceClip*>> add_part_clips(Scene& scene,
                                                   std::span<const ClipSetting> settings,
                                                   const EntityType& type, Workspace& workspace,
                                                   Vehicle& vehicle) {
  std::set<const SourceClip*> used;
  for (const ClipSetting& setting : settings) {
    REPNET_TRY(const SourceClip* clip, clip_named(scene, setting.clip, setting.where));
    REPNET_CHECK(add_part_clip(scene, *clip, setting, type, vehicle));
    used.insert(clip);
  }
  for (const SourceClip& clip : scene.clips) {
    const appearance::Field* field = first_field(type, fields_for_name(short_name(clip)));
    if (field == nullptr || used.contains(&clip)) continue;
    if (!add_part_clip(scene, clip, {.when = while_on(type, field->name)}, type, vehicle)) continue;
    workspace.note(fmt::format("the clip '{}' follows the field {}", clip.name, field->name));
    used.insert(&clip);
  }
  return used;
}

}  // namespace repnet::convert
