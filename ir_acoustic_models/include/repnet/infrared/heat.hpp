#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "repnet/description.hpp"
#include "repnet/mesh.hpp"

namespace repnet::infrared {

struct Weather {
  double air_k = 288.15;
  double sun_w_m2 = 500;  ///< 0 at night; 1000 at a clear noon.
  bool operator==(const Weather&) const = default;
};

/// What a vehicle is doing.
struct Activity {
  bool running = false;
  double load = 0;     ///< Of the engine, from 0 to 1.
  double speed = 0;    ///< m/s
  double blaze = 0;    ///< 1 while it is in flames, and less while it smoulders.
  bool alive = false;  ///< A living body is as warm as an idling engine of its `idle_k`.

  /// What can be told from outside. Many simulators never set the power-plant bit, so movement
  /// counts as running. The load is full at 12 m/s.
  [[nodiscard]] static Activity of(std::uint32_t appearance_bits, double speed) noexcept;

  /// The same, with the bits read as this type's and not as a land platform's.
  [[nodiscard]] static Activity of(const EntityType& type, std::uint32_t appearance_bits,
                                   double speed) noexcept;
};

/// Where a zone settles if the activity goes on.
[[nodiscard]] double steady_temperature_k(const Heating& heating, const Activity& activity,
                                          const Weather& weather) noexcept;

/// A zone's temperature after `seconds` of one activity. It solves C dT/dt = P - G (T - T_air)
/// exactly, so the length of a step does not matter.
[[nodiscard]] double temperature_after_k(double seconds, double temperature_k,
                                         const Heating& heating, const Activity& activity,
                                         const Weather& weather) noexcept;

/// Typical figures for "engine", "exhaust", "running_gear", "barrel" or "body". They are
/// plausible, not measured.
[[nodiscard]] std::optional<Heating> typical_heating(std::string_view kind) noexcept;

/// The surfaces that are in no zone.
[[nodiscard]] Zone body_zone();

/// The description's zones. If it has none, derived ones: an engine and running gear, placed by
/// its parts, its bounds and the domain of its entity type. A life form is warm all over.
[[nodiscard]] std::vector<Zone> zones_of(const Description& description);

/// The zone of a whole primitive, if any. Boxes and masks then paint over it.
[[nodiscard]] std::optional<ZoneIndex> zone_of(const Primitive& primitive,
                                               std::span<const Zone> zones) noexcept;

/// Whether the zone has a mask, and that lies over the surfaces of this material.
[[nodiscard]] bool is_under_mask(const Material& material, const Zone& zone) noexcept;

}  // namespace repnet::infrared
