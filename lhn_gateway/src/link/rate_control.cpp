#include "link/rate_control.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace repnet::gateway {
namespace {

using namespace std::chrono_literals;

constexpr double share_of_stated_rate = 0.97;
/// A stated rate may be far too high, so a faster link has to prove itself.
constexpr double first_rate = 256'000;
constexpr double first_share_of_ceiling = 1.0 / 40;
constexpr double least_rate = 8'000;
constexpr Duration tolerated_queue = 25ms;
/// A shorter queue stops the growth, so one that lasts this many reports is drained too.
constexpr int reports_to_drain = 8;
// How many pauses it takes to find a longer route. Jitter may hide that the delay is unchanged.
constexpr int pauses_if_unchanged = 2;
constexpr int max_pauses = 4;

}  // namespace

RateControl::RateControl(std::uint64_t stated_bits_per_second)
    : ceiling_{std::max(share_of_stated_rate * static_cast<double>(stated_bits_per_second),
                        least_rate)},
      rate_{std::min(ceiling_, std::max(first_rate, first_share_of_ceiling * ceiling_))} {}

Duration RateControl::on_report(const Report& report, Time now) {
  if (episode_) episode_->deliveries += report.deliveries;
  if (!report.delay_us) {
    // DIS alone may be filling the rate that we allow ourselves, and then only trying tells.
    rate_ = std::min(ceiling_, rate_ * 1.005);
    return {};
  }
  queue_.add(*report.delay_us, now);
  const Duration queue = queue_.certain();
  if (queue <= tolerated_queue / 2) {
    reports_of_short_queue_ = 0;
    if (queue_.apparent() > tolerated_queue / 2 + 2 * queue_.jitter()) return {};
    episode_.reset();
    usual_loss_ += (report.deliveries.loss() - usual_loss_) / 16;
    grow(report);
    return {};
  }
  if (queue <= tolerated_queue && !episode_ && ++reports_of_short_queue_ < reports_to_drain)
    return {};
  reports_of_short_queue_ = 0;
  if (is_longer_route()) {
    rate_ = episode_->rate_before;
    rate_at_last_queue_ = episode_->rate_at_last_queue_before;
    episode_.reset();
    queue_.rebase();
    return {};
  }
  return slow_down(report);
}

Duration RateControl::slow_down(const Report& report) {
  // What was sent in one interval took that much longer to arrive. A full queue loses the rest.
  const Duration growth = queue_.growth();
  const double share_carried = to_seconds(report.interval) / to_seconds(report.interval + growth) *
                               (has_extra_loss() ? 1 - episode_->deliveries.loss() : 1);
  const double least_share = episode_->unchanged > 0 && !has_extra_loss() ? 0.93 : 0.5;
  rate_at_last_queue_ = rate_;
  rate_ = std::max(least_rate, rate_ * std::clamp(share_carried, least_share, 0.93));
  // The queue has gone on growing since these packets were in it.
  const Duration pause = queue_.apparent() + growth * (report.round_trip / report.interval);
  queue_.restart();
  // Losses that have ended must not count for ever.
  episode_->deliveries.arrived /= 2;
  episode_->deliveries.lost /= 2;
  return std::min<Duration>(pause, 1s);
}

bool RateControl::has_extra_loss() const {
  const Deliveries& deliveries = episode_->deliveries;
  return deliveries.lost > 1 && deliveries.loss() > 0.05 + 2 * usual_loss_;
}

bool RateControl::is_longer_route() {
  const Duration queue = queue_.apparent();
  if (!episode_) {
    episode_ = {rate_, rate_at_last_queue_, queue};
    return false;
  }
  Episode& episode = *episode_;
  const bool is_unchanged = std::chrono::abs(queue - std::exchange(episode.queue, queue)) <=
                            tolerated_queue / 3 + 2 * queue_.jitter();
  episode.unchanged = is_unchanged ? episode.unchanged + 1 : 0;
  ++episode.pauses;
  return (episode.unchanged >= pauses_if_unchanged || episode.pauses >= max_pauses) &&
         !has_extra_loss();
}

void RateControl::grow(const Report& report) {
  const double intervals = std::min(to_seconds(report.interval) / to_seconds(wants_interval), 1.0);
  const double ratio = rate_at_last_queue_ > 0 ? rate_ / rate_at_last_queue_ : 2;
  double step = std::pow(ratio < 0.85 ? 1.03 : ratio < 1.1 ? 1.005 : 1.15, intervals);
  // Until the first queue, frequent reports may as much as double the rate in a round trip.
  if (rate_at_last_queue_ == 0 && report.round_trip > 0s) {
    const double round_trips = to_seconds(report.interval) / to_seconds(report.round_trip);
    step = std::clamp(std::exp2(round_trips), step, 1.15);
  }
  rate_ = std::min(ceiling_, rate_ * step);
}

}  // namespace repnet::gateway
