#pragma once

#include <cstdint>
#include <vector>

namespace repnet {

/// Decoded sound, in one channel.
struct Clip {
  static constexpr std::uint32_t rate_hz = 48'000;

  /// Measures `rms`.
  Clip(std::vector<float> mono, bool is_loop);

  std::vector<float> samples;
  bool loops = false;  ///< Its last sample leads smoothly into its first.
  /// What a level in decibels refers to: the whole of a loop, or a one-shot's loudest 125 ms.
  float rms = 0;
};

}  // namespace repnet
