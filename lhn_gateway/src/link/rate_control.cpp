#include "link/rate_control.hpp"

#include <algorithm>
#include <utility>

#include "link/packet.hpp"

namespace repnet::gateway {
namespace {

using namespace std::chrono_literals;

constexpr double share_of_stated_rate = 0.97;
/// A stated rate may be far too high, so a faster link has to prove itself.
constexpr double first_rate = 256'000;
constexpr double least_rate = 8'000;
constexpr Duration tolerated_queue = 25ms;
constexpr Duration base_period = 60s;

}  // namespace

RateControl::RateControl(std::uint64_t stated_bits_per_second)
    : ceiling_{std::max(share_of_stated_rate * static_cast<double>(stated_bits_per_second),
                        least_rate)},
      rate_{std::min(ceiling_, first_rate)} {}

Duration RateControl::on_report(std::optional<std::uint32_t> delay_us, Time now) {
  if (!delay_us) {
    // DIS alone may be filling the rate that we allow ourselves, and then only trying tells.
    rate_ = std::min(ceiling_, rate_ * 1.005);
    return {};
  }
  const Duration queue = queue_of(*delay_us, now);
  const Duration growth = queue - std::exchange(last_queue_, queue);
  if (queue <= tolerated_queue) {
    if (queue <= tolerated_queue / 2) grow();
    return {};
  }
  // What was sent in one interval took that much longer to arrive.
  const double share_carried =
      to_seconds(wants_interval) / to_seconds(wants_interval + std::max(growth, Duration::zero()));
  rate_at_last_queue_ = rate_;
  rate_ = std::max(least_rate, rate_ * std::clamp(share_carried, 0.5, 0.93));
  last_queue_ = {};
  return std::min<Duration>(queue, 1s);
}

void RateControl::grow() {
  const double ratio = rate_at_last_queue_ > 0 ? rate_ / rate_at_last_queue_ : 2;
  const double step = ratio < 0.85 ? 1.03 : ratio < 1.1 ? 1.005 : 1.15;
  rate_ = std::min(ceiling_, rate_ * step);
}

Duration RateControl::queue_of(std::uint32_t delay_us, Time now) {
  if (now >= period_end_) {
    least_before_ = now < period_end_ + base_period ? least_now_ : std::nullopt;
    least_now_.reset();
    period_end_ = now + base_period;
  }
  if (!least_now_ || is_after(*least_now_, delay_us)) least_now_ = delay_us;
  const bool earlier_was_less = least_before_ && is_after(*least_now_, *least_before_);
  return std::chrono::microseconds{delay_us - (earlier_was_less ? *least_before_ : *least_now_)};
}

void RateControl::forget_delays() noexcept {
  least_now_.reset();
  least_before_.reset();
}

}  // namespace repnet::gateway
