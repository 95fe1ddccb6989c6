#pragma once

#include <functional>
#include <map>

#include "link/arrivals.hpp"
#include "link/path_mtu.hpp"
#include "link/uploads.hpp"
#include "repnet/gateway.hpp"
#include "repnet/lan/pieces.hpp"

namespace repnet::gateway {

/// Our end of the link to one peer.
///
/// Everything shares one pace, so that no queue builds up in a router, where it would delay DIS.
/// Urgent frames go first, and a chunk of a model only when the link would be idle, so DIS waits
/// for one chunk at most. Chunks stop soon after the peer's Wants do, so that a cut wastes little.
/// A packet that is too large for the path goes in fragments, unless the peer is of release 1.
/// While no chunk at all gets through, in either direction, only a few are tried.
class Link {
 public:
  struct Hooks {
    std::function<void(ByteView packet)> send;
    /// The largest packet that our own interface and settings allow towards the peer.
    std::function<std::size_t()> packet_ceiling;
  };
  enum class Fault : std::uint8_t { none, ours_are_lost, theirs_are_lost };

  Link(GatewayId self, std::uint64_t bits_per_second, Hooks hooks);

  /// The packet that this fragment completes, which is for on_packet().
  [[nodiscard]] std::optional<Bytes> on_fragment(const PacketHeader& header,
                                                 const Fragment& fragment);
  /// Notes a packet's arrival and takes what concerns the link itself. Its other frames are the
  /// caller's business.
  void on_packet(const Packet& packet, std::size_t bytes, Time now);

  /// Sends the frame ahead of any chunk, packed with others that come while the link is busy.
  void send(const Frame& frame, Time now);
  /// Adds our report of what we have heard.
  void send_wants(std::vector<Want> items, Time now);
  /// Sends a packet at the next advance(), so that the peer knows of us.
  void greet() noexcept { next_status_ = long_ago; }
  void set_standby(bool is_standby) noexcept;

  Time advance(Time now);

  [[nodiscard]] bool is_up(Time now) const;
  /// Whether it is up, and the peer is no standby.
  [[nodiscard]] bool is_relaying(Time now) const {
    return is_up(now) && !(peer_status_ && peer_status_->is_standby);
  }
  [[nodiscard]] Time last_heard() const noexcept { return last_heard_; }
  /// Nothing until it has been heard.
  [[nodiscard]] std::optional<GatewayId> peer() const noexcept { return peer_; }
  /// Nothing from a peer of release 1.
  [[nodiscard]] const std::optional<Status>& peer_status() const noexcept { return peer_status_; }
  [[nodiscard]] const PathMtu& path() const noexcept { return path_; }
  /// Whether chunks are being lost, every one, though smaller packets arrive.
  [[nodiscard]] Fault fault(Time now) const;
  [[nodiscard]] Uploads& uploads() noexcept { return uploads_; }
  [[nodiscard]] LinkStatus status(const LinkAddress& address, Time now) const;

 private:
  void on_restart();
  void on_reconnection();
  void on_wants(Wants wants, Time now);
  void on_probe(SizeProbe probe, Time now);
  void note_losses(const Deliveries& deliveries, Time now);
  void send_chunks(Time now);
  void send_status(Time now);
  void probe_path(Time now);
  void flush(Time now);
  void transmit(ByteView frames, std::uint64_t LinkBytes::* kind, Time now);
  void transmit_whole(const PacketHeader& header, ByteView frames, std::uint64_t LinkBytes::* kind,
                      Time now);
  [[nodiscard]] std::size_t packet_limit() const noexcept;
  [[nodiscard]] Duration wire_time(std::size_t packet_bytes) const;
  [[nodiscard]] bool may_send_chunks(Time now) const;
  [[nodiscard]] bool are_theirs_lost(Time now) const;

  GatewayId self_;
  Hooks hooks_;
  RateControl rate_;
  PathMtu path_;
  Uploads uploads_;
  LinkBytes sent_;
  LinkBytes received_;

  std::uint32_t serial_ = 0;
  Time idle_at_ = long_ago;  ///< When all that we have sent will have left.
  Bytes urgent_;
  bool urgent_has_dis_ = false;
  Time urgent_deadline_ = never;

  Status status_;
  Time next_status_ = long_ago;
  Duration idle_time_{};  ///< Since the last status.
  Time next_search_ = long_ago;

  Time last_wants_ = long_ago;
  std::optional<std::uint32_t> last_wants_serial_;
  /// Reports that cover nothing after this serial tell of a queue that we have since drained.
  std::optional<std::uint32_t> paused_at_serial_;
  std::optional<std::pair<std::uint32_t, Time>> timed_chunk_;  ///< Its serial, and when it went.
  Duration round_trip_{};
  std::size_t lost_in_a_row_ = 0;
  Time losing_since_ = long_ago;
  Time next_trial_ = long_ago;  ///< Of a chunk, while ours are lost.

  std::optional<GatewayId> peer_;
  std::optional<Status> peer_status_;
  Time last_heard_ = long_ago;
  Arrivals arrivals_;
  lan::PieceJoiner<std::pair<GatewayId, std::uint32_t>> fragments_{4096};
  Time last_asked_ = long_ago;
  Time waiting_since_ = never;       ///< For a chunk that we have asked for,
  std::int64_t missed_earlier_ = 0;  ///< and Arrivals::missed() at that time.
};

/// By the address that we send to.
using Links = std::map<LinkAddress, Link>;

}  // namespace repnet::gateway
