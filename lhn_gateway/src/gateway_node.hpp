#pragma once

#include "models/remote_lookup.hpp"
#include "repnet/dis/tag_finder.hpp"
#include "repnet/gateway.hpp"

namespace repnet::gateway {

/// All of a gateway but its sockets and its encryption: a presence on the LAN, and the links.
class GatewayNode final : public lan::Node {
 public:
  using SendToPeer = std::function<void(const Endpoint& peer, ByteView packet)>;

  GatewayNode(lan::Environment& environment, const lan::NodeSettings& settings,
              const GatewayOptions& options, const Store& store, Trust trust, SendToPeer send);

  void send_ahead(std::vector<Checksum> checksums) { lookup_.send_ahead(std::move(checksums)); }

  /// Packets can now reach this peer.
  void on_connected(const Endpoint& peer) { link_to(peer).greet(); }
  /// False if the packet is malformed. @pre It has been authenticated.
  bool on_packet(const Endpoint& peer, ByteView bytes, Time now);

  void on_datagram(lan::Port port, const Endpoint& source, ByteView datagram, Time now) override;
  Time advance(Time now) override;

  [[nodiscard]] GatewayStatus status(Time now) const;

 private:
  void on_pdu(const dis::Pdu& pdu, const Endpoint& source, Time now) override;
  void on_message(const lan::Message& message, Time now) override;
  void on_request(const lan::Request& request, const Endpoint& source, Time now) override;

  Link& link_to(const Endpoint& peer);
  void on_arrival(const Flood::Arrival& arrival, Time now);
  void note_remote_models(ByteView datagram, GatewayId origin, Time now);
  void count_saving(Checksum checksum);
  void tend_links(Time now);
  [[nodiscard]] GatewayId self() const noexcept { return static_cast<GatewayId>(id()); }

  lan::Environment& environment_;
  GatewayOptions options_;
  Store store_;
  SendToPeer send_;
  Links links_;
  std::set<Endpoint> logged_as_up_;
  Flood flood_{self(), links_};
  Directory directory_{flood_};
  Courier courier_;
  RemoteLookup lookup_{*this, flood_, directory_, courier_};
  dis::TagFinder tags_{network().numbering};
  GatewayStatus counts_;
  bool has_warned_of_exercise_ = false;
  Time next_tending_ = long_ago;
};

}  // namespace repnet::gateway
