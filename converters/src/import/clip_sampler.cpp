#include "import/clip_sampler.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "source/names.hpp"

namespace repnet::convert {
namespace {

std::vector<double> frame_times(const SourceClip& clip) {
  constexpr double frames_per_second = 30;
  constexpr double most_frames = 1024;
  const double duration_s = clip.end_s - clip.start_s;
  const auto gaps = static_cast<std::size_t>(
      std::min(std::ceil(duration_s * frames_per_second - 0.01), most_frames - 1));
  std::vector<double> times{clip.start_s};
  for (std::size_t i = 1; i <= gaps; ++i)
    times.push_back(clip.start_s + duration_s * static_cast<double>(i) / static_cast<double>(gaps));
  return times;
}

glm::dmat4 above(const Scene& scene, std::size_t node) {
  return node == 0 ? glm::dmat4{1} : scene.nodes[scene.nodes[node].parent].to_file;
}

}  // namespace

std::vector<NodeMotions> sample_clip(const Scene& scene, const SourceClip& clip,
                                     std::span<const std::size_t> nodes) {
  const glm::dmat4 to_file = glm::inverse(scene.to_model);
  std::vector<NodeMotions> frames;
  for (const double time_s : frame_times(clip)) {
    // What takes each animated node from rest to its place, in the file's axes.
    std::map<std::size_t, glm::dmat4> motions;
    const auto motion_of = [&](std::size_t node) {
      while (node != 0 && !motions.contains(node)) node = scene.nodes[node].parent;
      return motions.contains(node) ? motions.at(node) : glm::dmat4{1};
    };
    for (const SourceClip::Channel& channel : clip.channels) {
      const glm::dmat4 motion = motion_of(channel.node) * above(scene, channel.node) *
                                channel.at(time_s) *
                                glm::inverse(scene.nodes[channel.node].to_file);
      if (std::isfinite(glm::determinant(motion))) motions[channel.node] = motion;
    }
    NodeMotions& frame = frames.emplace_back();
    for (const std::size_t node : nodes)
      frame.emplace_back(scene.to_model * motion_of(node) * to_file);
  }
  return frames;
}

std::vector<std::size_t> nodes_moved_by(const Scene& scene, const SourceClip& clip) {
  const std::vector<double> times = frame_times(clip);
  std::vector<std::size_t> moved;
  for (const SourceClip::Channel& channel : clip.channels) {
    const glm::dmat4 rest = scene.to_model * scene.nodes[channel.node].to_file;
    const auto departs = [&](double time_s) {
      const glm::dmat4 gap =
          scene.to_model * above(scene, channel.node) * channel.at(time_s) - rest;
      const double turned = glm::length(gap[0]) + glm::length(gap[1]) + glm::length(gap[2]);
      return glm::length(gap[3]) > 1e-4 || turned > 1e-3 * glm::length(rest[0]);
    };
    if (std::ranges::any_of(times, departs)) moved.push_back(channel.node);
  }
  return moved;
}

Animation::Key key_for(const glm::mat4& motion, const glm::vec3& pivot) {
  const float scale = std::cbrt(std::abs(glm::determinant(glm::mat3{motion})));
  const glm::vec3 translation = glm::vec3{motion * glm::vec4{pivot, 1}} - pivot;
  if (!(glm::length(translation) < 1e5F) || !std::isfinite(scale)) return {};
  if (scale < 1e-4F) return {.translation = translation, .scale = 0};
  return {glm::normalize(glm::quat_cast(glm::mat3{motion} / scale)), translation, scale};
}

BlobIndex attach_clip(std::vector<Animation::Track> tracks, std::vector<Animation::Key> keys,
                      float duration_s, Vehicle& vehicle) {
  // A turn has two quaternions, and the one nearer the frame before costs fewer bytes.
  for (std::size_t i = tracks.size(); i < keys.size(); ++i) {
    if (glm::dot(keys[i].rotation, keys[i - tracks.size()].rotation) < 0)
      keys[i].rotation = -keys[i].rotation;
  }
  const Animation clip{std::move(tracks), std::move(keys), std::min(duration_s, 1e5F)};
  vehicle.attachments.push_back({encode_animation(clip), std::string{media_type::animation}});
  return static_cast<BlobIndex>(vehicle.attachments.size() - 1);
}

std::string_view short_name(const SourceClip& clip) {
  return std::string_view{clip.name}.substr(clip.name.rfind('|') + 1);
}

Result<const SourceClip*> clip_named(const Scene& scene, const std::string& name,
                                     const std::string& where) {
  Words names;
  for (const SourceClip& clip : scene.clips) {
    if (glob_match(name, clip.name) || glob_match(name, short_name(clip))) return &clip;
    names.emplace_back(short_name(clip));
  }
  return Error{Errc::not_found, where, fmt::format("the model has no clip '{}'", name),
               names.empty()
                   ? "clips are read from glTF files, so export it as one, with its animations"
                   : fmt::format("give one of {}", fmt::join(names, ", "))};
}

}  // namespace repnet::convert
