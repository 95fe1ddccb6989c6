#pragma once

#include <map>

#include "repnet/lan/node.hpp"

namespace repnet::gateway {

/// Sees that one gateway on a LAN relays, and that the others stand by.
///
/// Each sends a beacon, and the best of those that are heard relays: one with a link before one
/// without, then the one that is relaying already, and then the lowest ID. A gateway of release 1
/// sends no such beacon and always relays. It is known as a server that sends DIS, and it wins.
class Election {
 public:
  Election(lan::Node& node, std::optional<std::uint8_t> only_exercise);

  void on_message(const lan::Message& message, Time now);
  /// Call for each datagram of DIS that could be relayed.
  void on_dis(const Endpoint& source);
  Time advance(bool has_link, Time now);

  /// Whether what comes from there is another gateway's delivery, which must never be relayed.
  [[nodiscard]] bool is_gateway(const Endpoint& source) const;
  /// False for the first tenth of a second, in which the others answer.
  [[nodiscard]] bool is_decided() const noexcept { return !own_.is_new; }
  [[nodiscard]] bool is_relaying() const noexcept { return own_.is_relaying; }
  /// For the log: who relays and who stands by.
  [[nodiscard]] std::string describe() const;

 private:
  /// A server or a gateway.
  struct Neighbour {
    lan::NodeId id{};
    Time heard{};
    std::optional<lan::GatewayBeacon> beacon;
    bool sends_dis = false;
  };

  /// Whether it relays the same DIS as we do.
  [[nodiscard]] bool is_rival(const Neighbour& other) const;
  [[nodiscard]] bool outranks_us(const Neighbour& other) const;

  lan::Node& node_;
  lan::GatewayBeacon own_;
  std::map<Endpoint, Neighbour> neighbours_;
  Time deciding_at_ = never;
  Time last_beacon_ = long_ago;
  bool owes_beacon_ = false;
};

}  // namespace repnet::gateway
