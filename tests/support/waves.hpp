#pragma once

// Makes and measures tones at Clip::rate_hz.

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>
#include <vector>

#include "repnet/clip.hpp"

namespace repnet::test {

inline std::vector<float> tone(double hz, double seconds, double rate_hz = Clip::rate_hz) {
  std::vector<float> samples(std::lround(seconds * rate_hz));
  for (std::size_t i = 0; i < samples.size(); ++i) {
    samples[i] = static_cast<float>(
        0.5 * std::sin(2 * std::numbers::pi * hz * static_cast<double>(i) / rate_hz + 1));
  }
  return samples;
}

struct Stereo {
  std::vector<float> samples;  ///< Left, then right.

  [[nodiscard]] std::vector<float> ear(std::size_t side, double from_s, double to_s) const {
    std::vector<float> mono;
    for (auto i = std::lround(from_s * Clip::rate_hz); i < std::lround(to_s * Clip::rate_hz); ++i) {
      mono.push_back(samples.at(2 * i + side));
    }
    return mono;
  }

  [[nodiscard]] double rms(std::size_t side, double from_s, double to_s) const {
    return Clip{ear(side, from_s, to_s), true}.rms;
  }

  /// The mean power of the two ears, in decibels above an RMS of `reference`.
  [[nodiscard]] double level_db(double from_s, double to_s, double reference = 1) const {
    return 20 * std::log10(std::hypot(rms(0, from_s, to_s), rms(1, from_s, to_s)) /
                           std::numbers::sqrt2 / reference);
  }

  /// When it first reaches a tenth of its peak.
  [[nodiscard]] double onset_s() const {
    const float peak = *std::ranges::max_element(samples);
    const auto first =
        std::ranges::find_if(samples, [&](float x) { return std::abs(x) > peak / 10; });
    return static_cast<double>(first - samples.begin()) / 2 / Clip::rate_hz;
  }
};

/// By the first and the last upward crossing of zero.
inline double frequency_hz(std::span<const float> mono) {
  std::vector<double> crossings;
  for (std::size_t i = 1; i < mono.size(); ++i) {
    if (mono[i - 1] >= 0 || mono[i] < 0) continue;
    crossings.push_back(static_cast<double>(i) - mono[i] / (mono[i] - mono[i - 1]));
  }
  if (crossings.size() < 2) return 0;
  return static_cast<double>(crossings.size() - 1) * Clip::rate_hz /
         (crossings.back() - crossings.front());
}

/// The greatest second difference. A click shows in it; a low tone hardly does.
inline float sharpest_bend(std::span<const float> mono) {
  float most = 0;
  for (std::size_t i = 2; i < mono.size(); ++i) {
    most = std::max(most, std::abs(mono[i - 2] - 2 * mono[i - 1] + mono[i]));
  }
  return most;
}

}  // namespace repnet::test
