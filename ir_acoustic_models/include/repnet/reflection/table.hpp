#pragma once

#include <glm/vec3.hpp>
#include <span>

#include "repnet/bytes.hpp"
#include "repnet/emissions.hpp"

namespace repnet::reflection {

using Kind = ReflectionTable::Kind;

/// Where the radar or the sonar is, as seen from the vehicle.
struct Aspect {
  double azimuth_deg = 0;    ///< Clockwise from dead ahead: 90 is off the right side.
  double elevation_deg = 0;  ///< Above the horizontal.

  /// From a vector of any length in model axes, and back to a unit one.
  [[nodiscard]] static Aspect of(const glm::dvec3& direction) noexcept;
  [[nodiscard]] glm::dvec3 direction() const noexcept;
};

/// What stands for no echo at all.
inline constexpr double floor_db = -100;

/// dBsm for radar. For sonar, target strength in dB re 1 m², which is 10.99 dB less.
[[nodiscard]] double to_decibels(Kind kind, double cross_section_m2) noexcept;

/// A ReflectionTable's blob.
[[nodiscard]] Bytes encode_table(std::span<const double> decibels);

/// Interpolates power in azimuth, elevation and frequency. Beyond the table, its edge is taken.
/// @pre `blob` is the table's, from a valid description.
[[nodiscard]] double look_up_db(const ReflectionTable& table, ByteView blob, const Aspect& aspect,
                                double frequency_hz) noexcept;

}  // namespace repnet::reflection
