#pragma once

#include <cstdint>
#include <optional>

#include "repnet/time.hpp"

namespace repnet::gateway {

/// How often a gateway that wants something says so, which is also how often delay is reported.
inline constexpr Duration wants_interval = std::chrono::milliseconds{160};
/// Chunks stop this soon after the Wants do, so that a cut wastes little.
inline constexpr Duration wants_lifetime = wants_interval * 3 / 2;

/// Finds what a link can carry from its one-way delay, after LEDBAT (RFC 6817): delay above the
/// least that has been seen is a queue. Loss is no sign, since radio links lose packets when idle.
class RateControl {
 public:
  explicit RateControl(std::uint64_t stated_bits_per_second);

  /// Takes a report, and returns how long to pause so that the queue drains. After a pause, pass
  /// no report until one covers what was sent since.
  Duration on_report(std::optional<std::uint32_t> delay_us, Time now);

  /// The peer's clock has changed.
  void forget_delays() noexcept;

  [[nodiscard]] double bits_per_second() const noexcept { return rate_; }

 private:
  Duration queue_of(std::uint32_t delay_us, Time now);
  void grow();

  double ceiling_;
  double rate_;
  double rate_at_last_queue_ = 0;
  Duration last_queue_{};

  /// The least delay of this period and of the one before, so that clock drift is forgotten.
  std::optional<std::uint32_t> least_now_;
  std::optional<std::uint32_t> least_before_;
  Time period_end_ = long_ago;
};

}  // namespace repnet::gateway
