#include "scene/gltf/clips.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "scene/gltf/accessors.hpp"
#include "source/names.hpp"

namespace repnet::convert::gltf_file {
namespace {

SourceClip::Sampler read_sampler(Document& document, const Json& json) {
  using enum SourceClip::Sampler::Interpolation;
  SourceClip::Sampler sampler{.times_s = read_accessor(document, json.at("input")).values};
  if (text(json, "interpolation") == "STEP") sampler.interpolation = step;
  if (text(json, "interpolation") == "CUBICSPLINE") sampler.interpolation = cubic;
  const Column output = read_accessor(document, json.at("output"));
  const std::vector<double>& times = sampler.times_s;
  require(!times.empty() &&
              std::ranges::all_of(times, [](double time) { return std::isfinite(time); }) &&
              std::ranges::is_sorted(times),
          "the times of an animation do not rise");
  require(output.size() == times.size() * (sampler.interpolation == cubic ? 3 : 1),
          "an animation has more or fewer values than times");
  for (std::size_t row = 0; row < output.size(); ++row) sampler.values.push_back(output.at(row));
  return sampler;
}

SourceClip::Channel at_rest(const Json& node, std::size_t position) {
  return {position,
          {.values = {{numbers(node, "translation", glm::dvec3{0}), 0}}},
          {.values = {numbers(node, "rotation", glm::dvec4{0, 0, 0, 1})}},
          {.values = {{numbers(node, "scale", glm::dvec3{1}), 0}}}};
}

}  // namespace

std::vector<SourceClip> read_clips(Document& document,
                                   std::span<const std::optional<std::size_t>> in_scene) {
  std::vector<SourceClip> clips;
  std::uint64_t bytes = 0;
  for (const Json& animation : rows(document.root(), "animations")) {
    SourceClip clip{.name = text(animation, "name"), .start_s = HUGE_VAL, .end_s = -HUGE_VAL};
    if (clip.name.empty()) clip.name = fmt::format("animation {}", clips.size());
    std::map<std::size_t, SourceClip::Channel> channels;
    for (const Json& channel : rows(animation, "channels")) {
      const Json& target = channel.at("target");
      const std::string path = text(target, "path");
      if (!target.contains("node") || !among(path, "translation rotation scale")) {
        clip.changes_more = true;
        continue;
      }
      const Json& node = document.row("nodes", target.at("node"));
      const std::optional<std::size_t> position = in_scene[whole(target.at("node"))];
      if (!position) continue;
      SourceClip::Channel& moved =
          channels.try_emplace(*position, at_rest(node, *position)).first->second;
      SourceClip::Sampler& sampler = path == "translation" ? moved.translation
                                     : path == "rotation"  ? moved.rotation
                                                           : moved.scale;
      sampler = read_sampler(document, animation.at("samplers").at(whole(channel.at("sampler"))));
      clip.start_s = std::min(clip.start_s, sampler.times_s.front());
      clip.end_s = std::max(clip.end_s, sampler.times_s.back());
      // Channels can name the same accessors many times over.
      bytes += sampler.values.size() * sizeof(glm::dvec4);
      or_throw(
          document.limits().check(&Limits::decoded_bytes, bytes, "the size of its animations"));
    }
    if (channels.empty()) clip.start_s = clip.end_s = 0;
    for (auto& [position, channel] : channels) clip.channels.push_back(std::move(channel));
    clips.push_back(std::move(clip));
  }
  return clips;
}

}  // namespace repnet::convert::gltf_file
