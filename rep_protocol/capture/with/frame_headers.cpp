#include "frame_headers.hpp"

#include <pcap/pcap.h>

#include "repnet/byte_io.hpp"

namespace repnet {

std::optional<ByteView> ip_packet(int link_type, ByteView frame) {
  constexpr std::uint16_t ipv4 = 0x0800;
  ByteReader in{frame};
  std::uint16_t protocol = ipv4;
  switch (link_type) {
    case DLT_EN10MB:
    case DLT_LINUX_SLL:
      in.skip(link_type == DLT_EN10MB ? 12 : 14);
      for (protocol = in.read<std::uint16_t>(); protocol == 0x8100 || protocol == 0x88A8;) {
        in.skip(2);  // A VLAN tag.
        protocol = in.read<std::uint16_t>();
      }
      break;
    case DLT_LINUX_SLL2:
      protocol = in.read<std::uint16_t>();
      in.skip(18);
      break;
    case DLT_NULL:
    case DLT_LOOP:
      in.skip(4);
      break;
    case DLT_RAW:
    case DLT_IPV4:
      break;
    default:
      return std::nullopt;
  }
  return protocol == ipv4 ? in.rest() : ByteView{};
}

std::optional<Fragment> udp_fragment(ByteView packet) {
  constexpr std::uint8_t udp = 17;
  constexpr std::size_t least_header = 20;
  ByteReader in{packet};
  const auto version_and_length = in.read<std::uint8_t>();
  const std::size_t header = 4 * (version_and_length & 15U);
  in.skip(1);
  const std::size_t length = std::min<std::size_t>(in.read<std::uint16_t>(), packet.size());
  const auto id = in.read<std::uint16_t>();
  const auto placing = in.read<std::uint16_t>();
  in.skip(1);
  const auto protocol = in.read<std::uint8_t>();
  in.skip(2);
  const Address source{in.read<std::uint32_t>()};
  const Address destination{in.read<std::uint32_t>()};
  if (!in.ok() || version_and_length >> 4 != 4 || protocol != udp || header < least_header ||
      header > length) {
    return std::nullopt;
  }
  return Fragment{source,
                  destination,
                  id,
                  8 * (placing & 0x1FFFU),
                  (placing & 0x2000) == 0,
                  packet.subspan(header, length - header)};
}

std::optional<CapturedDatagram> parse_udp(const Fragment& fragment, ByteView packet) {
  constexpr std::size_t udp_header = 8;
  ByteReader in{packet};
  CapturedDatagram datagram{.source = {fragment.source, in.read<std::uint16_t>()},
                            .destination = {fragment.destination, in.read<std::uint16_t>()}};
  const std::size_t length = in.read<std::uint16_t>();
  in.skip(2);
  if (!in.ok() || length < udp_header) return std::nullopt;
  datagram.payload = to_bytes(in.take(std::min(length - udp_header, in.rest().size())));
  return datagram;
}

}  // namespace repnet
