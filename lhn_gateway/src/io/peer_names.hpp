#pragma once

#include <map>

#include "io/socket_address.hpp"
#include "repnet/lan/machine.hpp"
#include "repnet/log.hpp"

namespace repnet::gateway {

/// Where the peers that were given by name, or in IPv6, are now.
///
/// A link is known by what the user wrote, so it outlives a change of address. While a peer is
/// silent its name is looked up again and again, and each of its addresses is tried in turn.
class PeerNames {
 public:
  PeerNames(lan::Environment& environment, const std::vector<LinkAddress>& peers, Log log);

  /// Nothing until a name has been looked up.
  [[nodiscard]] std::optional<SocketAddress> address_of(const LinkAddress& peer) const;
  /// The peer that is at this numeric address, or else that address.
  [[nodiscard]] LinkAddress peer_at(const LinkAddress& number) const;
  /// Call for each packet that is authentic.
  void on_heard(const LinkAddress& peer, Time now);
  Time advance(Time now);

 private:
  struct Name {
    std::optional<SocketAddress> address;
    LinkAddress number;  ///< Of `address`.
    std::size_t lookups = 0;
    Time next_lookup = long_ago;
    bool is_being_looked_up = false;
    bool has_failed = false;
  };

  void on_looked_up(const LinkAddress& peer, const Result<std::vector<SocketAddress>>& found,
                    Time now);

  lan::Environment& environment_;
  Log log_;
  std::map<LinkAddress, Name> names_;
};

}  // namespace repnet::gateway
