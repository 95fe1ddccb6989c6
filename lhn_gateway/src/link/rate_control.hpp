#pragma once

#include <cstdint>
#include <optional>

#include "link/queue_estimator.hpp"

namespace repnet::gateway {

/// How often a gateway that wants something says so, which is also how often delay is reported.
inline constexpr Duration wants_interval = std::chrono::milliseconds{160};
/// Chunks stop this soon after the Wants do, so that a cut wastes little.
inline constexpr Duration wants_lifetime = wants_interval * 3 / 2;

/// What became of the chunks that one Wants tells of.
struct Deliveries {
  std::size_t arrived = 0;
  std::size_t lost = 0;

  Deliveries& operator+=(const Deliveries& more) noexcept {
    arrived += more.arrived;
    lost += more.lost;
    return *this;
  }
  [[nodiscard]] double loss() const noexcept {
    return lost == 0 ? 0 : static_cast<double>(lost) / static_cast<double>(arrived + lost);
  }
};

/// Finds what a link can carry from its one-way delay. Loss is no sign, since radio links lose
/// packets when idle.
///
/// The rate grows until a queue shows. Then the sender pauses to drain it, and goes on more slowly.
/// A delay that such pauses leave unchanged, as in BBR's probe of the round trip, belongs to a
/// longer route, unless it came with more loss, as a queue does that others keep full.
class RateControl {
 public:
  struct Report {
    std::optional<std::uint32_t> delay_us;
    Deliveries deliveries;
    Duration interval = wants_interval;  ///< Since the last.
    Duration round_trip{};
  };

  explicit RateControl(std::uint64_t stated_bits_per_second);

  /// Returns how long to pause so that the queue drains. After a pause, pass no report until one
  /// covers what was sent since.
  Duration on_report(const Report& report, Time now);

  /// The peer's clock has changed.
  void forget_delays() noexcept {
    queue_ = {};
    episode_.reset();
  }

  [[nodiscard]] double bits_per_second() const noexcept { return rate_; }
  [[nodiscard]] bool is_at_stated_rate() const noexcept { return rate_ == ceiling_; }

 private:
  /// A run of queues that pausing has not removed.
  struct Episode {
    double rate_before = 0;
    double rate_at_last_queue_before = 0;
    Duration queue{};
    int pauses = 0;
    int unchanged = 0;  ///< How many of the last pauses left `queue` as it was.
    Deliveries deliveries;
  };

  [[nodiscard]] bool is_longer_route();
  [[nodiscard]] bool has_extra_loss() const;
  Duration slow_down(const Report& report);
  void grow(const Report& report);

  double ceiling_;
  double rate_;
  double rate_at_last_queue_ = 0;
  QueueEstimator queue_;
  std::optional<Episode> episode_;
  int reports_of_short_queue_ = 0;
  double usual_loss_ = 0;
};

}  // namespace repnet::gateway
