#include <fmt/format.h>

#include <algorithm>

#include "names.hpp"
#include "repnet/dis/pdu.hpp"
#include "repnet/host/scenario_file.hpp"
#include "repnet/path_text.hpp"
#include "repnet/toml_table.hpp"
#include "repnet/try.hpp"

namespace repnet::host {
namespace {

constexpr double max_speed = 10'000;
/// Entity numbers are 16 bits, and the top two are reserved.
constexpr std::size_t max_vehicles = 0xFFFD;

Result<std::uint32_t> parse_damage(std::string_view text) {
  return choose(text, damage_names);
}

Result<std::uint8_t> parse_force(std::string_view text) {
  return choose(text, force_names);
}

std::filesystem::path path_in(const TomlTable& table, std::string name) {
  std::ranges::replace(name, '\\', '/');
  return (to_path(table.file()).parent_path() / to_path(name)).lexically_normal();
}

Load read_load(TomlTable& table, const std::string& station) {
  const std::string given = table.word(station).value_or("");
  if (given == "false" || given == "none") return {};
  if (to_lower(given).ends_with(".rep"))
    return {.model = path_in(table, table.file_name(station).value_or(""))};
  return {.type = table.checked(station, EntityType::parse(given))};
}

/// The simulation itself acts on four of the fields, so those have one place in Changes.
void read_fields(TomlTable& table, Changes& changes) {
  for (const std::string& name : table.keys()) {
    if (name == "damage" || name == "injury") {
      changes.damage =
          table.text(name) == "fatal" ? appearance::destroyed : table.parsed(name, parse_damage);
    } else if (name == "running" || name == "smoking" || name == "flaming") {
      (name == "running"   ? changes.running
       : name == "smoking" ? changes.smoking
                           : changes.flaming) = table.flag(name);
    } else {
      changes.fields[name] = table.word(name).value_or("");
    }
  }
}

Changes read_changes(TomlTable& table) {
  Changes changes{.speed = table.number<double>("speed", 0, max_speed),
                  .damage = table.parsed("damage", parse_damage),
                  .running = table.flag("running"),
                  .smoking = table.flag("smoking"),
                  .flaming = table.flag("flaming")};
  table.each("channels", [&](TomlTable& channels) {
    for (const std::string& name : channels.keys()) {
      changes.channels[name] = channels.number<double>(name).value_or(0);
    }
  });
  table.each("appearance", [&](TomlTable& fields) { read_fields(fields, changes); });
  table.each("stores", [&](TomlTable& stores) {
    for (const std::string& station : stores.keys())
      changes.stores[station] = read_load(stores, station);
  });
  return changes;
}

Cue read_cue(TomlTable& table) {
  table.require("at", "its time in seconds, as in at = 30");
  return {.at_s = table.number<double>("at", 0).value_or(0),
          .every_s = table.number<double>("every", 0.02),
          .fire = table.flag("fire").value_or(false),
          .changes = read_changes(table)};
}

Turret read_turret(TomlTable& table) {
  const Turret usual;
  return {.azimuth_deg = table.number<double>("azimuth", -360, 360).value_or(0),
          .elevation_deg = table.number<double>("elevation", -90, 90).value_or(0),
          .scan_deg_per_s = table.number<double>("scan", -360, 360).value_or(0),
          .arc_deg = table.number<double>("arc", 0, 180).value_or(usual.arc_deg),
          .target = table.text("target").value_or(""),
          .munition = table.parsed("munition", EntityType::parse).value_or(usual.munition),
          .range_m = table.number<double>("range", 1, 1e6).value_or(usual.range_m)};
}

Vehicle read_vehicle(TomlTable& table) {
  table.require("model", "a line such as model = \"tank.rep\"");
  const Vehicle usual;
  Vehicle vehicle{
      .model = path_in(table, table.file_name("model").value_or("")),
      .type = table.parsed("entity_type", EntityType::parse),
      .marking = table.text("marking").value_or(""),
      .force = table.parsed("force", parse_force).value_or(usual.force),
      .position = table.triple("position").value_or(usual.position),
      .heading_deg = table.number<double>("heading", -360, 360).value_or(0),
      .turn_deg_per_s = table.number<double>("turn", 0.01, 360).value_or(usual.turn_deg_per_s),
      .route = table.triples("route"),
      .loops = table.flag("loop").value_or(usual.loops),
      .guise = table.parsed("guise", EntityType::parse)};
  vehicle.apply(read_changes(table));
  table.each("heat", [&](TomlTable& zones) {
    for (const std::string& name : zones.keys()) {
      vehicle.heat[name] = zones.number<double>(name, 150, 1e6).value_or(0);
    }
  });
  table.each("turret", [&](TomlTable& turret) { vehicle.turret = read_turret(turret); });
  table.each("cue", [&](TomlTable& cue) { vehicle.cues.push_back(read_cue(cue)); });
  return vehicle;
}

/// One table may stand for a formation: copies in a line, whose markings are numbered.
void add_vehicles(TomlTable& table, std::vector<Vehicle>& vehicles) {
  const Vehicle first = read_vehicle(table);
  const auto room = static_cast<double>(max_vehicles - vehicles.size());
  const auto count = table.number<std::size_t>("count", 1, room).value_or(1);
  const glm::dvec3 spacing = table.triple("spacing").value_or(glm::dvec3{20, 0, 0});
  for (std::size_t i = 0; i < count; ++i) {
    Vehicle& vehicle = vehicles.emplace_back(first);
    const glm::dvec3 offset = spacing * static_cast<double>(i);
    vehicle.position += offset;
    for (glm::dvec3& waypoint : vehicle.route) waypoint += offset;
    if (count > 1) vehicle.marking += std::to_string(i + 1);
  }
  const std::string& longest = vehicles.back().marking;
  if (longest.size() > dis::EntityState::max_marking ||
      !std::ranges::all_of(longest, [](char c) { return c >= ' ' && c <= '~'; })) {
    table.fail("marking", fmt::format("DIS cannot carry the marking '{}'", longest),
               "give at most 11 ASCII characters");
  }
}

Result<> check_targets(const Scenario& scenario) {
  for (const Vehicle& vehicle : scenario.vehicles) {
    if (!vehicle.turret || vehicle.turret->target.empty()) continue;
    const std::string& target = vehicle.turret->target;
    if (std::ranges::count(scenario.vehicles, target, &Vehicle::marking) > 0) continue;
    return Error{.cause = fmt::format("a turret aims at '{}', which no vehicle is marked", target),
                 .remedy = "give the target's marking"};
  }
  return {};
}

}  // namespace

Result<Scenario> read_scenario(const std::filesystem::path& file) {
  Scenario scenario;
  REPNET_CHECK(TomlTable::read_file(file, [&](TomlTable& root) {
    scenario.time_s = root.number<double>("time", 0).value_or(0);
    root.each("origin", [&](TomlTable& table) {
      dis::Geodetic& origin = scenario.origin;
      origin = {table.number<double>("latitude", -90, 90).value_or(origin.latitude_deg),
                table.number<double>("longitude", -180, 360).value_or(origin.longitude_deg),
                table.number<double>("height", -12'000, 1e6).value_or(origin.height_m)};
    });
    root.each("weather", [&](TomlTable& table) {
      infrared::Weather& weather = scenario.weather;
      weather = {table.number<double>("air_k", 150, 400).value_or(weather.air_k),
                 table.number<double>("sun_w_m2", 0, 1500).value_or(weather.sun_w_m2)};
    });
    root.require("vehicle", "a table [[vehicle]] with a line such as model = \"tank.rep\"");
    root.each("vehicle", [&](TomlTable& table) { add_vehicles(table, scenario.vehicles); });
  }));
  REPNET_CHECK(check_targets(scenario).in(to_text(file)));
  return scenario;
}

}  // namespace repnet::host
