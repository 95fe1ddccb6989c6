#pragma once

#include <osg/StateSet>

#include "repnet/ig/band.hpp"
#include "repnet/ig/thermal.hpp"
#include "repnet/image.hpp"
#include "repnet/infrared/radiance.hpp"

namespace repnet::ig {

/// A thermal camera, and the air that it looks through. It does on the processor what the shaders
/// do for each pixel.
class Imager {
 public:
  /// GLSL: `vec3 to_thermal(float radiance)` and `float through_air(float radiance, float metres)`.
  static const char* const shader;

  Imager(Band band, const Thermal& thermal);

  [[nodiscard]] const infrared::Weather& weather() const noexcept { return thermal_.weather; }
  [[nodiscard]] double leaving(double temperature_k, double emissivity) const noexcept;

  /// Widens the gain to take in a surface that gives off this radiance at this range.
  void expose_for(double radiance, double range_m) noexcept;

  /// The grey on the display, from 0 to 1.
  [[nodiscard]] float shade(double radiance, double range_m) const noexcept;

  /// Sets the shader's uniforms. A picture that `measures` is for radiance_in(), and not for eyes.
  void apply(osg::StateSet& state, bool measures = false) const;

 private:
  [[nodiscard]] double through_air(double radiance, double range_m) const noexcept;

  infrared::Waveband band_;
  Thermal thermal_;
  double extinction_per_km_;
  double brightest_ = 0;
  infrared::Gain gain_;
};

[[nodiscard]] RadianceMap radiance_in(const Image& measured);

}  // namespace repnet::ig
