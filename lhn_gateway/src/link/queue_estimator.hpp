#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include "repnet/time.hpp"

namespace repnet::gateway {

/// Tells a queue from jitter, in a series of one-way delays.
///
/// Delay above the least that has been seen is a queue, as in LEDBAT (RFC 6817). But a queue holds
/// up every packet and jitter only some, so what counts is the least of the last few delays, as in
/// LEDBAT++. A delay that falls, though we have not paused, can only be jitter. The size of such
/// falls sets how many delays it takes to be sure, so on a steady link one is enough.
class QueueEstimator {
 public:
  /// The delay is in microseconds, between unrelated clocks.
  void add(std::uint32_t delay_us, Time now);
  /// The queue has been drained, so the delays until now say nothing of it.
  void restart() noexcept { recent_.clear(); }
  /// The route has changed: what seems to be a queue is its own delay.
  void rebase() noexcept;

  /// The queue that there must be, even if jitter has been unkind.
  [[nodiscard]] Duration certain() const;
  /// The last delay, above the base.
  [[nodiscard]] Duration apparent() const;
  /// How much the last delay rose by, beyond what jitter explains.
  [[nodiscard]] Duration growth() const;
  /// By how much a delay exceeds the base on average, with no queue.
  [[nodiscard]] Duration jitter() const noexcept { return 2 * mean_fall_; }

 private:
  [[nodiscard]] Duration above_base(std::uint32_t delay_us) const;

  std::deque<std::uint32_t> recent_;  ///< The newest first.
  Duration mean_fall_{};              ///< A rise counts as a fall of 0.
  int falls_counted_ = 0;

  /// The least delay of this period and of the one before, so that clock drift is forgotten.
  std::optional<std::uint32_t> least_now_;
  std::optional<std::uint32_t> least_before_;
  Time period_end_ = long_ago;
};

}  // namespace repnet::gateway
