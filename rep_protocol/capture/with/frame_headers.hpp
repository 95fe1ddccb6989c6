#pragma once

// The link, IPv4 and UDP headers of a captured frame.

#include "repnet/capture.hpp"

namespace repnet {

/// The IPv4 packet in a frame, which is empty if the frame holds something else. Nothing for a
/// link type that we cannot read.
std::optional<ByteView> ip_packet(int link_type, ByteView frame);

/// A whole UDP packet or a piece of one.
struct Fragment {
  Address source;
  Address destination;
  std::uint16_t id = 0;
  std::size_t offset = 0;
  bool is_last = false;
  ByteView bytes;
};

std::optional<Fragment> udp_fragment(ByteView packet);

/// `packet` is the whole UDP packet of which `fragment` is a piece.
std::optional<CapturedDatagram> parse_udp(const Fragment& fragment, ByteView packet);

}  // namespace repnet
