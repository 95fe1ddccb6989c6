#include "repnet/live_effects.hpp"

#include <array>

#include "repnet/typical_effects.hpp"
#include "senses/placing.hpp"

namespace repnet {
namespace {

using Trigger = Effect::Trigger;

constexpr std::uint32_t dud = 6;  // The result "none or no detonation" (SISO-REF-010).
constexpr double longest_s = 60;
constexpr double least_dusty_speed = 1;  // m/s

/// A Fire or a Detonation.
struct Happening {
  Trigger trigger = Trigger::fire;
  dis::Shot shot;
  std::uint32_t result = 0;
  double range_m = 0;  ///< 0 if it is not known.
};

std::optional<Happening> happening_of(const Event& event) {
  if (const auto* fire = event.as<dis::Fire>()) {
    return Happening{.shot = fire->shot, .range_m = fire->range_m};
  }
  if (const auto* burst = event.as<dis::Detonation>()) {
    return Happening{Trigger::detonation, burst->shot, burst->result};
  }
  return std::nullopt;
}

std::array<int, 7> fields_of(const EntityType& type) {
  return {type.kind,        type.domain,   type.country, type.category,
          type.subcategory, type.specific, type.extra};
}

/// How many things the effect asks of the happening, or nothing if one of them does not hold.
std::optional<int> closeness(const Effect& effect, const Happening& happening) {
  if (effect.trigger != happening.trigger) return std::nullopt;
  int asked = 0;
  if (happening.trigger == Trigger::detonation && !effect.results.empty()) {
    if (std::ranges::count(effect.results, happening.result) == 0) return std::nullopt;
    ++asked;
  }
  if (happening.result == dud && asked == 0) return std::nullopt;
  const std::array<int, 7> pattern = fields_of(effect.munition.value_or(EntityType{}));
  const std::array<int, 7> munition = fields_of(happening.shot.munition.type);
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] == 0) continue;
    if (pattern[i] != munition[i]) return std::nullopt;
    ++asked;
  }
  return asked;
}

/// Of each kind, only the closest matches play, so that a general effect can back up special ones.
bool plays(const Effect& effect, std::span<const Effect> all, const Happening& happening) {
  const std::optional<int> own = closeness(effect, happening);
  return own && std::ranges::none_of(all, [&](const Effect& other) {
           return other.kind == effect.kind && closeness(other, happening) > own;
         });
}

std::shared_ptr<const std::vector<Effect>> effects_for(const Entity* shooter) {
  static const auto for_strangers = std::make_shared<const std::vector<Effect>>(effects_of({}));
  if (shooter == nullptr) return for_strangers;
  return {shooter->assets, &shooter->assets->effects};
}

LiveEffect start(std::shared_ptr<const Effect> effect, const Entity* shooter,
                 const Happening& happening, Time time) {
  const dis::Shot& shot = happening.shot;
  Placed placed{shot.position, unit_or_zero(shot.velocity)};
  const Place& place = effect->place;
  if (happening.trigger == Trigger::fire && shooter != nullptr && place != Place{}) {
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

double lifetime_s(const LiveEffect& live, const Happening& happening) {
  const double own_s = std::min<double>(live.effect->duration_s, longest_s);
  if (live.effect->kind != "tracer" || !(happening.range_m > 0)) return own_s;
  return std::min(own_s, happening.range_m / glm::length(live.velocity));
}

void add_lasting(const Entity& entity, Time time, std::vector<LiveEffect>& live) {
  for (const Effect& effect : entity.assets->effects) {
    if (effect.trigger != Trigger::appearance || !any_holds(effect.when, entity.appearance))
      continue;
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
    const std::optional<Happening> happening = happening_of(event);
    if (!happening) continue;
    const Entity* shooter = find_shooter(happening->shot.shooter, entities);
    const auto effects = effects_for(shooter);
    for (const Effect& effect : *effects) {
      if (!plays(effect, *effects, *happening)) continue;
      const LiveEffect live = start({effects, &effect}, shooter, *happening, event.time);
      brief_.push_back({live, event.time, lifetime_s(live, *happening)});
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
