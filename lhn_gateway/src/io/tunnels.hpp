#pragma once

#include <functional>
#include <map>
#include <random>

#include "io/dtls_session.hpp"
#include "repnet/link_address.hpp"
#include "repnet/log.hpp"
#include "repnet/time.hpp"

namespace repnet::gateway {

/// Keeps a DTLS session with each peer, on one socket. Each datagram starts with the number of its
/// session, so two gateways can dial each other at once, and a new handshake, real or replayed,
/// never disturbs a session that works.
class Tunnels {
 public:
  struct Hooks {
    std::function<void(const LinkAddress&, ByteView datagram)> send;
    std::function<void(const LinkAddress&)> on_connected;
    /// Returns false for a malformed packet.
    std::function<bool(const LinkAddress&, ByteView packet, Time)> on_packet;
    Log log;
  };

  /// With no context, packets go as they are.
  Tunnels(std::unique_ptr<DtlsContext> context, std::vector<LinkAddress> to_dial, Hooks hooks);

  void on_datagram(const LinkAddress& source, ByteView datagram, Time now);
  /// Does nothing while there is no session with the peer.
  void send(const LinkAddress& peer, ByteView packet);
  Time advance(Time now);

  [[nodiscard]] std::uint64_t refused() const noexcept { return refused_; }

 private:
  using Number = std::uint32_t;
  struct Session {
    DtlsSession dtls;
    LinkAddress peer;
    bool is_ours = false;  ///< We dialled.
    Time heard{};          ///< Of the last packet, or else when it began.
  };

  void receive(Number number, ByteView datagram, const LinkAddress& source, Time now);
  void deliver(const LinkAddress& peer, ByteView packet, Time now);
  void answer(Number number, const LinkAddress& source, Time now);
  void dial(const LinkAddress& peer, Time now);
  void transmit(Number number, const LinkAddress& peer, ByteView bytes) const;
  void end(Number number);
  void refuse(const LinkAddress& source, std::string_view why, Time now);

  std::unique_ptr<DtlsContext> context_;
  std::vector<LinkAddress> to_dial_;
  Hooks hooks_;
  std::random_device random_;
  std::map<Number, Session> sessions_;
  std::map<LinkAddress, Number> in_use_;  ///< With each peer, the session that it last spoke on.
  Time next_round_ = long_ago;
  std::uint64_t refused_ = 0;
  std::map<std::string_view, Time>
      last_logged_;  ///< By reason, so that a flood cannot fill the log.
};

}  // namespace repnet::gateway
