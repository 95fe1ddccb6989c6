#include "repnet/infrared/radiance.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace repnet::infrared {
namespace {

constexpr double second_radiation_constant_um_k = 14387.768775039337;  // hc/k
constexpr double stefan_boltzmann = 5.670374419184429e-8;              // W/m²/K⁴
constexpr double pi = std::numbers::pi;

}  // namespace

double blackbody_fraction(double um_k) noexcept {
  if (!(um_k > 1)) return 0;
  constexpr double scale = 15 / (pi * pi * pi * pi);
  const double x = second_radiation_constant_um_k / um_k;
  // The series converges slowly for small x, where the rest of the spectrum has a short expansion.
  if (x < 0.1) return 1 - scale * x * x * x * (1.0 / 3 - x / 8 + x * x / 60 - x * x * x * x / 5040);
  const double ratio = std::exp(-x);
  double sum = 0;
  double power = ratio;
  for (int term = 1; power > 1e-15 * ratio; ++term) {
    const double inverse = 1.0 / term;
    sum += power * inverse * (x * x * x + inverse * (3 * x * x + inverse * (6 * x + 6 * inverse)));
    power *= ratio;
  }
  return scale * sum;
}

double blackbody_radiance(const Waveband& band, double temperature_k) noexcept {
  const double share = blackbody_fraction(band.longest_um * temperature_k) -
                       blackbody_fraction(band.shortest_um * temperature_k);
  return share * stefan_boltzmann * std::pow(temperature_k, 4) / pi;
}

double apparent_temperature_k(const Waveband& band, double radiance) noexcept {
  double low = 0;
  double high = 10'000;
  while (high - low > 1e-7) {
    const double middle = (low + high) / 2;
    (blackbody_radiance(band, middle) < radiance ? low : high) = middle;
  }
  return low;
}

double Path::transmission() const noexcept {
  return std::exp(-extinction_per_km * range_m / 1000);
}

double apparent_radiance(const Waveband& band, const GreyBody& body, const Path& path) noexcept {
  const double leaving = std::lerp(blackbody_radiance(band, body.surroundings_k),
                                   blackbody_radiance(band, body.temperature_k), body.emissivity);
  return std::lerp(blackbody_radiance(band, path.air_k), leaving, path.transmission());
}

Gain Gain::automatic(const Waveband& band, double air_k, double brightest) noexcept {
  constexpr double knee_k = 10;
  constexpr double darkest_k = -8;
  constexpr double least_span_k = 12;  // Any narrower, and a cold vehicle would look hot.
  const auto above_air = [&](double kelvin) { return blackbody_radiance(band, air_k + kelvin); };
  Gain gain{.pivot = above_air(0), .knee = above_air(knee_k) - above_air(0)};
  gain.black = std::asinh((above_air(darkest_k) - gain.pivot) / gain.knee);
  gain.white = std::asinh((std::max(brightest, above_air(least_span_k)) - gain.pivot) / gain.knee);
  return gain;
}

double Gain::brightness(double radiance) const noexcept {
  return std::clamp((std::asinh((radiance - pivot) / knee) - black) / (white - black), 0.0, 1.0);
}

}  // namespace repnet::infrared
