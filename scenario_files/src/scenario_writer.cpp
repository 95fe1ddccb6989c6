#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

#include "names.hpp"
#include "repnet/files.hpp"
#include "repnet/host/scenario_file.hpp"

namespace repnet::host {
namespace {

std::string in_toml(const std::string& text) {
  std::ostringstream out;
  out << toml::toml_formatter{toml::value{text}, toml::format_flags::allow_unicode_strings};
  return out.str();
}

/// To the millimetre, the millisecond and the thousandth of a degree, as people would type it.
std::string in_toml(double number) {
  return fmt::format("{}", std::round(number * 1000) / 1000 + 0.0);
}

std::string in_toml(bool flag) {
  return flag ? "true" : "false";
}

std::string in_toml(const EntityType& type) {
  return in_toml(to_string(type));
}

std::string in_toml(const glm::dvec3& point) {
  return fmt::format("[{}, {}, {}]", in_toml(point.x), in_toml(point.y), in_toml(point.z));
}

std::string in_toml(const std::vector<glm::dvec3>& points) {
  std::vector<std::string> items;
  items.reserve(points.size());
  for (const glm::dvec3& point : points) items.push_back(in_toml(point));
  return fmt::format("[{}]", fmt::join(items, ", "));
}

std::string in_toml(const Channels& channels) {
  std::vector<std::string> items;
  for (const auto& [name, value] : channels) {
    items.push_back(fmt::format("{} = {}", in_toml(name), value));
  }
  return fmt::format("{{ {} }}", fmt::join(items, ", "));
}

std::string in_toml(const Fields& fields) {
  std::vector<std::string> items;
  for (const auto& [name, value] : fields) {
    items.push_back(fmt::format("{} = {}", in_toml(name),
                                value == "true" || value == "false" ? value : in_toml(value)));
  }
  return fmt::format("{{ {} }}", fmt::join(items, ", "));
}

std::string path_from(const std::filesystem::path& folder, const std::filesystem::path& file) {
  std::error_code unrelated;
  const std::filesystem::path relative = std::filesystem::proximate(file, folder, unrelated);
  return to_text(unrelated ? file : relative);
}

template <class T>
std::optional<std::string> name_of(std::optional<T> value, Names<T> names) {
  const auto found = std::ranges::find(names, value, &Names<T>::value_type::second);
  return found == names.end() ? std::nullopt : std::optional<std::string>{found->first};
}

template <class T>
void put(std::string& out, std::string_view key, const T& value) {
  out += fmt::format("{} = {}\n", key, in_toml(value));
}

template <class T>
void put(std::string& out, std::string_view key, const std::optional<T>& value) {
  if (value) put(out, key, *value);
}

void put_changes(std::string& out, const Changes& changes, const std::filesystem::path& folder) {
  put(out, "speed", changes.speed);
  put(out, "damage", name_of(changes.damage, damage_names));
  put(out, "running", changes.running);
  put(out, "smoking", changes.smoking);
  put(out, "flaming", changes.flaming);
  if (!changes.channels.empty()) put(out, "channels", changes.channels);
  if (!changes.fields.empty()) put(out, "appearance", changes.fields);
  Fields stores;
  for (const auto& [station, load] : changes.stores) {
    stores[station] = load.type            ? to_string(*load.type)
                      : load.model.empty() ? "false"
                                           : path_from(folder, load.model);
  }
  if (!stores.empty()) put(out, "stores", stores);
}

void put_turret(std::string& out, const Turret& turret) {
  out += "\n[vehicle.turret]\n";
  put(out, "azimuth", turret.azimuth_deg);
  put(out, "elevation", turret.elevation_deg);
  put(out, "scan", turret.scan_deg_per_s);
  put(out, "arc", turret.arc_deg);
  if (!turret.target.empty()) put(out, "target", turret.target);
  put(out, "munition", turret.munition);
  put(out, "range", turret.range_m);
}

void put_vehicle(std::string& out, const Vehicle& vehicle, const std::filesystem::path& folder) {
  const auto has = [&](std::uint32_t bit) { return (vehicle.appearance & bit) != 0; };
  out += "\n[[vehicle]]\n";
  put(out, "model", path_from(folder, vehicle.model));
  put(out, "entity_type", vehicle.type);
  put(out, "guise", vehicle.guise);
  put(out, "marking", vehicle.marking);
  put(out, "force", name_of({vehicle.force}, force_names));
  put(out, "position", vehicle.position);
  put(out, "heading", vehicle.heading_deg);
  put(out, "turn", vehicle.turn_deg_per_s);
  put(out, "route", vehicle.route);
  put(out, "loop", vehicle.loops);
  put_changes(out,
              {vehicle.speed, vehicle.appearance & appearance::damage_mask,
               has(appearance::power_plant_on), has(appearance::smoking), has(appearance::flaming),
               vehicle.channels, vehicle.fields, vehicle.stores},
              folder);
  if (!vehicle.heat.empty()) put(out, "heat", vehicle.heat);
  if (vehicle.turret) put_turret(out, *vehicle.turret);
  for (const Cue& cue : vehicle.cues) {
    out += "\n[[vehicle.cue]]\n";
    put(out, "at", cue.at_s);
    put(out, "every", cue.every_s);
    if (cue.fire) put(out, "fire", true);
    put_changes(out, cue.changes, folder);
  }
}

}  // namespace

Result<> write_scenario(const std::filesystem::path& file, const Scenario& scenario) {
  std::string out = "# Places are metres east, north and up from the origin. Angles are degrees.\n";
  put(out, "time", scenario.time_s);
  const dis::Geodetic& origin = scenario.origin;
  out += fmt::format("\n[origin]\nlatitude = {}\nlongitude = {}\nheight = {}\n",
                     origin.latitude_deg, origin.longitude_deg, origin.height_m);
  out += "\n[weather]\n";
  put(out, "air_k", scenario.weather.air_k);
  put(out, "sun_w_m2", scenario.weather.sun_w_m2);
  const std::filesystem::path folder = std::filesystem::absolute(file).parent_path();
  for (const Vehicle& vehicle : scenario.vehicles) put_vehicle(out, vehicle, folder);
  return write_file(file, as_bytes(out));
}

}  // namespace repnet::host
