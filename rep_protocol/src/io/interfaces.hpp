#pragma once

#include "repnet/detail/platform/sockets.hpp"
#include "repnet/network.hpp"

namespace repnet::lan {

struct Interface {
  platform::Adapter adapter;
  Address address;
  Address broadcast;

  /// The interface of this machine that has `address`.
  static Result<Interface> with(Address address);

  [[nodiscard]] bool is_broadcast(Address other) const noexcept {
    return other == broadcast || other.value == 0xFFFFFFFF;
  }
};

/// `options` with its default addresses filled in, unless its addresses do not fit together.
Result<NetworkOptions> with_defaults(NetworkOptions options, const Interface& interface);

}  // namespace repnet::lan
