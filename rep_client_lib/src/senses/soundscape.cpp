#include "repnet/soundscape.hpp"

#include <cmath>

#include "repnet/appearance_fields.hpp"
#include "senses/placing.hpp"

namespace repnet {
namespace {

/// A voice is busy for as long as its sound travels, so there must be a limit.
constexpr double earshot_m = 16'000;
constexpr double least_moving_speed = 0.1;  // m/s
constexpr double max_octaves = 2;

/// The recording's share of the power: the two on either side of the driver fade into each other.
double share_of(std::span<const Recording> recordings, std::size_t index, double driver) {
  const double at = recordings[index].at;
  const bool is_below = driver < at;
  if (is_below ? index == 0 : index + 1 == recordings.size()) return 1;
  const double neighbour = recordings[is_below ? index - 1 : index + 1].at;
  return neighbour == at ? 0 : std::max(0.0, 1 - (driver - at) / (neighbour - at));
}

double driver_of(const Sound& sound, const Entity& entity) {
  const std::vector<Channel>& channels = entity.assets->description().channels;
  const auto channel = std::ranges::find(channels, sound.channel, &Channel::number);
  return channel == channels.end() ? entity.activity().speed : entity.channel_value(*channel);
}

}  // namespace

void Soundscape::update(const Scene& scene, const sound::Listener& listener, Time now) {
  mixer_.set_listener(listener);
  listener_ = listener.position;
  loops_.clear();
  for (const Entity& entity : scene.entities) {
    if (!entity.assets || entity.assets->description().sounds.empty()) continue;
    if ((entity.appearance & appearance::frozen) != 0) continue;
    const infrared::Activity activity = entity.activity();
    cue_entity(entity, "always", now);
    if (activity.running) cue_entity(entity, "running", now);
    if (activity.speed >= least_moving_speed) cue_entity(entity, "moving", now);
    if ((appearance::as_platform(entity.appearance, entity.type) & appearance::flaming) != 0)
      cue_entity(entity, "flaming", now);
  }
  for (const Event& event : scene.events) {
    const auto* fire = event.as<dis::Fire>();
    const auto* detonation = event.as<dis::Detonation>();
    if (fire == nullptr && detonation == nullptr) continue;
    const dis::Shot& shot = fire != nullptr ? fire->shot : detonation->shot;
    const Entity* shooter = find_shooter(shot.shooter, scene.entities);
    if (shooter != nullptr && !shot.munition.is_expendable())
      cue_entity(*shooter, fire != nullptr ? "fire" : "detonation", now, &shot.position);
  }
  for (const LiveEffect& live : scene.effects) {
    if (!live.assets || live.effect->sound.empty()) continue;
    const bool lasts = live.effect->trigger == Effect::Trigger::appearance;
    const std::vector<Sound>& sounds = live.assets->description().sounds;
    const auto sound = std::ranges::find(sounds, live.effect->sound, &Sound::name);
    if (sound == sounds.end() || sound->loop != lasts || !(lasts || live.is_new)) continue;
    const glm::dvec3 velocity = lasts ? live.velocity : glm::dvec3{0};
    cue(*sound, *live.assets, live.cause, glm::length(velocity),
        {live.position - live.velocity * live.age_s, velocity}, live.effect->name);
  }
  play_loops(scene.entities);
}

/// Loops come from their place on the entity, and one-shots from `at`.
void Soundscape::cue_entity(const Entity& entity, std::string_view when, Time now,
                            const glm::dvec3* at) {
  for (const Sound& sound : entity.assets->description().sounds) {
    if (sound.when != when || sound.loop != (at == nullptr)) continue;
    const Placed placed = at != nullptr ? Placed{*at} : locate(sound.place, entity, now);
    cue(sound, *entity.assets, entity.id, driver_of(sound, entity),
        {placed.position, placed.velocity});
  }
}

/// Plays a one-shot at once, and adds a loop to this frame's.
void Soundscape::cue(const Sound& sound, const Assets& assets, const dis::EntityId& id,
                     double driver, const sound::Source& place, const std::string& effect) {
  const double distance_m = std::max(glm::distance(place.position, listener_), 1.0);
  if (!(distance_m < earshot_m)) return;
  for (std::size_t i = 0; i < sound.recordings.size(); ++i) {
    const Recording& recording = sound.recordings[i];
    const double excess = driver - recording.at;
    sound::Source source = place;
    source.pascals =
        std::sqrt(share_of(sound.recordings, i, driver)) *
        sound::to_pascals(std::min(recording.level_db + sound.db_per_unit * excess, 200.0));
    source.pitch =
        std::exp2(std::clamp(sound.octaves_per_unit * excess, -max_octaves, max_octaves));
    std::shared_ptr<const Clip> clip = assets.clip(recording.blob);
    // A clip that looped when its sound should not would never give its voice back.
    if (!std::isfinite(source.pascals) || (clip && clip->loops != sound.loop)) continue;
    if (sound.loop) {
      loops_.push_back({{id, assets.root.checksum(), &recording, effect},
                        std::move(clip),
                        source,
                        source.pascals / distance_m});
    } else if (source.pascals > 0) {
      mixer_.play(std::move(clip), source);
    }
  }
}

void Soundscape::play_loops(std::span<const Entity> entities) {
  // A quarter of the voices is kept for one-shots, and for stopped loops whose sound still travels.
  std::size_t room = mixer_.voices() - mixer_.voices() / 4;
  std::ranges::stable_sort(loops_, std::greater{}, &Cue::pascals_heard);
  decltype(voices_) kept;
  for (const Cue& loop : loops_) {
    const auto [place, is_first] = kept.try_emplace(loop.key);
    if (!is_first || !loop.clip || room == 0) continue;
    --room;
    std::optional<sound::Mixer::Voice>& voice = place->second;
    const auto before = voices_.find(loop.key);
    if (before != voices_.end()) voice = std::exchange(before->second, std::nullopt);
    if (voice) {
      mixer_.update(*voice, loop.source);
      continue;
    }
    const bool has_just_begun =
        before == voices_.end() && std::ranges::binary_search(known_, std::get<0>(loop.key));
    voice = mixer_.play(loop.clip, loop.source,
                        has_just_begun ? sound::Mixer::Onset::now : sound::Mixer::Onset::earlier);
  }
  for (const auto& [key, voice] : voices_) {
    if (voice) mixer_.stop(*voice);
  }
  voices_ = std::move(kept);

  known_.clear();
  for (const Entity& entity : entities) {
    if (entity.assets && !entity.assets->description().sounds.empty()) known_.push_back(entity.id);
  }
  std::ranges::sort(known_);
}

}  // namespace repnet
