#pragma once

#include <functional>
#include <map>

#include "link/rate_control.hpp"
#include "link/uploads.hpp"
#include "repnet/gateway.hpp"

namespace repnet::gateway {

/// Our end of the link to one peer.
///
/// Everything shares one pace, so that no queue builds up in a router, where it would delay DIS.
/// Urgent frames go first, and a chunk of a model only when the link would be idle, so DIS waits
/// for one chunk at most. Chunks stop soon after the peer's Wants do, so that a cut wastes little.
class Link {
 public:
  using Send = std::function<void(ByteView packet)>;

  Link(GatewayId self, std::uint64_t bits_per_second, Send send);

  /// Notes a packet's arrival and takes its Wants. Its other frames are the caller's business.
  void on_packet(const Packet& packet, std::size_t bytes, Time now);

  /// Sends the frame ahead of any chunk, packed with others that come while the link is busy.
  void send(const Frame& frame, Time now);
  /// Adds our report of what we have heard.
  void send_wants(std::vector<Want> items, Time now);
  /// Sends a packet at the next advance(), so that the peer knows of us.
  void greet() noexcept { last_sent_ = long_ago; }

  Time advance(Time now);

  [[nodiscard]] bool is_up(Time now) const;
  [[nodiscard]] Time last_heard() const noexcept { return last_heard_; }
  /// Nothing until it has been heard.
  [[nodiscard]] std::optional<GatewayId> peer() const noexcept { return peer_; }
  [[nodiscard]] Uploads& uploads() noexcept { return uploads_; }
  [[nodiscard]] LinkStatus status(const Endpoint& address, Time now) const;

 private:
  void on_wants(Wants wants, Time now);
  void transmit(ByteView frames, std::uint64_t LinkBytes::* kind, Time now);
  void flush(Time now);
  [[nodiscard]] bool may_send_chunks(Time now) const;

  GatewayId self_;
  Send send_;
  RateControl rate_;
  Uploads uploads_;
  LinkBytes sent_;
  LinkBytes received_;

  std::uint32_t serial_ = 0;
  Time last_sent_ = long_ago;
  Time idle_at_ = long_ago;  ///< When all that we have sent will have left.
  Bytes urgent_;
  bool urgent_has_dis_ = false;
  Time urgent_deadline_ = never;
  Time last_wants_ = long_ago;
  /// Reports that cover nothing after this serial tell of a queue that we have since drained.
  std::optional<std::uint32_t> paused_at_serial_;

  std::optional<GatewayId> peer_;
  Time last_heard_ = long_ago;
  std::uint32_t heard_serial_ = 0;
  std::optional<std::uint32_t> least_delay_us_;
};

/// By the address that we send to.
using Links = std::map<Endpoint, Link>;

}  // namespace repnet::gateway
