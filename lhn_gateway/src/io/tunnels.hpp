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
///
/// That is also how a key is changed with no packet lost. While a session is not under the
/// preferred key, the caller keeps trying for one that is, and each side moves to it on hearing it.
/// A session under a key that has been taken away is ended only once there has been time for that.
class Tunnels {
 public:
  struct Hooks {
    std::function<void(const LinkAddress&, ByteView datagram)> send;
    std::function<void(const LinkAddress&)> on_connected;
    /// Returns false for a malformed packet.
    std::function<bool(const LinkAddress&, ByteView packet, Time)> on_packet;
    Log log;
    /// This address is being refused for a reason that will not pass. May be empty.
    std::function<void(const LinkAddress&, std::string_view why, Time)> on_mismatch;
  };

  /// With no context, packets go as they are.
  Tunnels(std::unique_ptr<DtlsContext> context, std::vector<LinkAddress> to_dial, Hooks hooks);

  void on_datagram(const LinkAddress& source, ByteView datagram, Time now);
  /// Does nothing while there is no session with the peer.
  void send(const LinkAddress& peer, ByteView packet);
  Time advance(Time now);
  /// @pre There is a context.
  void set_keys(LinkKeys keys, Time now);

  [[nodiscard]] std::uint64_t refused() const noexcept { return refused_; }

  static constexpr std::string_view wrong_key =
      "it has another key; give both gateways the same --key-file";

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
  void dial(const LinkAddress& peer, const LinkKey& key, Time now);
  void use(Number number, Time now);
  /// Null unless the peer has been heard on it just now.
  [[nodiscard]] const Session* working_session(const LinkAddress& peer, Time now) const;
  /// Higher for the preferred key, and 0 for one that has been taken away.
  [[nodiscard]] std::size_t rank_of(const Session& session) const;
  void log_keys() const;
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
  std::size_t rounds_ = 0;
  Time keys_changed_at_ = long_ago;
  std::uint64_t refused_ = 0;
  std::map<std::string_view, Time>
      last_logged_;  ///< By reason, so that a flood cannot fill the log.
};

}  // namespace repnet::gateway
