#include "link/queue_estimator.hpp"

#include <algorithm>

#include "link/packet.hpp"

namespace repnet::gateway {
namespace {

using namespace std::chrono_literals;

constexpr Duration base_period = 60s;
constexpr std::size_t max_recent = 8;
constexpr int falls_averaged = 24;
/// The least of n delays exceeds the base by about 1/n of the jitter, and seldom by this multiple.
constexpr int margin = 4;
/// Jitter can begin at any time, so one delay alone has to be this much longer to count.
constexpr Duration least_spike = 75ms;
/// A fall that is this far beyond the known jitter starts its average afresh.
constexpr Duration least_surprise = 10ms;

Duration difference(std::uint32_t later_us, std::uint32_t earlier_us) {
  return std::chrono::microseconds{static_cast<std::int32_t>(later_us - earlier_us)};
}

}  // namespace

void QueueEstimator::add(std::uint32_t delay_us, Time now) {
  if (now >= period_end_) {
    least_before_ = now < period_end_ + base_period ? least_now_ : std::nullopt;
    least_now_.reset();
    period_end_ = now + base_period;
  }
  if (!least_now_ || is_after(*least_now_, delay_us)) least_now_ = delay_us;

  if (!recent_.empty()) {
    falls_counted_ = std::min(falls_counted_ + 1, falls_averaged);
    const Duration fall = std::max<Duration>(difference(recent_.front(), delay_us), 0s);
    if (fall > margin * jitter() + least_surprise) falls_counted_ = std::min(falls_counted_, 4);
    mean_fall_ += (fall - mean_fall_) / falls_counted_;
  }
  recent_.push_front(delay_us);
  if (recent_.size() > max_recent) recent_.pop_back();
}

void QueueEstimator::rebase() noexcept {
  least_before_.reset();
  least_now_ = recent_.front();
  recent_.resize(1);
}

Duration QueueEstimator::above_base(std::uint32_t delay_us) const {
  return std::max(difference(delay_us, *least_now_),
                  difference(delay_us, least_before_.value_or(*least_now_)));
}

Duration QueueEstimator::certain() const {
  Duration most{};
  Duration least = Duration::max();
  int count = 0;
  for (const std::uint32_t delay_us : recent_) {
    least = std::min(least, above_base(delay_us));
    const Duration allowance = margin * jitter() / ++count;
    most = std::max(most, least - (count == 1 ? std::max(allowance, least_spike) : allowance));
  }
  return most;
}

Duration QueueEstimator::apparent() const {
  return above_base(recent_.front());
}

Duration QueueEstimator::growth() const {
  // The first delay after a pause comes about two reports after the queue was empty.
  const Duration rise = recent_.size() > 1 ? difference(recent_[0], recent_[1]) : apparent() / 2;
  return std::max<Duration>(rise - 2 * jitter(), 0s);
}

}  // namespace repnet::gateway
