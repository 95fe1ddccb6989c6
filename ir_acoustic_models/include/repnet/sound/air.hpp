#pragma once

// How sound travels through still, even air.

namespace repnet::sound {

/// @pre Temperature and pressure are positive.
struct Air {
  double temperature_k = 293.15;
  double humidity_percent = 70.0;  ///< Relative: 70, not 0.7.
  double pressure_kpa = 101.325;
};

/// m/s
[[nodiscard]] double speed_of_sound(const Air& air) noexcept;

/// Loss of a pure tone to the air alone (ISO 9613-1); spreading is extra. For an octave band pass
/// its exact centre: 7943 Hz, not 8000.
[[nodiscard]] double absorption_db_per_km(double frequency_hz, const Air& air) noexcept;

/// From a point source's sound power level down to the pressure level at a distance (ISO 9613-2).
[[nodiscard]] double divergence_db(double distance_m) noexcept;

/// Heard frequency over emitted. Speeds are in m/s, positive when closing, and subsonic.
[[nodiscard]] double doppler_ratio(double source_closing, double listener_closing,
                                   double sound_speed) noexcept;

/// The RMS pressure of a sound pressure level.
[[nodiscard]] double to_pascals(double level_db) noexcept;
[[nodiscard]] double to_level_db(double pascals) noexcept;

}  // namespace repnet::sound
