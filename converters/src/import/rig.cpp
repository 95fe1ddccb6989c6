#include "import/rig.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>

#include "assemble/state_table.hpp"
#include "repnet/appearance_fields.hpp"
#include "repnet/composition.hpp"
#include "repnet/skin.hpp"
#include "repnet/try.hpp"
#include "source/names.hpp"

namespace repnet::convert {
namespace {

/// Each posture, and what animators call its clip.
constexpr auto posture_words = std::to_array<std::string_view>({
    "stand standing idle",
    "walk walking",
    "run running jog",
    "kneel kneeling",
    "prone lie lying",
    "crawl crawling",
    "swim swimming",
    "parachute",
    "jump jumping",
    "sit sitting",
    "squat",
    "crouch crouching",
    "wade",
    "surrender",
    "detained",
    "dead death die dying",
});

struct ChosenPosture {
  std::string name;
  const SourceClip* clip = nullptr;
  std::optional<float> speed;
};

/// Of the clips that have one of the words, the one with the fewest others: "Run", not "Run_Left".
const SourceClip* clip_called(const Scene& scene, std::string_view words) {
  const SourceClip* best = nullptr;
  for (const SourceClip& clip : scene.clips) {
    const Words own = words_of(short_name(clip));
    // "Crouch_Idle" is no way to stand, nor "Crouch_Walk" to walk.
    const auto names_another = [&](std::string_view other) {
      return other != words && other != posture_words.front() && any_among(own, other);
    };
    if (!any_among(own, words) || std::ranges::any_of(posture_words, names_another)) continue;
    if (best == nullptr || own.size() < words_of(short_name(*best)).size()) best = &clip;
  }
  return best;
}

/// Standing comes first, if there is such a posture.
Result<std::vector<ChosenPosture>> choose_postures(const Scene& scene,
                                                   std::span<const PostureSetting> settings,
                                                   Workspace& workspace) {
  std::vector<ChosenPosture> chosen;
  for (const std::string_view words : posture_words) {
    const std::string name{words.substr(0, words.find(' '))};
    if (const auto setting = std::ranges::find(settings, name, &PostureSetting::name);
        setting != settings.end()) {
      REPNET_TRY(const SourceClip* clip, clip_named(scene, setting->clip, setting->where));
      chosen.push_back({name, clip, setting->speed});
    } else if (const SourceClip* clip = clip_called(scene, words);
               clip != nullptr && (settings.empty() || among(name, "stand dead"))) {
      chosen.push_back({name, clip});
      workspace.note(fmt::format("the posture {} plays the clip '{}'", name, clip->name));
    }
  }
  return chosen;
}

/// The bones are the nodes that the postures move and that carry something, with the root for all
/// that they leave still.
class Skeleton {
 public:
  Skeleton(const Scene& scene, std::span<const ChosenPosture> postures)
      : carriers_(scene.nodes.size()) {
    NodeSet moves(scene.nodes.size());
    for (const ChosenPosture& posture : postures) {
      for (const std::size_t node : nodes_moved_by(scene, *posture.clip)) moves[node] = true;
    }
    for (std::size_t i = 1; i < carriers_.size(); ++i)
      carriers_[i] = moves[i] ? i : carriers_[scene.nodes[i].parent];

    std::set<std::size_t> used;
    for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
      for (const Surface& surface : scene.nodes[i].surfaces) {
        for (std::size_t vertex = 0; vertex < surface.geometry.positions.size(); ++vertex) {
          for (const auto& [node, weight] : shares_of(surface, i, vertex)) used.insert(node);
        }
      }
    }
    nodes.assign(used.begin(), used.end());
    for (std::size_t node : nodes) {
      Animation::Track& track = tracks.emplace_back();
      track.pivot = scene.to_model * scene.nodes[node].to_file[3];
      while (node != 0 && !track.parent) {
        node = scene.nodes[node].parent;
        if (used.contains(node)) track.parent = bone_of(node);
      }
    }
  }

  /// Renumbers a surface's influences, or gives it some if it is a rigid piece of the node.
  void bind(Surface& surface, std::size_t node) const {
    std::vector<Influence> bound;
    for (std::size_t vertex = 0; vertex < surface.geometry.positions.size(); ++vertex) {
      std::vector<std::pair<std::uint8_t, float>> shares;
      for (const auto& [carrier, weight] : shares_of(surface, node, vertex))
        shares.emplace_back(bone_of(carrier), weight);
      bound.push_back(Influence::heaviest(std::move(shares)));
    }
    surface.geometry.influences = std::move(bound);
  }

  [[nodiscard]] std::vector<Animation::Key> keys_for(std::span<const NodeMotions> frames) const {
    std::vector<Animation::Key> keys;
    for (const NodeMotions& frame : frames) {
      for (std::size_t bone = 0; bone < tracks.size(); ++bone) {
        const auto& [parent, pivot] = tracks[bone];
        keys.push_back(
            key_for(parent ? glm::inverse(frame[*parent]) * frame[bone] : frame[bone], pivot));
      }
    }
    return keys;
  }

  std::vector<std::size_t> nodes;
  std::vector<Animation::Track> tracks;

 private:
  [[nodiscard]] std::uint32_t bone_of(std::size_t node) const {
    return static_cast<std::uint32_t>(std::ranges::lower_bound(nodes, node) - nodes.begin());
  }

  [[nodiscard]] std::vector<std::pair<std::size_t, float>> shares_of(const Surface& surface,
                                                                     std::size_t node,
                                                                     std::size_t vertex) const {
    if (surface.geometry.influences.empty()) return {{carriers_[node], 1}};
    std::vector<std::pair<std::size_t, float>> shares;
    const auto& [bones, weights] = surface.geometry.influences[vertex];
    for (std::size_t i = 0; i < 4 && weights.at(i) > 0; ++i)
      shares.emplace_back(carriers_[surface.bones[bones.at(i)]], weights.at(i));
    return shares;
  }

  std::vector<std::size_t> carriers_;  ///< For each node, the nearest at or above it that moves.
};

/// Binds the scene to the skeleton, and moves both to the pose. Returns all the vertices.
Primitive stand_up(Scene& scene, Skeleton& skeleton, const NodeMotions& pose) {
  Primitive all;
  for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
    Node& node = scene.nodes[i];
    node.bounds = {};
    for (Surface& surface : node.surfaces) {
      skeleton.bind(surface, i);
      Primitive& skin = surface.geometry;
      skin_vertices(skin, pose, skin.positions, skin.normals);
      for (const std::uint32_t corner : skin.indices) node.bounds.include(skin.positions[corner]);
      all.positions.insert(all.positions.end(), skin.positions.begin(), skin.positions.end());
      all.influences.insert(all.influences.end(), skin.influences.begin(), skin.influences.end());
    }
  }
  for (std::size_t bone = 0; bone < pose.size(); ++bone) {
    glm::vec3& pivot = skeleton.tracks[bone].pivot;
    pivot = pose[bone] * glm::vec4{pivot, 1};
  }
  return all;
}

/// The entity's own motion carries the body along, so a cycle must end where it began.
void keep_in_place(std::vector<NodeMotions>& frames, const Skeleton& skeleton) {
  glm::vec3 drift{0};
  for (std::size_t bone = 0; bone < skeleton.tracks.size(); ++bone)
    drift += glm::vec3{(frames.back()[bone] - frames.front()[bone]) *
                       glm::vec4{skeleton.tracks[bone].pivot, 1}};
  drift *= glm::vec3{1, 0, 1} / static_cast<float>(skeleton.tracks.size());
  if (glm::length(drift) < 0.05F) return;
  for (std::size_t i = 1; i < frames.size(); ++i) {
    for (glm::mat4& motion : frames[i])
      motion[3] -=
          glm::vec4{drift * static_cast<float>(i) / static_cast<float>(frames.size() - 1), 0};
  }
}

/// How far the ground goes by in one cycle, by the usual speed of the vertex that stands on it.
float stride_of(std::span<const NodeMotions> frames, const Primitive& skin) {
  std::vector<glm::vec3> before;
  std::vector<glm::vec3> after(skin.positions.size());
  std::vector<std::pair<float, float>>
      steps;  // The lowest vertex's height, and how far back it goes.
  for (const NodeMotions& frame : frames) {
    skin_vertices(skin, frame, after, {});
    if (!before.empty()) {
      const auto lowest =
          std::ranges::min_element(before, {}, [](const glm::vec3& point) { return point.y; });
      steps.emplace_back(lowest->y, lowest->z - after[lowest - before.begin()].z);
    }
    before = after;
  }
  if (steps.empty()) return 0;
  // A runner is in the air for much of the time.
  const auto gaps = static_cast<float>(steps.size());
  std::ranges::sort(steps);
  steps.resize((steps.size() + 2) / 3);
  std::ranges::sort(steps, {}, &std::pair<float, float>::second);
  const float stride_m = std::round(steps[steps.size() / 2].second * gaps * 100) / 100;
  return stride_m > 0.1F ? stride_m : 0;
}

/// For a model with no clip of its own for that: it topples, faster as it goes.
std::vector<NodeMotions> topple(const Primitive& skin, std::size_t bones) {
  constexpr int gaps = 24;
  Bounds bounds;
  for (const glm::vec3& position : skin.positions) bounds.include(position);
  const glm::vec3 feet{0, bounds.min.y, 0};
  const Animation::Key fallen = key_for(fallen_pose(bounds), feet);
  std::vector<NodeMotions> frames;
  for (int i = 0; i <= gaps; ++i)
    frames.emplace_back(
        bones,
        Animation::Key::blend({}, fallen, static_cast<float>(i * i) / (gaps * gaps)).about(feet));
  return frames;
}

void note_substitutes(std::span<const Posture> postures, Workspace& workspace) {
  std::map<std::string, Words> taken_by;
  for (const std::string_view words : posture_words) {
    const std::string name{words.substr(0, words.find(' '))};
    if (const Posture* nearest = nearest_posture(postures, name); nearest->name != name)
      taken_by[nearest->name].push_back(name);
  }
  for (const auto& [nearest, names] : taken_by)
    workspace.note(fmt::format("there is no clip for {}, so the nearest plays, which is {}",
                               fmt::join(names, ", "), nearest));
}

}  // namespace

Result<std::optional<Rig>> rig_scene(Scene& scene, std::span<const PostureSetting> settings,
                                     Workspace& workspace, Vehicle& vehicle) {
  REPNET_TRY(const std::vector<ChosenPosture> chosen, choose_postures(scene, settings, workspace));
  if (chosen.empty()) return std::nullopt;
  Skeleton skeleton{scene, chosen};
  const auto is_unbound = [](const Surface& surface) {
    return !surface.bones.empty() && surface.geometry.influences.empty();
  };
  if (skeleton.nodes.empty()) return std::nullopt;
  if (skeleton.nodes.size() > Animation::max_tracks ||
      std::ranges::any_of(scene.nodes, [&](const Node& node) {
        return std::ranges::any_of(node.surfaces, is_unbound);
      })) {
    return Error{Errc::limit_exceeded, scene.file,
                 "its skin has over 256 bones, or a vertex that no bone moves",
                 "export it with fewer bones, and with weights on every vertex"};
  }

  const bool can_stand = chosen.front().name == "stand";
  const NodeMotions standing =
      can_stand ? sample_clip(scene, *chosen.front().clip, skeleton.nodes).front()
                : NodeMotions(skeleton.nodes.size(), glm::mat4{1});
  const Primitive skin = stand_up(scene, skeleton, standing);

  Rig rig;
  Description& description = vehicle.description;
  description.bones = static_cast<std::uint32_t>(skeleton.nodes.size());
  const auto add = [&](const std::string& name, std::span<const NodeMotions> frames,
                       float duration_s, float stride_m) {
    description.postures.push_back(
        {name, attach_clip(skeleton.tracks, skeleton.keys_for(frames), duration_s, vehicle),
         stride_m});
    if (name == "dead") rig.fallen = frames.back();
  };
  if (!can_stand) add("stand", {&standing, 1}, 0, 0);
  for (const auto& [name, clip, speed] : chosen) {
    std::vector<NodeMotions> frames = sample_clip(scene, *clip, skeleton.nodes);
    for (NodeMotions& frame : frames) {
      for (std::size_t bone = 0; bone < frame.size(); ++bone)
        frame[bone] *= glm::inverse(standing[bone]);
    }
    const auto duration_s = static_cast<float>(clip->end_s - clip->start_s);
    const bool is_gait = among(name, "walk run crawl wade swim");
    if (is_gait) keep_in_place(frames, skeleton);
    add(name, frames, duration_s,
        speed                       ? *speed * duration_s
        : is_gait && name != "swim" ? stride_of(frames, skin)
                                    : 0);
    rig.clips.insert(clip);
  }
  if (rig.fallen.empty()) {
    workspace.note("there is no clip for dead, so the body topples");
    add("dead", topple(skin, description.bones), 0.8F, 0);
  }
  note_substitutes(description.postures, workspace);
  return rig;
}

}  // namespace repnet::convert
