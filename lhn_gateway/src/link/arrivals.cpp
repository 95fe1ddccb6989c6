#include "link/arrivals.hpp"

#include <algorithm>
#include <utility>

namespace repnet::gateway {
namespace {

using namespace std::chrono_literals;

constexpr Duration longest_reordering = 300ms;
constexpr Duration reordering_lifetime = 30s;

}  // namespace

void Arrivals::add(const PacketHeader& header, bool is_full_chunk, Time now) {
  // Only packets of one size are compared, since a longer one takes longer to send.
  const std::uint32_t delay_us = microseconds_of(now) - header.sent_us;
  if (is_full_chunk && (!least_delay_us_ || is_after(*least_delay_us_, delay_us)))
    least_delay_us_ = delay_us;

  if (recent_.empty() || is_after(header.serial, recent_.back().serial)) {
    if (!recent_.empty()) missed_ += header.serial - recent_.back().serial - 1;
    recent_.push_back({header.serial, now});
    newest_sent_us_ = header.sent_us;
    while (recent_.size() > 1 && now - recent_[1].time > longest_reordering) recent_.pop_front();
    return;
  }
  const auto overtaker = std::ranges::partition_point(
      recent_, [&](const Arrival& one) { return is_after(header.serial, one.serial); });
  if (overtaker->serial == header.serial) return;  // A duplicate.
  --missed_;
  reordering_ = std::clamp((now - overtaker->time) * 5 / 4, reordering_, longest_reordering);
  last_reordered_ = now;
}

Wants Arrivals::report(Time now) {
  if (now - last_reordered_ > reordering_lifetime) reordering_ = {};
  const auto too_new = std::ranges::partition_point(
      recent_, [&](const Arrival& one) { return one.time <= now - reordering_; });
  return {too_new == recent_.begin() ? 0 : std::prev(too_new)->serial,
          std::exchange(least_delay_us_, std::nullopt)};
}

}  // namespace repnet::gateway
