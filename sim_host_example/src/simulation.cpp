#include "repnet/host/simulation.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

namespace repnet::host {
namespace {

constexpr double slew_deg_per_s = 40;
constexpr glm::dvec3 muzzle_height{0, 0, 2};

double wrapped(double degrees) {
  return std::remainder(degrees, 360);
}

double bearing_deg(const glm::dvec3& from, const glm::dvec3& to) {
  return glm::degrees(std::atan2(to.x - from.x, to.y - from.y));
}

glm::dvec3 along(double bearing) {
  return {std::sin(glm::radians(bearing)), std::cos(glm::radians(bearing)), 0};
}

/// The rate, of at most `fastest`, that brings `angle` soonest to `goal`.
double rate_towards(double angle, double goal, double fastest, double seconds) {
  return std::clamp(wrapped(goal - angle) / seconds, -fastest, fastest);
}

bool is_destroyed(const Vehicle& vehicle) {
  return (vehicle.appearance & appearance::damage_mask) == appearance::destroyed;
}

/// A waypoint inside the turning circle could be circled for ever, so abeam and that near will do.
bool has_reached(const Vehicle& vehicle, const glm::dvec3& waypoint, double seconds) {
  const glm::dvec3 offset = (waypoint - vehicle.position) * glm::dvec3{1, 1, 0};
  const double turning_radius = vehicle.speed / glm::radians(vehicle.turn_deg_per_s);
  const bool is_passed = glm::dot(offset, along(vehicle.heading_deg)) <= 0;
  return glm::length(offset) <= vehicle.speed * seconds + (is_passed ? 2 * turning_radius : 0);
}

void take_next_waypoint(Vehicle& vehicle) {
  std::ranges::rotate(vehicle.route, vehicle.route.begin() + 1);
  if (vehicle.loops) return;
  vehicle.route.pop_back();
  if (vehicle.route.empty()) vehicle.speed = 0;
}

Rates drive(Vehicle& vehicle, double seconds) {
  Rates rates;
  if (vehicle.speed == 0 || is_destroyed(vehicle)) return rates;
  if (!vehicle.route.empty() && has_reached(vehicle, vehicle.route.front(), seconds)) {
    take_next_waypoint(vehicle);
  }
  if (!vehicle.route.empty()) {
    const glm::dvec3 offset = vehicle.route.front() - vehicle.position;
    rates.heading_deg_per_s =
        rate_towards(vehicle.heading_deg, bearing_deg({}, offset), vehicle.turn_deg_per_s, seconds);
    rates.velocity.z = vehicle.speed * offset.z / std::max(glm::length(offset), 1.0);
  }
  vehicle.heading_deg = wrapped(vehicle.heading_deg + rates.heading_deg_per_s * seconds);
  rates.velocity += along(vehicle.heading_deg) * vehicle.speed;
  vehicle.position += rates.velocity * seconds;
  return rates;
}

/// Returns the turret's rate.
double traverse(Turret& turret, std::optional<double> aim_deg, double seconds) {
  const bool is_at_end_of_arc =
      turret.arc_deg < 180 && std::abs(turret.azimuth_deg) >= turret.arc_deg;
  if (is_at_end_of_arc) {
    turret.scan_deg_per_s = std::copysign(turret.scan_deg_per_s, -turret.azimuth_deg);
  }
  const double rate = aim_deg ? rate_towards(turret.azimuth_deg, *aim_deg, slew_deg_per_s, seconds)
                              : turret.scan_deg_per_s;
  turret.azimuth_deg = wrapped(turret.azimuth_deg + rate * seconds);
  return rate;
}

}  // namespace

void Vehicle::apply(const Changes& changes) {
  const auto set = [this](std::uint32_t bit, std::optional<bool> is_on) {
    if (is_on) appearance = *is_on ? appearance | bit : appearance & ~bit;
  };
  speed = changes.speed.value_or(speed);
  if (changes.damage) appearance = (appearance & ~appearance::damage_mask) | *changes.damage;
  set(appearance::power_plant_on, is_destroyed(*this) ? false : changes.running);
  set(appearance::smoking, changes.smoking);
  set(appearance::flaming, changes.flaming);
  for (const auto& [name, value] : changes.channels) channels[name] = value;
  for (const auto& [name, value] : changes.fields) fields[name] = value;
  for (const auto& [station, load] : changes.stores) stores[station] = load;
}

Simulation::Simulation(Scenario scenario)
    : state_{std::move(scenario)}, rates_(state_.vehicles.size()) {
  for (std::size_t i = 0; i < state_.vehicles.size(); ++i) {
    if (!state_.vehicles[i].marking.empty()) by_marking_.emplace(state_.vehicles[i].marking, i);
  }
}

Simulation::Shots Simulation::step(double seconds) {
  Shots shots;
  if (seconds <= 0) return shots;
  state_.time_s += seconds;
  for (std::size_t i = 0; i < state_.vehicles.size(); ++i) {
    Vehicle& vehicle = state_.vehicles[i];
    if (is_frozen_[i]) {
      for (Cue& cue : vehicle.cues) cue.at_s += seconds;
      continue;
    }
    follow_cues(i, shots.fired);
    rates_[i] = drive(vehicle, seconds);
    if (!vehicle.turret || is_destroyed(vehicle)) continue;
    std::optional<double> aim_deg;
    if (const std::optional<std::size_t> target = target_of(vehicle)) {
      aim_deg =
          bearing_deg(vehicle.position, state_.vehicles[*target].position) - vehicle.heading_deg;
    }
    rates_[i].turret_deg_per_s = traverse(*vehicle.turret, aim_deg, seconds);
  }
  const auto has_landed = [this](const Round& round) { return round.lands_at_s <= state_.time_s; };
  std::ranges::copy_if(in_flight_, std::back_inserter(shots.landed), has_landed);
  std::erase_if(in_flight_, has_landed);
  return shots;
}

std::optional<std::size_t> Simulation::target_of(const Vehicle& vehicle) const {
  const auto found = vehicle.turret ? by_marking_.find(vehicle.turret->target) : by_marking_.end();
  return found == by_marking_.end() ? std::nullopt : std::optional{found->second};
}

void Simulation::follow_cues(std::size_t index, std::vector<Round>& fired) {
  Vehicle& vehicle = state_.vehicles[index];
  const auto is_due = [this](const Cue& cue) { return cue.at_s <= state_.time_s; };
  for (Cue& cue : vehicle.cues) {
    if (!is_due(cue)) continue;
    vehicle.apply(cue.changes);
    if (cue.fire && !is_destroyed(vehicle)) fired.push_back(in_flight_.emplace_back(fire(index)));
    if (cue.every_s) {
      cue.at_s += *cue.every_s * (1 + std::floor((state_.time_s - cue.at_s) / *cue.every_s));
    }
  }
  std::erase_if(vehicle.cues, [&](const Cue& cue) { return is_due(cue) && !cue.every_s; });
}

Round Simulation::fire(std::size_t shooter) {
  const Vehicle& vehicle = state_.vehicles[shooter];
  const Turret turret = vehicle.turret.value_or(Turret{});
  // Event numbers 0, 0xFFFE and 0xFFFF are reserved.
  rounds_fired_ = static_cast<std::uint16_t>(rounds_fired_ % 0xFFFD + 1);
  Round round{.shooter = shooter,
              .target = target_of(vehicle),
              .number = rounds_fired_,
              .munition = turret.munition,
              .from = vehicle.position + muzzle_height};
  round.to = vehicle.position + along(vehicle.heading_deg + turret.azimuth_deg) * turret.range_m;
  round.to.z = 0;
  if (round.target) round.to = state_.vehicles[*round.target].position;
  round.lands_at_s = state_.time_s + glm::distance(round.from, round.to) / round_speed;
  return round;
}

}  // namespace repnet::host
