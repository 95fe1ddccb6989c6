#pragma once

#include <random>

#include "repnet/dis/pdu.hpp"
#include "repnet/lan/lan_mtu.hpp"
#include "repnet/lan/machine.hpp"
#include "repnet/lan/malformed_warnings.hpp"
#include "repnet/lan/message.hpp"
#include "repnet/lan/pieces.hpp"
#include "repnet/limits.hpp"
#include "repnet/traffic.hpp"

namespace repnet::lan {

struct NodeSettings {
  NetworkOptions network;
  Limits limits;
  std::uint32_t seed = std::random_device{}();  ///< For the node's ID and its random delays.
};

/// One program's presence on the LAN: it turns datagrams into PDUs, messages and requests for a
/// subclass, and gives the state machines inside that subclass their means to speak.
class Node : public Machine {
 public:
  Node(Environment& environment, const NodeSettings& settings);

  void on_datagram(Port port, const Endpoint& source, ByteView datagram, Time now) override;

  void on_send_failures(std::size_t count) override { traffic_.send_failures += count; }
  void on_mtu(std::size_t bytes) override { mtu_.set_interface_mtu(bytes); }
  void on_reconnected(Time now) override { revive(now); }

  /// Counts what a reader has passed over, and warns of a sender's first malformed PDU.
  void account_for(const dis::PduReader& reader, const Endpoint& source, Time now);

  void send(Payload payload);
  /// In pieces, if it is too large. Returns the bytes that it took, with IP's and UDP's headers.
  std::size_t send(const Symbol& symbol, Time now);
  /// In as few offers as will hold them.
  void send(std::span<const Offer::Item> items, Time now);
  /// Sends padding of the largest size, and a check of that size.
  void send_size_probe(Time now);
  void send(const dis::Body& body, Time now);
  void send(Request request, Time now);
  void defer(WorkQueue queue, std::function<Continuation()> work) {
    environment_.defer(queue, std::move(work));
  }

  /// A wait of 0 to 4 ms, during which a neighbour may speak for us. Short ones are rare, so that
  /// even among a thousand neighbours few speak before the first of them is heard.
  [[nodiscard]] Duration random_delay();

  [[nodiscard]] NodeId id() const noexcept { return id_; }
  [[nodiscard]] const NetworkOptions& network() const noexcept { return settings_.network; }
  [[nodiscard]] const Limits& limits() const noexcept { return settings_.limits; }
  [[nodiscard]] Traffic& traffic() noexcept { return traffic_; }
  [[nodiscard]] const LanMtu& mtu() const noexcept { return mtu_; }

 protected:
  /// Each PDU of our exercise, requests apart.
  virtual void on_pdu(const dis::Pdu& pdu, const Endpoint& source, Time now) = 0;
  /// Each message of our exercise but for requests and those about sizes, and each GatewayBeacon.
  virtual void on_message(const Message& message, Time now) = 0;
  /// Each request, whichever port it came on.
  virtual void on_request(const Request& request, const Endpoint& source, Time now) = 0;
  /// What has been given up on is worth asking for again at this time.
  virtual void revive(Time /*soon*/) {}

 private:
  void on_dis_datagram(const Endpoint& source, ByteView datagram, Time now);
  void warn_of(const Endpoint& source, std::string_view cause, Time now);
  void on_transfer_datagram(const Endpoint& source, ByteView datagram, Time now);
  void on_piece(const Message& message, const Piece& piece, Time now);
  void on_size_check(const Message& message, const SizeCheck& check, Time now);
  void on_size_report(const Message& message, const SizeReport& report, Time now);
  /// Returns the bytes that it took, with IP's and UDP's headers.
  std::size_t transmit(ByteView datagram);
  std::size_t transmit_and_check(ByteView datagram, Time now);

  Environment& environment_;
  NodeSettings settings_;
  std::mt19937 random_;
  NodeId id_;
  Traffic traffic_;
  MalformedWarnings malformed_;
  LanMtu mtu_;
  PieceJoiner<std::pair<NodeId, std::uint16_t>> pieces_{256};
  std::uint16_t datagrams_in_pieces_ = 0;
  Time next_revival_ = long_ago;
  Bytes scratch_;
};

}  // namespace repnet::lan
