#include "repnet/sound/air.hpp"

#include <cmath>

namespace repnet::sound {
namespace {

constexpr double reference_k = 293.15;
constexpr double reference_kpa = 101.325;
constexpr double triple_point_k = 273.16;
constexpr double hearing_threshold_pa = 20e-6;

}  // namespace

double speed_of_sound(const Air& air) noexcept {
  return 343.2 * std::sqrt(air.temperature_k / reference_k);
}

double absorption_db_per_km(double frequency_hz, const Air& air) noexcept {
  const double kelvin = air.temperature_k;
  const double warmth = kelvin / reference_k;
  const double pressure = air.pressure_kpa / reference_kpa;
  const double saturation =
      std::pow(10, 4.6151 - 6.8346 * std::pow(triple_point_k / kelvin, 1.261));
  const double vapour = air.humidity_percent * saturation / pressure;  // Molar percent.

  // The frequencies at which each gas's molecules relax.
  const double oxygen_hz = pressure * (24 + 40400 * vapour * (0.02 + vapour) / (0.391 + vapour));
  const double nitrogen_hz = pressure / std::sqrt(warmth) *
                             (9 + 280 * vapour * std::exp(-4.170 * (1 / std::cbrt(warmth) - 1)));

  const double square = frequency_hz * frequency_hz;
  const double classical = 1.84e-11 * std::sqrt(warmth) / pressure;
  const double oxygen = 0.01275 * std::exp(-2239.1 / kelvin) / (oxygen_hz + square / oxygen_hz);
  const double nitrogen = 0.1068 * std::exp(-3352 / kelvin) / (nitrogen_hz + square / nitrogen_hz);
  return 8686 * square * (classical + std::pow(warmth, -2.5) * (oxygen + nitrogen));
}

double divergence_db(double distance_m) noexcept {
  return 20 * std::log10(distance_m) + 11;
}

double doppler_ratio(double source_closing, double listener_closing, double sound_speed) noexcept {
  return (sound_speed + listener_closing) / (sound_speed - source_closing);
}

double to_pascals(double level_db) noexcept {
  return hearing_threshold_pa * std::pow(10, level_db / 20);
}

double to_level_db(double pascals) noexcept {
  return 20 * std::log10(pascals / hearing_threshold_pa);
}

}  // namespace repnet::sound
