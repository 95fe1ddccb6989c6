#pragma once

// What `inspect` says of a vehicle's zones, sounds, effects and tables.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <string>
#include <vector>

#include "repnet/infrared/heat.hpp"
#include "repnet/typical_effects.hpp"

namespace repnet::cli {

struct SignatureSummary {
  std::string_view kind;
  std::string name;
  std::string detail;
  bool derived = false;
  std::vector<Condition> when;

  [[nodiscard]] std::string line() const {
    return fmt::format("{}{}, {}", name, derived ? " (derived)" : "", detail);
  }
};

[[nodiscard]] inline std::vector<SignatureSummary> summarise_signatures(
    const Description& description) {
  std::vector<SignatureSummary> rows;
  for (const Zone& zone : infrared::zones_of(description)) {
    rows.emplace_back("zone", zone.name, fmt::format("emissivity {}", zone.emissivity),
                      zone.derived);
  }
  for (const Sound& sound : description.sounds) {
    rows.emplace_back("sound", sound.name,
                      sound.when.empty() ? "for an effect" : "when " + sound.when);
  }
  for (const Effect& effect : effects_of(description)) {
    const char* trigger = std::array{"fire", "detonation", "appearance"}.at(at(effect.trigger));
    rows.emplace_back("effect", effect.name, fmt::format("on {}", trigger), effect.derived,
                      effect.when);
  }
  for (const ReflectionTable& table : description.reflection_tables) {
    rows.emplace_back(
        "reflection", table.kind == ReflectionTable::Kind::radar ? "radar" : "sonar",
        fmt::format("{} aspects at {:g} Hz", table.azimuths * table.elevations_deg.size(),
                    fmt::join(table.frequencies_hz, ", ")));
  }
  return rows;
}

}  // namespace repnet::cli
