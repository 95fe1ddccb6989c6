#pragma once

#include <cmath>
#include <numbers>
#include <span>

namespace repnet {

/// Fades from `tail` into the start of `samples`, so that they follow on from what led to `tail`.
inline void splice(std::span<const float> tail, std::span<float> samples) {
  for (std::size_t i = 0; i < tail.size(); ++i) {
    const double phase = static_cast<double>(i) / static_cast<double>(tail.size());
    const auto share = static_cast<float>(0.5 - 0.5 * std::cos(std::numbers::pi * phase));
    samples[i] = std::lerp(tail[i], samples[i], share);
  }
}

}  // namespace repnet
