#pragma once

#include "repnet/detail/platform/sockets.hpp"
#include "repnet/network.hpp"

namespace repnet::lan {

struct Interface {
  platform::Adapter adapter;
  Address address;
  Address broadcast;

  [[nodiscard]] static std::vector<Interface> all();
  /// The interface of this machine that has `address`.
  static Result<Interface> with(Address address);

  /// What has become of this one: the interface that has its address now, or else its name. A VPN
  /// that restarts may change either.
  [[nodiscard]] std::optional<Interface> successor() const;
  /// Whether sockets that were opened on this one work on the other.
  [[nodiscard]] bool is_same(const Interface& other) const noexcept {
    return adapter.index == other.adapter.index && address == other.address &&
           broadcast == other.broadcast;
  }

  [[nodiscard]] bool is_broadcast(Address other) const noexcept {
    return other == broadcast || other.value == 0xFFFFFFFF;
  }
};

/// `options` with its default addresses filled in, unless its addresses do not fit together.
Result<NetworkOptions> with_defaults(NetworkOptions options, const Interface& interface);
/// `options` with the addresses that were those of `from` replaced by those of `to`.
[[nodiscard]] NetworkOptions moved(NetworkOptions options, const Interface& from,
                                   const Interface& to);

}  // namespace repnet::lan
