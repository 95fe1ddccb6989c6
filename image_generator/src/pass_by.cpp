#include "repnet/ig/pass_by.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "repnet/soundscape.hpp"
#include "repnet/text.hpp"
#include "repnet/try.hpp"
#include "trial_shot.hpp"

namespace repnet::ig {
namespace {

Result<dis::ChannelValue> channel_set_by(const Setting& setting, const Description& description) {
  std::vector<std::string> names;
  for (const Channel& channel : description.channels) {
    if (to_lower(channel.name) == to_lower(setting.name)) {
      return dis::ChannelValue{channel.number, static_cast<float>(setting.value)};
    }
    names.push_back(channel.name);
  }
  return Error{.code = Errc::not_found,
               .cause = fmt::format("no channel is called '{}'", setting.name),
               .remedy = names.empty() ? "this vehicle has none, so set nothing"
                                       : fmt::format("set one of: {}", fmt::join(names, ", "))};
}

/// It drives along the world's x axis, with its right side towards +y.
Result<Entity> make_vehicle(const Representation& representation, const PassBy& pass) {
  REPNET_TRY(Assets assets, Assets::of(representation, pass.limits));
  Entity entity;
  entity.appearance = appearance::power_plant_on;
  entity.motion.pose.position.x = -pass.speed * pass.seconds / 2;
  entity.motion.velocity.x = static_cast<float>(pass.speed);
  entity.assets = std::make_shared<const Assets>(std::move(assets));
  for (const Setting& setting : pass.settings) {
    REPNET_TRY(const dis::ChannelValue value,
               channel_set_by(setting, representation.description()));
    entity.channels.insert(entity.channels.begin(), value);
  }
  return entity;
}

double loudest_loop_pascals(const Description& description) {
  double loudest = 0;
  for (const Sound& sound : description.sounds) {
    for (const Recording& recording : sound.recordings) {
      if (sound.loop) loudest = std::max(loudest, sound::to_pascals(recording.level_db));
    }
  }
  return loudest;
}

}  // namespace

Result<StereoRecording> record(const Representation& representation, const PassBy& pass) {
  if (representation.description().sounds.empty()) {
    return Error{.code = Errc::not_found,
                 .cause = "the vehicle has no sound",
                 .remedy = "add a [[sound]] to its vehicle.toml, and pack it again"};
  }
  REPNET_TRY(const Entity entity, make_vehicle(representation, pass));
  sound::Mixer mixer{256, pass.air};
  Soundscape soundscape{mixer};
  LiveEffects effects;
  const sound::Listener listener{.position = {0, pass.nearest_m, 0}, .right = {1, 0, 0}};

  const auto frames = static_cast<std::size_t>(std::llround(pass.seconds * Clip::rate_hz));
  constexpr std::size_t block = sound::Mixer::block_frames;
  StereoRecording recording{std::vector<float>(2 * frames),
                            loudest_loop_pascals(representation.description())};
  for (std::size_t frame = 0; frame < frames; frame += block) {
    const Time now = Time{} + from_seconds(static_cast<double>(frame) / Clip::rate_hz);
    std::vector<Event> events;
    for (const double shot_s : pass.shots_s) {
      if (static_cast<std::size_t>(std::llround(shot_s * Clip::rate_hz / block)) != frame / block)
        continue;
      events.push_back({now, trial_shot(entity, now)});
    }
    const std::span entities{&entity, 1};
    soundscape.update({entities, events, effects.update(entities, events, now)}, listener, now);
    mixer.mix(std::span{recording.pascals}.subspan(2 * frame, 2 * std::min(block, frames - frame)));
  }
  if (std::ranges::all_of(recording.pascals, [](float sample) { return sample == 0; })) {
    return Error{.code = Errc::not_found,
                 .cause = "none of the vehicle's sounds reaches the listener in that time",
                 .remedy = "record for longer, give it a speed, or have it fire"};
  }
  return recording;
}

}  // namespace repnet::ig
