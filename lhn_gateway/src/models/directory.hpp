#pragma once

#include <set>

#include "relay/flood.hpp"
#include "repnet/dis/entity_id.hpp"

namespace repnet::gateway {

/// Where each representation can be had, on our own LAN or behind which peer, and which peers are
/// asking us for it.
class Directory {
 public:
  explicit Directory(const Flood& flood) : flood_{flood} {}

  void note_local(Checksum checksum, const dis::EntityId& owner, Time now);
  /// True if no other site was known to have it.
  bool note_remote(Checksum checksum, GatewayId origin, Time now);
  /// `relays` is that of the peer's Want.
  void note_asker(Checksum checksum, const LinkAddress& peer, std::uint8_t relays, Time now);
  void expire(Time now);
  void forget_other_sites() noexcept;

  /// An entity whose host is to be asked, if our own LAN has lately offered it.
  [[nodiscard]] std::optional<dis::EntityId> local_owner(Checksum checksum, Time now) const;
  /// Whether another site has it, and our own LAN has not lately offered it.
  [[nodiscard]] bool is_elsewhere(Checksum checksum, Time now) const;
  /// How many gateways in a row would have passed on a Want of ours: 0 unless a peer is asking.
  [[nodiscard]] std::uint8_t relays(Checksum checksum, Time now) const;

  /// The peer on the way to the nearest site that has it, unless that peer is one of `shunned`
  /// or is asking us for it, in which case each would wait on the other.
  /// `preferred` wins over nearer ones, so long as it is on the way to such a site at all.
  [[nodiscard]] std::optional<LinkAddress> next_hop(Checksum checksum,
                                                    const std::set<LinkAddress>& shunned,
                                                    const std::optional<LinkAddress>& preferred,
                                                    Time now) const;

 private:
  struct Entry {
    dis::EntityId owner;
    Time heard_locally = long_ago;
    std::map<GatewayId, Time> origins;
    std::map<LinkAddress, std::pair<Time, std::uint8_t>> askers;  ///< Until when, and their relays.
  };

  /// Null if the directory is full.
  Entry* entry_for(Checksum checksum);

  const Flood& flood_;
  std::map<Checksum, Entry> entries_;
};

}  // namespace repnet::gateway
