#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "repnet/composition.hpp"
#include "repnet/description.hpp"

namespace repnet::scene {

/// The state, the level and the appearance that a user asked for, if any.
struct Selection {
  std::optional<std::string> state;
  std::optional<std::uint32_t> level;       ///< 0 is the finest.
  std::optional<std::uint32_t> appearance;  ///< In the terms of the vehicle's own type.
};

/// The position of the selected state, or of the first. The error lists the states.
Result<std::size_t> select_state(const Description& description, const Selection& selection);

/// What the appearance shows, in the selected state if there is one. With neither, the default
/// look.
Result<Depiction> select_depiction(const Description& description, const Selection& selection);

/// The position in `levels` of the selected level, or of the finest. The error gives the range.
Result<std::size_t> select_level(std::span<const Level> levels, const Selection& selection);

}  // namespace repnet::scene
