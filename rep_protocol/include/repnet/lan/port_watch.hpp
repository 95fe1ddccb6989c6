#pragma once

#include <algorithm>

#include "repnet/time.hpp"

namespace repnet::lan {

/// Tells whether our port is slower than what is sent to it, from how many symbols go missing
/// between those that arrive.
class PortWatch {
 public:
  /// Takes each symbol that arrives.
  void on_symbol(Time now) noexcept {
    if (is_overflowing(now)) spacing_ += (now - last_symbol_ - spacing_) / 8;
    last_symbol_ = now;
  }

  /// Takes how many symbols of an object went missing before one that arrived. One that was counted
  /// as missing, and has come late, is -1.
  void on_missed(int count, Time now) noexcept {
    mean_missed_ += (std::clamp(count, -1, longest_gap) - mean_missed_) / symbols_averaged;
    if (count <= 0 || mean_missed_ < missed_when_slow) return;
    last_overflow_ = now;
    prolong(now);
  }

  /// While we ask for little, nothing goes missing, but the port is no faster.
  void prolong(Time now) noexcept { slow_until_ = now + std::chrono::seconds{10}; }

  [[nodiscard]] bool is_slow(Time now) const noexcept { return now < slow_until_; }
  /// Whether most of what is sent to it now would be lost.
  [[nodiscard]] bool is_overflowing(Time now) const noexcept {
    return now - last_overflow_ < longest_spacing;
  }
  [[nodiscard]] Time last_symbol() const noexcept { return last_symbol_; }
  /// The time that the port takes over a symbol.
  [[nodiscard]] Duration spacing() const noexcept { return spacing_; }
  /// How many symbols its queue can be trusted to hold.
  [[nodiscard]] std::size_t burst() const noexcept {
    return std::clamp<std::size_t>(least_queue / std::max(spacing_, Duration{1}), 2, 12);
  }

 private:
  /// A longer gap is an outage, or a pause of our own, and says no more about the port.
  static constexpr int longest_gap = 8;
  static constexpr double symbols_averaged = 32;
  /// 55% are lost. Ordinary repairs then cost more than twice the object's bytes.
  static constexpr double missed_when_slow = 1.25;
  static constexpr Duration longest_spacing = std::chrono::milliseconds{100};
  static constexpr Duration least_queue = std::chrono::milliseconds{36};

  double mean_missed_ = 0;
  Duration spacing_{};
  Time last_symbol_ = long_ago;
  Time last_overflow_ = long_ago;
  Time slow_until_ = long_ago;
};

}  // namespace repnet::lan
