#include "repnet/host/host.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "repnet/path_text.hpp"
#include "repnet/try.hpp"
#include "report_fields.hpp"

namespace repnet::host {
namespace {

constexpr Duration file_check_interval = std::chrono::milliseconds{250};
constexpr std::uint8_t entity_impact = 1;
constexpr std::uint8_t ground_impact = 3;

glm::dvec3 to_world_axes(const dis::Geodetic& place, const glm::dvec3& east_north_up) {
  return dis::north_east_down(place) *
         glm::dvec3{east_north_up.y, east_north_up.x, -east_north_up.z};
}

/// Heights follow the earth's curve, so that a far-off vehicle is still on the ground.
dis::Geodetic place_of(const dis::Geodetic& origin, const glm::dvec3& position) {
  dis::Geodetic place =
      dis::to_geodetic(dis::to_world(origin) + to_world_axes(origin, {position.x, position.y, 0}));
  place.height_m = origin.height_m + position.z;
  return place;
}

dis::Motion motion_of(const dis::Geodetic& place, const Vehicle& vehicle, const Rates& rates) {
  const double turn = glm::radians(rates.heading_deg_per_s);
  const glm::dvec3 centripetal = glm::cross(glm::dvec3{0, 0, -turn}, rates.velocity);
  return {.pose = dis::to_pose(place, {.heading_deg = vehicle.heading_deg}),
          .algorithm = dis::DeadReckoning::rvw,
          .velocity = to_world_axes(place, rates.velocity),
          .acceleration = to_world_axes(place, centripetal),
          .angular_velocity = glm::dvec3{0, 0, turn}};
}

std::vector<PartValue> parts_of(const Turret& turret, const Rates& rates) {
  const auto radians = [](double degrees) { return static_cast<float>(glm::radians(degrees)); };
  return {{part_class::primary_turret, Metric::azimuth, radians(turret.azimuth_deg),
           radians(rates.turret_deg_per_s)},
          {part_class::primary_gun, Metric::elevation, radians(turret.elevation_deg)}};
}

Result<> check_channels(const Channels& values, const Description& description) {
  for (const auto& [name, value] : values) {
    if (std::ranges::count(description.channels, name, &Channel::name) > 0) continue;
    return Error{
        .cause = fmt::format("the scenario sets channel '{}', which this model lacks", name),
        .remedy = "see its channels with 'repnet inspect'"};
  }
  return {};
}

Result<> check_zones(const Vehicle& vehicle, const Description& description) {
  for (const auto& [name, kelvin] : vehicle.heat) {
    if (std::ranges::count(description.zones, name, &Zone::name) > 0) continue;
    return Error{.cause = fmt::format("the scenario heats zone '{}', which this model lacks", name),
                 .remedy = "see its zones with 'repnet inspect'"};
  }
  return {};
}

/// Reads the models of its stores, and checks the names that it uses, after each of its cues.
Result<> check_names(Vehicle vehicle, ModelFiles& models, const Limits& limits) {
  std::vector<Cue> cues = std::move(vehicle.cues);
  cues.insert(cues.begin(), Cue{});
  for (const Cue& cue : cues) {
    vehicle.apply(cue.changes);
    for (const auto& [station, load] : vehicle.stores) {
      if (!load.model.empty()) REPNET_CHECK(models.add(load.model, limits));
    }
    REPNET_CHECK(check_channels(vehicle.channels, models.at(vehicle.model).description()));
    REPNET_CHECK(appearance_of(vehicle, models));
    REPNET_CHECK(stores_of(vehicle, models));
  }
  return {};
}

/// What the scenario sets, or else the temperature of the zone that the channel is for.
std::optional<double> value_of(const Channel& channel, const Vehicle& vehicle,
                               const Description& description) {
  if (vehicle.channels.contains(channel.name)) return vehicle.channels.at(channel.name);
  const auto zone = std::ranges::find(description.zones, channel.number, &Zone::channel);
  if (zone == description.zones.end() || !vehicle.heat.contains(zone->name)) return std::nullopt;
  return std::clamp<double>(vehicle.heat.at(zone->name), channel.range.min, channel.range.max);
}

/// Lines the files' vehicles up abreast, a vehicle's width apart.
void line_up(const std::vector<std::filesystem::path>& files, const ModelFiles& models,
             std::vector<Vehicle>& vehicles) {
  double east = 0;
  for (const std::filesystem::path& file : files) {
    const double width = models.at(file).description().bounds.size().x;
    if (&file != &files.front()) east += width;
    vehicles.push_back(
        {.model = file, .marking = std::to_string(vehicles.size() + 1), .position = {east, 0, 0}});
    east += width;
  }
}

}  // namespace

Result<Host> Host::open(HostOptions options) {
  ModelFiles models;
  const Limits& limits = options.publisher.limits;
  for (const std::filesystem::path& file : options.files) REPNET_CHECK(models.add(file, limits));
  for (const Vehicle& vehicle : options.scenario.vehicles) {
    REPNET_CHECK(models.add(vehicle.model, limits));
    REPNET_CHECK(check_names(vehicle, models, limits).in(to_text(vehicle.model)));
    REPNET_CHECK(
        check_zones(vehicle, models.at(vehicle.model).description()).in(to_text(vehicle.model)));
  }
  line_up(options.files, models, options.scenario.vehicles);

  REPNET_TRY(Publisher publisher, Publisher::open(options.publisher));
  models.publish_all(publisher);
  return Host{std::move(options), std::move(models), std::move(publisher)};
}

Host::Host(HostOptions options, ModelFiles models, Publisher publisher)
    : limits_{options.publisher.limits},
      log_{std::move(options.log)},
      models_{std::move(models)},
      publisher_{std::move(publisher)},
      simulation_{std::move(options.scenario)} {}

Result<> Host::step(Time now) {
  const bool is_running = follow_orders();
  if (now >= next_file_check_) {
    models_.republish_changed(publisher_, limits_, log_);
    next_file_check_ = now + file_check_interval;
  }
  const double seconds = to_seconds(now - last_step_.value_or(now));
  last_step_ = now;
  if (is_running) {
    const Simulation::Shots shots = simulation_.step(seconds);
    warm(seconds, shots.fired);
    send(shots);
  }
  for (std::size_t i = 0; i < state().vehicles.size(); ++i) {
    REPNET_TRY(const EntityReport report, report_of(i).in(to_text(state().vehicles[i].model)));
    REPNET_CHECK(publisher_.update(report, now));
  }
  return {};
}

bool Host::follow_orders() {
  for (const Control control : publisher_.poll()) {
    log_(Severity::info,
         control == Control::freeze ? "frozen by Stop/Freeze" : "running, by Start/Resume");
  }
  bool is_running = false;
  for (std::size_t i = 0; i < state().vehicles.size(); ++i) {
    simulation_.set_frozen(i, publisher_.is_frozen(id_of(i)));
    is_running = is_running || !simulation_.is_frozen(i);
  }
  return is_running;
}

void Host::warm(double seconds, std::span<const Round> fired) {
  const infrared::Weather& weather = state().weather;
  for (std::size_t i = 0; i < state().vehicles.size(); ++i) {
    if (simulation_.is_frozen(i)) continue;
    const Vehicle& vehicle = state().vehicles[i];
    // A real simulator knows its engine's load, and would fill the Activity in itself.
    const auto activity =
        infrared::Activity::of(type_of(vehicle, models_), vehicle.appearance, vehicle.speed);
    const auto shots = static_cast<double>(std::ranges::count(fired, i, &Round::shooter));
    for (const Zone& zone : models_.at(vehicle.model).description().zones) {
      const double parked_k = infrared::steady_temperature_k(zone.heating, {}, weather);
      double& kelvin = simulation_.heat(i).try_emplace(zone.name, parked_k).first->second;
      kelvin = infrared::temperature_after_k(seconds, kelvin, zone.heating, activity, weather) +
               shots * zone.heating.shot_k;
    }
  }
}

dis::EntityId Host::id_of(std::size_t vehicle) const {
  return publisher_.id(static_cast<std::uint16_t>(vehicle + 1));
}

Result<EntityReport> Host::report_of(std::size_t index) const {
  const Vehicle& vehicle = state().vehicles[index];
  const StreamedRepresentation& model = models_.at(vehicle.model);
  REPNET_TRY(const std::uint32_t bits, appearance_of(vehicle, models_));
  const bool is_frozen = simulation_.is_frozen(index);
  const Rates rates = is_frozen ? Rates{} : simulation_.rates(index);
  EntityReport report{
      .id = id_of(index),
      .type = type_of(vehicle, models_),
      .checksum = model.checksum(),
      .force = vehicle.force,
      .marking = vehicle.marking,
      .appearance = bits | (is_frozen ? appearance::frozen : 0),
      .motion = motion_of(place_of(state().origin, vehicle.position), vehicle, rates),
      .alternative_type = vehicle.guise};
  REPNET_TRY(report.attached, stores_of(vehicle, models_));
  if (vehicle.turret) report.parts = parts_of(*vehicle.turret, rates);
  for (const Channel& channel : model.description().channels) {
    if (const std::optional<double> value = value_of(channel, vehicle, model.description())) {
      report.channels.push_back({channel.number, static_cast<float>(*value)});
    }
  }
  return report;
}

dis::Shot Host::shot_of(const Round& round, const glm::dvec3& place) const {
  const glm::dvec3 path = round.to - round.from;
  const glm::dvec3 velocity = path * Simulation::round_speed / std::max(glm::length(path), 1.0);
  return {.shooter = id_of(round.shooter),
          .target = round.target ? id_of(*round.target) : dis::EntityId{},
          .event = publisher_.id(round.number),
          .munition = {.type = round.munition, .quantity = 1},
          .position = dis::to_world(place_of(state().origin, place)),
          .velocity = to_world_axes(state().origin, velocity)};
}

void Host::send(const Simulation::Shots& shots) {
  for (const Round& round : shots.fired) {
    publisher_.send(dis::Fire{.shot = shot_of(round, round.from),
                              .range_m = static_cast<float>(glm::distance(round.from, round.to))});
  }
  for (const Round& round : shots.landed) {
    publisher_.send(dis::Detonation{.shot = shot_of(round, round.to),
                                    .result = round.target ? entity_impact : ground_impact});
  }
}

}  // namespace repnet::host
