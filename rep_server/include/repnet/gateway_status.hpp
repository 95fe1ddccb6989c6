#pragma once

// What a gateway tells of itself, here so that the server inside it can show it.

#include <vector>

#include "repnet/network.hpp"

namespace repnet {

/// One direction of a link. Bytes are those on the wire, down to the Ethernet header.
struct LinkBytes {
  std::uint64_t dis = 0;
  std::uint64_t models = 0;
  std::uint64_t control = 0;
};

struct LinkStatus {
  Endpoint peer;
  bool is_up = false;
  std::uint64_t bits_per_second = 0;  ///< What the link is now believed to carry.
  LinkBytes sent;
  LinkBytes received;
};

struct GatewayStatus {
  std::vector<LinkStatus> links;
  std::uint64_t datagrams_relayed = 0;    ///< From our LAN.
  std::uint64_t datagrams_delivered = 0;  ///< Onto our LAN.
  std::uint64_t duplicates_dropped = 0;
  std::uint64_t requests_screened = 0;
  std::uint64_t datagrams_refused = 0;  ///< From the link: forged, replayed or malformed.
  std::uint64_t blobs_fetched = 0;
  /// Of representations that other sites announced, what was already here and did not cross.
  std::uint64_t bytes_saved = 0;
};

}  // namespace repnet
