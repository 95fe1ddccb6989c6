#include "repnet/live_effects.hpp"

#include <array>

#include "repnet/appearance_fields.hpp"
#include "repnet/typical_effects.hpp"
#include "senses/placing.hpp"

namespace repnet {
namespace {

using Trigger = Effect::Trigger;

constexpr std::uint32_t dud = 6;  // The result "none or no detonation" (SISO-REF-010).
constexpr double longest_s = 60;
constexpr double least_dusty_speed = 1;  // m/s

/// A Fire or a Detonation.
struct ShotEvent {
  Trigger trigger = Trigger::fire;
  dis::Shot shot;
  std::uint32_t result = 0;
  double range_m = 0;  ///< 0 if it is not known.
};

std::optional<ShotEvent> happening_of(const Event& event) {
  if (const auto* fire = event.as<dis::Fire>()) {
    return ShotEvent{.shot = fire->shot, .range_m = fire->range_m};
  }
  if (const auto* burst = event.as<dis::Detonation>()) {
    return ShotEvent{Trigger::detonation, burst->shot, burst->result};
  }
  return std::nullopt;
}

std::array<int, 7> fields_of(const EntityType& type) {
  return {type.kind,        type.domain,   type.country, type.category,
          type.subcategory, type.specific, type.extra};
}

/// How many things the effect asks of the happening, or nothing if one of them does not hold.
std::optional<int> closeness(const Effect& effect, const ShotEvent& shot_event) {
  if (effect.trigger != shot_event.trigger) return std::nullopt;
  // Chaff and flares get only the effects that are meant for them.
  const EntityType meant = effect.munition.value_or(EntityType{});
  const dis::Munition& fired = shot_event.shot.munition;
  if (fired.is_expendable() && !dis::Munition{meant}.is_expendable()) return std::nullopt;
  int asked = 0;
  if (shot_event.trigger == Trigger::detonation && !effect.results.empty()) {
    if (std::ranges::count(effect.results, shot_event.result) == 0) return std::nullopt;
    ++asked;
  }
  if (shot_event.result == dud && asked == 0) return std::nullopt;
  const std::array<int, 7> pattern = fields_of(meant);
  const std::array<int, 7> munition = fields_of(fired.type);
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] == 0) continue;
    if (pattern[i] != munition[i]) return std::nullopt;
    ++asked;
  }
  return asked;
}

/// Of each kind, only the closest matches play, so that a general effect can back up special ones.
bool plays(const Effect& effect, std::span<const Effect> all, const ShotEvent& shot_event) {
  const std::optional<int> own = closeness(effect, shot_event);
  return own && std::ranges::none_of(all, [&](const Effect& other) {
           return other.kind == effect.kind && closeness(other, shot_event) > own;
         });
}

std::shared_ptr<const std::vector<Effect>> effects_for(const Entity* shooter) {
  static const auto for_strangers = std::make_shared<const std::vector<Effect>>(effects_of({}));
  if (shooter == nullptr) return for_strangers;
  return {shooter->assets, &shooter->assets->effects};
}

LiveEffect start(std::shared_ptr<const Effect> effect, const Entity* shooter,
                 const ShotEvent& shot_event, Time time) {
  const dis::Shot& shot = shot_event.shot;
  Placed placed{shot.position, unit_or_zero(shot.velocity)};
  const Place& place = effect->place;
  if (shot_event.trigger == Trigger::fire && shooter != nullptr && place != Place{}) {
    placed = locate(place, *shooter, time);
  }
  if (effect->kind == "tracer")
    placed = {placed.position, unit_or_zero(shot.velocity), shot.velocity};
  return {.effect = std::move(effect),
          .assets = shooter != nullptr ? shooter->assets : nullptr,
          .cause = shot.shooter,
          .position = placed.position,
          .direction = placed.direction,
          .velocity = placed.velocity,
          .is_new = true};
}

double lifetime_s(const LiveEffect& live, const ShotEvent& shot_event) {
  const double own_s = std::min<double>(live.effect->duration_s, longest_s);
  if (live.effect->kind != "tracer" || !(shot_event.range_m > 0)) return own_s;
  return std::min(own_s, shot_event.range_m / glm::length(live.velocity));
}

void add_lasting(const Entity& entity, Time time, std::vector<LiveEffect>& live) {
  const std::uint32_t bits = appearance::as_platform(entity.appearance, entity.type);
  for (const Effect& effect : entity.assets->effects) {
    if (effect.trigger != Trigger::appearance || !any_holds(effect.when, bits)) continue;
    if (effect.kind == "dust" && entity.activity().speed < least_dusty_speed) continue;
    const auto [position, direction, velocity] = locate(effect.place, entity, time);
    live.push_back(
        {{entity.assets, &effect}, entity.assets, entity.id, position, direction, velocity});
  }
}

}  // namespace

std::span<const LiveEffect> LiveEffects::update(std::span<const Entity> entities,
                                                std::span<const Event> events, Time now,
                                                double speed) {
  for (const Event& event : events) {
    const std::optional<ShotEvent> shot_event = happening_of(event);
    if (!shot_event) continue;
    const Entity* shooter = find_shooter(shot_event->shot.shooter, entities);
    const auto effects = effects_for(shooter);
    for (const Effect& effect : *effects) {
      if (!plays(effect, *effects, *shot_event)) continue;
      const LiveEffect live = start({effects, &effect}, shooter, *shot_event, event.time);
      brief_.push_back({live, event.time, lifetime_s(live, *shot_event)});
    }
  }
  if (brief_.size() > max_count) brief_.erase(brief_.begin(), brief_.end() - max_count);

  // However slow the frames, each effect gets into one.
  const auto age_s = [&](const Brief& one) { return speed * to_seconds(now - one.started); };
  std::erase_if(brief_,
                [&](const Brief& one) { return !one.start.is_new && age_s(one) >= one.lasts_s; });
  live_.clear();
  for (Brief& one : brief_) {
    LiveEffect& live = live_.emplace_back(one.start);
    live.age_s = age_s(one) < one.lasts_s ? std::max(age_s(one), 0.0) : one.lasts_s / 2;
    live.position += live.velocity * live.age_s;
    one.start.is_new = false;
  }
  for (const Entity& entity : entities) {
    if (!entity.assets) continue;
    add_lasting(entity, entity.updated + from_seconds(speed * to_seconds(now - entity.updated)),
                live_);
  }
  // Positions come off the network, and may not be numbers.
  std::erase_if(live_,
                [](const LiveEffect& live) { return !std::isfinite(glm::length(live.position)); });
  return live_;
}

}  // namespace repnet
