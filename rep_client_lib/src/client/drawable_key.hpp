#pragma once

#include "repnet/entity.hpp"

namespace repnet::client {

/// The levels of a state, for a sensor.
[[nodiscard]] inline const std::vector<Level>& levels_of(const Description& description,
                                                         std::size_t state, Sensor sensor) {
  const State& chosen = description.states[state];
  return sensor == Sensor::visual ? chosen.levels : chosen.infrared_levels;
}

/// Names one Drawable.
struct DrawableKey {
  Checksum checksum;
  std::size_t state = 0;
  Sensor sensor = Sensor::visual;
  std::size_t level = 0;
  Configuration configuration;
  std::uint32_t max_image_side = 0;

  [[nodiscard]] static DrawableKey of(const Drawable& drawable) noexcept {
    return {drawable.root.checksum(), drawable.state,         drawable.sensor,
            drawable.level,           drawable.configuration, drawable.max_image_side};
  }

  [[nodiscard]] const std::vector<Level>& levels(const Description& description) const {
    return levels_of(description, state, sensor);
  }

  /// The level of the first picture.
  [[nodiscard]] std::size_t coarsest(const Description& description) const {
    return levels(description).size() - 1;
  }

  /// The same look at another level, with its images whole.
  [[nodiscard]] DrawableKey at_level(std::size_t other, const Description& description) const {
    DrawableKey key{checksum, state, sensor, other, configuration};
    // The coarsest level has only its default look, so all that would differ from it share one.
    if (other == coarsest(description)) key.configuration.appearance.reset();
    return key;
  }

  [[nodiscard]] Composition composition(const Description& description) const {
    if (sensor == Sensor::visual) return {description, {state, configuration}, level};
    return {description, levels(description)[level]};
  }
  auto operator<=>(const DrawableKey&) const = default;
};

}  // namespace repnet::client
