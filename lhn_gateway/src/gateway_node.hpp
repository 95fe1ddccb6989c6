#pragma once

#include "link/link_log.hpp"
#include "link/site_list.hpp"
#include "models/peer_responder.hpp"
#include "models/remote_lookup.hpp"
#include "relay/election.hpp"
#include "repnet/dis/tag_finder.hpp"
#include "repnet/gateway.hpp"

namespace repnet::gateway {

/// All of a gateway but its sockets and its encryption: a server's node, with links to other sites.
///
/// It floods its LAN's DIS to them, and puts theirs on its LAN and through its own server, which
/// therefore collects their models as it would a local host's. The links are one more source for
/// that. To any other server on the LAN it answers in the place of the other sites' hosts, and
/// behind a server it does only that. As a standby it keeps its links up and its store filled,
/// and relays nothing.
class GatewayNode : public server::ServerNode {
 public:
  using SendToPeer = std::function<void(const LinkAddress& peer, ByteView packet)>;

  GatewayNode(lan::Environment& environment, const server::NodeInputs& inputs,
              const GatewayOptions& options, SendToPeer send);

  void send_ahead(std::vector<Checksum> checksums) { lookup_.send_ahead(std::move(checksums)); }

  /// Until this is called, everything is shared.
  void restrict_to(Sharing sharing);
  void set_signers(Trust signers) { sharing_.set_signers(std::move(signers)); }

  /// Packets can now reach this peer.
  void on_connected(const LinkAddress& peer) { link_to(peer).greet(); }
  /// False if the packet is malformed. @pre It has been authenticated.
  bool on_packet(const LinkAddress& peer, ByteView bytes, Time now);

  void on_datagram(lan::Port port, const Endpoint& source, ByteView datagram, Time now) override;
  Time advance(Time now) override;

  [[nodiscard]] virtual GatewayStatus status(Time now) const;
  [[nodiscard]] server::Snapshot snapshot(Time now) override;

 protected:
  [[nodiscard]] SiteList& sites() noexcept { return sites_; }
  /// The largest packet that fits this MTU, and that of the interface that leads to the peer.
  [[nodiscard]] virtual std::size_t packet_ceiling(const LinkAddress& /*peer*/,
                                                   std::size_t mtu) const {
    return mtu - ipv4_overhead;
  }

 private:
  void on_pdu(const dis::Pdu& pdu, const Endpoint& source, Time now) override;
  void on_message(const lan::Message& message, Time now) override;
  void on_request(const lan::Request& request, const Endpoint& source, Time now) override;
  std::optional<lan::TypeMatch> match(const EntityType& type) override;
  [[nodiscard]] bool owns(const lan::Request& request, Time now) const override;
  void on_progress(const lan::PartialRepresentation& partial, Time now) override;
  [[nodiscard]] std::optional<lan::Content> passing(const BlobEntry& entry) const override {
    return peer_source_.downloads().passing(entry.digest);
  }

  Link& link_to(const LinkAddress& peer);
  void on_arrival(const Flood::Arrival& arrival, Time now);
  void on_remote_pdu(const dis::Pdu& pdu, GatewayId origin, Time now);
  void on_frames(const LinkAddress& peer, const Packet& packet, std::size_t bytes, Time now);
  Time take_role(Time now);
  void count_saving(Checksum checksum);
  void tend_links(Time now);
  [[nodiscard]] GatewayId self() const noexcept { return static_cast<GatewayId>(id()); }

  lan::Environment& environment_;
  GatewayOptions options_;
  SendToPeer send_;
  Links links_;
  SiteList sites_{options_.all_peers()};
  LinkLog link_log_{options_.server.log};
  Election election_{*this, options_.only_exercise};
  bool is_relaying_ = true;
  std::string logged_role_;
  Flood flood_{self(), links_};
  Directory directory_{flood_};
  Sharing sharing_{options_.server.log};
  RemoteLookup lookup_{*this, flood_, directory_, sharing_};
  PeerSource peer_source_{*this, links_, directory_, std::bind_front(&RemoteLookup::seek, &lookup_),
                          options_.server};
  PeerResponder peer_responder_{*this, links_, directory_, peer_source_, lookup_, sharing_};
  dis::TagFinder tags_{network().numbering};
  GatewayStatus counts_;
  bool has_warned_of_exercise_ = false;
  Time next_tending_ = long_ago;
};

}  // namespace repnet::gateway
