#pragma once

#include <cmath>

namespace repnet::scene {

/// The sRGB transfer function (IEC 61966-2-1), on values from 0 to 1.
[[nodiscard]] inline float to_srgb(float linear) noexcept {
  return linear <= 0.0031308F ? 12.92F * linear : 1.055F * std::pow(linear, 1 / 2.4F) - 0.055F;
}

[[nodiscard]] inline float to_linear(float srgb) noexcept {
  return srgb <= 0.04045F ? srgb / 12.92F : std::pow((srgb + 0.055F) / 1.055F, 2.4F);
}

}  // namespace repnet::scene
