#pragma once

#include <chrono>

namespace repnet {

using Clock = std::chrono::steady_clock;
using Time = Clock::time_point;
using Duration = Clock::duration;

/// Later than any deadline.
inline constexpr Time never = Time::max();

/// Earlier than any event, yet safe to subtract from the present.
inline constexpr Time long_ago = Time{} - std::chrono::years{1};

[[nodiscard]] constexpr double to_seconds(Duration duration) noexcept {
  return std::chrono::duration<double>{duration}.count();
}

[[nodiscard]] constexpr Duration from_seconds(double seconds) noexcept {
  return std::chrono::duration_cast<Duration>(std::chrono::duration<double>{seconds});
}

}  // namespace repnet
