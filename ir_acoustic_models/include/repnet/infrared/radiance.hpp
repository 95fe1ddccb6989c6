#pragma once

// Radiance is in W/m²/sr over a band, and temperatures are in kelvin.

namespace repnet::infrared {

struct Waveband {
  double shortest_um = 0;
  double longest_um = 0;
  double clear_extinction_per_km = 0;  ///< Of clear, humid air at sea level.
};

inline constexpr Waveband mid_wave{3, 5, 0.316};
inline constexpr Waveband long_wave{8, 12, 0.373};

/// The share of a black body's radiance that is below a wavelength, by wavelength times
/// temperature (Widger and Woodall's series).
[[nodiscard]] double blackbody_fraction(double um_k) noexcept;

/// 0 at or below absolute zero.
[[nodiscard]] double blackbody_radiance(const Waveband& band, double temperature_k) noexcept;

/// The inverse of blackbody_radiance(), up to 10,000 K.
[[nodiscard]] double apparent_temperature_k(const Waveband& band, double radiance) noexcept;

struct GreyBody {
  double temperature_k = 288.15;
  double emissivity = 0.9;
  double surroundings_k = 288.15;  ///< What it reflects.
};

/// The air between a surface and a sensor.
struct Path {
  double range_m = 0;
  double air_k = 288.15;
  double extinction_per_km = 0;

  [[nodiscard]] double transmission() const noexcept;
};

/// What a sensor receives: emission and reflection, thinned by the air, and the air's own glow.
/// With no path, what leaves the surface.
[[nodiscard]] double apparent_radiance(const Waveband& band, const GreyBody& body,
                                       const Path& path = {}) noexcept;

/// Turns radiance into brightness. The curve is straight near the air's temperature and
/// logarithmic far from it, so that a fire does not black out the rest of the scene.
struct Gain {
  double pivot = 0;  ///< The air's radiance.
  double knee = 1;   ///< The excess at which the curve bends.
  double black = 0;  ///< On the curve, as is `white`.
  double white = 1;

  /// Spans the scene from a little below the air's temperature up to its brightest radiance.
  [[nodiscard]] static Gain automatic(const Waveband& band, double air_k,
                                      double brightest) noexcept;

  /// White-hot, from 0 to 1: (asinh((radiance - pivot) / knee) - black) / (white - black).
  [[nodiscard]] double brightness(double radiance) const noexcept;
};

}  // namespace repnet::infrared
