#pragma once

// Which of a state's models a sensor sees.

#include <span>
#include <string>

#include "repnet/description.hpp"
#include "repnet/ig/sensor.hpp"

namespace repnet::ig {

[[nodiscard]] inline bool shows_infrared_skin(const State& state, Sensor sensor) noexcept {
  return sensor != Sensor::visual && !state.infrared_levels.empty();
}

[[nodiscard]] inline std::span<const Level> levels_for(const State& state, Sensor sensor) noexcept {
  return shows_infrared_skin(state, sensor) ? state.infrared_levels : state.levels;
}

/// "destroyed (derived), level 2"
[[nodiscard]] inline std::string describe_look(const State& state, std::size_t level) {
  return state.name + (state.derived ? " (derived)" : "") + ", level " + std::to_string(level);
}

}  // namespace repnet::ig
