#include "imager.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "uniforms.hpp"

namespace repnet::ig {

// A measuring picture holds log2(radiance), from -32 to 32, in its 24 bits of colour. That needs
// nothing of the driver, and is good to 3 parts in a million.
const char* const Imager::shader = R"(
uniform float extinction_per_m;
uniform vec4 gain;  // Pivot, which is the air's radiance, knee, black and white.
uniform bool measures;

float through_air(float radiance, float metres) {
  return mix(gain.x, radiance, exp(-extinction_per_m * metres));
}

vec3 to_thermal(float radiance) {
  if (measures) {
    float code = floor(clamp(log2(max(radiance, 1e-9)) + 32.0, 0.0, 63.9) * 262144.0);
    vec3 digits = floor(code / vec3(65536.0, 256.0, 1.0));
    return (digits - 256.0 * vec3(0.0, digits.xy)) / 255.0;
  }
  float excess = (radiance - gain.x) / gain.y;
  float curved = sign(excess) * log(abs(excess) + sqrt(excess * excess + 1.0));
  return vec3(clamp((curved - gain.z) / (gain.w - gain.z), 0.0, 1.0));
}
)";

RadianceMap radiance_in(const Image& measured) {
  RadianceMap map{measured.width, measured.height};
  for (std::size_t i = 0; i < measured.rgba.size(); i += 4) {
    const int code = measured.rgba[i] << 16 | measured.rgba[i + 1] << 8 | measured.rgba[i + 2];
    map.values.push_back(static_cast<float>(std::exp2((code + 0.5) / 262144 - 32)));
  }
  return map;
}

Bytes encode_pfm(const RadianceMap& map) {
  // A negative scale means little-endian. The bottom row is first.
  Bytes file = to_bytes(as_bytes(fmt::format("Pf\n{} {}\n-1.0\n", map.width, map.height)));
  for (std::size_t row = map.height; row-- > 0;) {
    for (const float value : std::span{map.values}.subspan(row * map.width, map.width)) {
      for (const int shift : {0, 8, 16, 24}) {
        file.push_back(static_cast<std::uint8_t>(std::bit_cast<std::uint32_t>(value) >> shift));
      }
    }
  }
  return file;
}

Imager::Imager(Band band, const Thermal& thermal)
    : band_{band == Band::mwir ? infrared::mid_wave : infrared::long_wave},
      thermal_{thermal},
      extinction_per_km_{thermal.extinction_per_km.value_or(band_.clear_extinction_per_km)},
      gain_{infrared::Gain::automatic(band_, weather().air_k, brightest_)} {}

double Imager::leaving(double temperature_k, double emissivity) const noexcept {
  return std::lerp(gain_.pivot, infrared::blackbody_radiance(band_, temperature_k), emissivity);
}

double Imager::through_air(double radiance, double range_m) const noexcept {
  const infrared::Path path{.range_m = range_m, .extinction_per_km = extinction_per_km_};
  return std::lerp(gain_.pivot, radiance, path.transmission());
}

void Imager::expose_for(double radiance, double range_m) noexcept {
  const double received = through_air(radiance, range_m);
  if (!(received > brightest_)) return;
  brightest_ = received;
  gain_ = infrared::Gain::automatic(band_, weather().air_k, brightest_);
}

float Imager::shade(double radiance, double range_m) const noexcept {
  const auto brightness = static_cast<float>(gain_.brightness(through_air(radiance, range_m)));
  return thermal_.black_hot ? 1 - brightness : brightness;
}

void Imager::apply(osg::StateSet& state, bool measures) const {
  osg::Vec4d gain{gain_.pivot, gain_.knee, gain_.black, gain_.white};
  if (thermal_.black_hot) std::swap(gain.z(), gain.w());
  set_uniform(state, "gain", osg::Vec4f{gain});
  set_uniform(state, "extinction_per_m", static_cast<float>(extinction_per_km_ / 1000));
  set_uniform(state, "measures", measures);
}

}  // namespace repnet::ig
