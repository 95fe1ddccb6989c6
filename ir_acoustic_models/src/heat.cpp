#include "repnet/infrared/heat.hpp"

#include <algorithm>
#include <cmath>
#include "repnet/appearance_fields.hpp"

namespace repnet::infrared {
namespace {

constexpr double full_load_speed = 12;  // m/s
constexpr double blaze_k = 250;
constexpr double hottest_k = 3000;

constexpr Heating engine{.idle_k = 30, .load_k = 45, .sun_k = 6, .time_constant_s = 180};
constexpr Heating exhaust{.idle_k = 90, .load_k = 160, .time_constant_s = 40};
constexpr Heating running_gear{.motion_k = 35, .sun_k = 4, .time_constant_s = 240};
constexpr Heating barrel{.sun_k = 8, .shot_k = 18, .time_constant_s = 600};
constexpr Heating clothing{.idle_k = 13, .load_k = 10, .sun_k = 5, .time_constant_s = 600};
constexpr Heating body{.idle_k = 3, .load_k = 2, .sun_k = 20, .time_constant_s = 900};

// The domains of a DIS platform (SISO-REF-010).
constexpr std::uint8_t air = 2;
constexpr std::uint8_t surface = 3;
constexpr std::uint8_t subsurface = 4;

bool is_wheel(const Part& part) {
  return part.dis_class >= part_class::left_wheel && part.dis_class < part_class::steering_wheel;
}

const Part* part_of_class(const Description& description, std::uint32_t dis_class) {
  const auto found = std::ranges::find(description.parts, dis_class, &Part::dis_class);
  return found == description.parts.end() ? nullptr : &*found;
}

/// A box given in shares of `whole`, from its right, its bottom and its rear.
Bounds within(const Bounds& whole, glm::vec3 from, glm::vec3 to) {
  return {whole.min + from * whole.size(), whole.min + to * whole.size()};
}

Zone derived(std::string name, const Heating& heating, const Bounds& box) {
  return {.name = std::move(name), .derived = true, .box = box, .heating = heating};
}

std::vector<Zone> land_zones(const Description& description) {
  Bounds hull = description.bounds;
  // Aerials make a vehicle seem taller than it is.
  hull.max.y = std::min(hull.max.y, hull.min.y + 0.8F * hull.size().x);
  const bool is_rear_engined = part_of_class(description, part_class::primary_turret) != nullptr;
  std::vector<Zone> zones{
      derived("engine", engine,
              is_rear_engined ? within(hull, {0.15, 0.3, -0.05}, {0.85, 0.9, 0.22})
                              : within(hull, {0.15, 0.25, 0.78}, {0.85, 0.8, 1.05})),
      derived("running_gear", running_gear, within(hull, {-0.2, -0.2, -0.2}, {1.2, 0.28, 1.2}))};
  for (std::uint32_t i = 0; i < description.parts.size(); ++i) {
    if (is_wheel(description.parts[i])) zones.back().parts.push_back(PartIndex{i});
  }
  return zones;
}

}  // namespace

Activity Activity::of(std::uint32_t appearance_bits, double speed) noexcept {
  const auto has = [&](std::uint32_t bit) { return (appearance_bits & bit) != 0; };
  const bool is_wreck = (appearance_bits & appearance::damage_mask) == appearance::destroyed;
  Activity activity;
  if (is_wreck || has(appearance::smoking)) activity.blaze = 0.1;
  if (has(appearance::flaming)) activity.blaze = 1;
  if (is_wreck) return activity;
  activity.speed = std::isfinite(speed) ? std::abs(speed) : 0;
  activity.running = has(appearance::power_plant_on) || activity.speed > 0;
  activity.load = std::min(activity.speed / full_load_speed, 1.0);
  return activity;
}

Activity Activity::of(const EntityType& type, std::uint32_t appearance_bits,
                      double speed) noexcept {
  Activity activity = of(appearance::as_platform(appearance_bits, type), speed);
  if (type.is_life_form()) {
    activity.alive = (appearance_bits & appearance::damage_mask) != appearance::destroyed;
    activity.blaze = 0;
  }
  return activity;
}

double steady_temperature_k(const Heating& heating, const Activity& activity,
                            const Weather& weather) noexcept {
  const double engine_k =
      activity.running || activity.alive ? heating.idle_k + heating.load_k * activity.load : 0;
  const double rise_k = engine_k + heating.motion_k * activity.speed / 10 +
                        heating.sun_k * weather.sun_w_m2 / 1000 + blaze_k * activity.blaze;
  return std::clamp(weather.air_k + rise_k, 0.0, hottest_k);
}

double temperature_after_k(double seconds, double temperature_k, const Heating& heating,
                           const Activity& activity, const Weather& weather) noexcept {
  return std::lerp(steady_temperature_k(heating, activity, weather), temperature_k,
                   std::exp(-seconds / heating.time_constant_s));
}

std::optional<Heating> typical_heating(std::string_view kind) noexcept {
  if (kind == "engine") return engine;
  if (kind == "exhaust") return exhaust;
  if (kind == "running_gear") return running_gear;
  if (kind == "barrel") return barrel;
  if (kind == "body") return body;
  return std::nullopt;
}

Zone body_zone() {
  return {.name = "body", .emissivity = 0.92F, .derived = true, .heating = body};
}

std::vector<Zone> zones_of(const Description& description) {
  if (!description.zones.empty()) return description.zones;
  const Bounds& whole = description.bounds;
  if (description.conditions_type().is_life_form()) {
    // The box is around the body at rest, with room for a fallen one.
    const glm::vec3 reach{glm::length(whole.size())};
    return {derived("skin", clothing, {whole.min - reach, whole.max + reach})};
  }
  if (const Part* rotor = part_of_class(description, part_class::main_rotor)) {
    const glm::vec3 size = whole.size();
    const Bounds below_and_behind{rotor->pivot - size * glm::vec3{0.08, 0.3, 0.2},
                                  rotor->pivot + size * glm::vec3{0.08, 0, 0}};
    return {derived("engine", engine, below_and_behind)};
  }
  switch (description.entity_types.empty() ? 0 : description.entity_types.front().domain) {
    case air:
      return {derived("exhaust", exhaust, within(whole, {0.4, 0, -0.05}, {0.6, 0.6, 0.15}))};
    case surface:
      return {derived("engine", engine, within(whole, {0.2, 0.35, 0.33}, {0.8, 0.75, 0.48}))};
    case subsurface:
      return {};
    default:
      return land_zones(description);
  }
}

std::optional<ZoneIndex> zone_of(const Primitive& primitive, std::span<const Zone> zones) noexcept {
  if (primitive.zone || !primitive.part) return primitive.zone;
  for (std::uint32_t i = 0; i < zones.size(); ++i) {
    if (std::ranges::count(zones[i].parts, *primitive.part) > 0) return ZoneIndex{i};
  }
  return std::nullopt;
}

bool is_under_mask(const Material& material, const Zone& zone) noexcept {
  return zone.mask && material.texture &&
         (zone.materials.empty() || std::ranges::count(zone.materials, material.name) > 0);
}

}  // namespace repnet::infrared
