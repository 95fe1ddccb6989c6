#pragma once

// Which of a state's models a sensor sees.

#include <span>
#include <string>

#include "repnet/description.hpp"
#include "repnet/ig/band.hpp"

namespace repnet::ig {

[[nodiscard]] inline bool shows_infrared_skin(const State& state, Band band) noexcept {
  return band != Band::visual && !state.infrared_levels.empty();
}

[[nodiscard]] inline std::span<const Level> levels_for(const State& state, Band band) noexcept {
  return shows_infrared_skin(state, band) ? state.infrared_levels : state.levels;
}

/// "destroyed (derived), level 2"
[[nodiscard]] inline std::string describe_look(const State& state, std::size_t level) {
  return state.name + (state.derived ? " (derived)" : "") + ", level " + std::to_string(level);
}

}  // namespace repnet::ig
