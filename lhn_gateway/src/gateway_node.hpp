#pragma once

#include "models/peer_responder.hpp"
#include "models/remote_lookup.hpp"
#include "repnet/dis/tag_finder.hpp"
#include "repnet/gateway.hpp"

namespace repnet::gateway {

/// All of a gateway but its sockets and its encryption: a server's node, with links to other sites.
///
/// It floods its LAN's DIS to them, and puts theirs on its LAN and through its own server, which
/// therefore collects their models as it would a local host's. The links are one more source for
/// that. To any other server on the LAN it answers in the place of the other sites' hosts, and
/// behind a server it does only that.
class GatewayNode : public server::ServerNode {
 public:
  using SendToPeer = std::function<void(const Endpoint& peer, ByteView packet)>;

  GatewayNode(lan::Environment& environment, const server::NodeInputs& inputs,
              const GatewayOptions& options, SendToPeer send);

  void send_ahead(std::vector<Checksum> checksums) { lookup_.send_ahead(std::move(checksums)); }

  /// Packets can now reach this peer.
  void on_connected(const Endpoint& peer) { link_to(peer).greet(); }
  /// False if the packet is malformed. @pre It has been authenticated.
  bool on_packet(const Endpoint& peer, ByteView bytes, Time now);

  void on_datagram(lan::Port port, const Endpoint& source, ByteView datagram, Time now) override;
  Time advance(Time now) override;

  [[nodiscard]] virtual GatewayStatus status(Time now) const;
  [[nodiscard]] server::Snapshot snapshot(Time now) override;

 private:
  void on_pdu(const dis::Pdu& pdu, const Endpoint& source, Time now) override;
  void on_message(const lan::Message& message, Time now) override;
  void on_request(const lan::Request& request, const Endpoint& source, Time now) override;
  std::optional<lan::TypeMatch> match(const EntityType& type) override;
  [[nodiscard]] bool owns(const lan::Request& request, Time now) const override;
  void on_progress(const lan::PartialRepresentation& partial, Time now) override;

  Link& link_to(const Endpoint& peer);
  void on_arrival(const Endpoint& peer, const Flood::Arrival& arrival, Time now);
  void on_remote_pdu(const dis::Pdu& pdu, const Endpoint& peer, GatewayId origin, Time now);
  void count_saving(Checksum checksum);
  void tend_links(Time now);
  [[nodiscard]] GatewayId self() const noexcept { return static_cast<GatewayId>(id()); }

  lan::Environment& environment_;
  GatewayOptions options_;
  SendToPeer send_;
  Links links_;
  std::set<Endpoint> logged_as_up_;
  Flood flood_{self(), links_};
  Directory directory_{flood_};
  RemoteLookup lookup_{*this, flood_, directory_};
  PeerSource peer_source_{*this, links_, directory_, std::bind_front(&RemoteLookup::seek, &lookup_),
                          options_.server.log};
  PeerResponder peer_responder_{*this, links_, directory_, peer_source_};
  dis::TagFinder tags_{network().numbering};
  GatewayStatus counts_;
  bool has_warned_of_exercise_ = false;
  Time next_tending_ = long_ago;
};

}  // namespace repnet::gateway
