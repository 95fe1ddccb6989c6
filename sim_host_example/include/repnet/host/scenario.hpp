#pragma once

// A scenario is the whole state of the simulation, so saving one and resuming it loses nothing.
// Places are metres east, north and up from the origin.

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "repnet/appearance.hpp"
#include "repnet/dis/geodesy.hpp"
#include "repnet/entity_type.hpp"
#include "repnet/infrared/heat.hpp"

namespace repnet::host {

/// Values by the names that the model gives its channels.
using Channels = std::map<std::string, double>;

/// Values by the names of appearance fields, as in "hatch" and "open".
using Fields = std::map<std::string, std::string>;

/// What hangs on a station: a .rep file, which the host publishes, or else only a type. With
/// neither, the station is empty.
struct Load {
  std::filesystem::path model;
  std::optional<EntityType> type;

  bool operator==(const Load&) const = default;
};

/// By the name or the number of the station.
using Loads = std::map<std::string, Load>;

/// What can be set at the start, and again by a cue.
struct Changes {
  std::optional<double> speed;          ///< m/s
  std::optional<std::uint32_t> damage;  ///< The bits of appearance::damage_mask.
  std::optional<bool> running;
  std::optional<bool> smoking;
  std::optional<bool> flaming;
  Channels channels;
  Fields fields;
  Loads stores;
  bool operator==(const Changes&) const = default;
};

/// Something that happens to a vehicle at a set time.
struct Cue {
  double at_s = 0;
  std::optional<double> every_s;
  bool fire = false;
  Changes changes;
  bool operator==(const Cue&) const = default;
};

struct Turret {
  double azimuth_deg = 0;  ///< Positive is to the right.
  double elevation_deg = 0;
  double scan_deg_per_s = 0;
  double arc_deg = 180;  ///< A scan turns back this far to either side. At 180 it goes round.
  std::string target;    ///< The marking of a vehicle to aim at, in place of scanning.
  EntityType munition{2, 2};
  double range_m = 800;  ///< Where a shot with no target lands.
  bool operator==(const Turret&) const = default;
};

struct Vehicle {
  std::filesystem::path model;     ///< A .rep file.
  std::optional<EntityType> type;  ///< By default, the model's own.
  std::string marking;
  std::uint8_t force = 1;

  glm::dvec3 position{0};
  double heading_deg = 0;
  double speed = 0;  ///< m/s
  double turn_deg_per_s = 30;
  std::vector<glm::dvec3> route;  ///< The next waypoint first.
  bool loops = true;              ///< Otherwise it stops at the last waypoint.

  std::uint32_t appearance = appearance::power_plant_on;
  std::optional<Turret> turret;
  Channels channels;
  std::map<std::string, double> heat;  ///< Kelvin, by zone. One that is absent starts cold.
  std::vector<Cue> cues;               ///< Still to come.
  Fields fields;  ///< They are laid over `appearance`, which is in a land platform's terms.
  Loads stores;
  std::optional<EntityType> guise;  ///< What other forces see.

  void apply(const Changes& changes);
  bool operator==(const Vehicle&) const = default;
};

struct Scenario {
  dis::Geodetic origin{.latitude_deg = 45, .longitude_deg = 0, .height_m = 0};
  double time_s = 0;
  std::vector<Vehicle> vehicles;
  infrared::Weather weather;
};

}  // namespace repnet::host
