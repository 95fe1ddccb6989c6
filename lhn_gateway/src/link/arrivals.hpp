#pragma once

#include <deque>

#include "link/packet.hpp"
#include "repnet/time.hpp"

namespace repnet::gateway {

/// What we have heard of one boot of a peer, for the report in our Wants.
///
/// The peer takes a chunk for lost once we report a later packet. Jitter can make packets overtake
/// each other, so a packet is reported only when it has waited as long as any has lately been
/// overtaken by.
class Arrivals {
 public:
  void add(const PacketHeader& header, bool is_full_chunk, Time now);
  /// Whether this packet was sent after the newest, and yet has no later serial.
  [[nodiscard]] bool has_counted_afresh(const PacketHeader& header) const noexcept {
    return !recent_.empty() && !is_after(header.serial, recent_.back().serial) &&
           is_after(header.sent_us, newest_sent_us_);
  }
  /// Each delay is reported once.
  [[nodiscard]] Wants report(Time now);

  /// How many serials have been skipped, less those that came late.
  [[nodiscard]] std::int64_t missed() const noexcept { return missed_; }

 private:
  struct Arrival {
    std::uint32_t serial = 0;
    Time time;
  };

  std::deque<Arrival> recent_;  ///< Each that was the newest when it came.
  std::uint32_t newest_sent_us_ = 0;
  Duration reordering_{};
  Time last_reordered_ = long_ago;
  std::int64_t missed_ = 0;
  std::optional<std::uint32_t> least_delay_us_;
};

/// The clock of a packet's header.
[[nodiscard]] inline std::uint32_t microseconds_of(Time time) noexcept {
  return static_cast<std::uint32_t>(time.time_since_epoch() / std::chrono::microseconds{1});
}

}  // namespace repnet::gateway
