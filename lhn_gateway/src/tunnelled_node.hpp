#pragma once

#include <atomic>

#include "gateway_node.hpp"
#include "io/link_socket.hpp"
#include "io/peer_names.hpp"
#include "io/tunnels.hpp"
#include "repnet/lan/driver.hpp"

namespace repnet::gateway {

/// A node whose packets go through tunnels, which run on its thread, and then through real sockets.
class TunnelledNode final : public GatewayNode {
 public:
  TunnelledNode(lan::Driver& driver, const server::NodeInputs& inputs,
                const GatewayOptions& options, std::vector<const LinkSocket*> sockets,
                std::unique_ptr<DtlsContext> dtls);

  /// Called on a socket's thread.
  void receive(const SocketAddress& source, Bytes datagram);
  Time advance(Time now) override;
  void set_keys(LinkKeys keys, Time now) { tunnels_.set_keys(std::move(keys), now); }

  [[nodiscard]] GatewayStatus status(Time now) const override;
  [[nodiscard]] lan::Driver& driver() const noexcept { return driver_; }

 private:
  [[nodiscard]] std::size_t packet_ceiling(const LinkAddress& peer, std::size_t mtu) const override;
  void transmit(const LinkAddress& peer, ByteView datagram);
  void on_mismatch(const LinkAddress& source, std::string_view why, Time now);
  bool on_authentic(const LinkAddress& peer, ByteView packet, Time now);

  lan::Driver& driver_;
  Log log_;
  std::vector<const LinkSocket*> sockets_;
  PeerNames names_;
  Tunnels tunnels_;
  std::atomic<std::size_t> waiting_ = 0;
  Time next_send_warning_ = long_ago;
};

}  // namespace repnet::gateway
