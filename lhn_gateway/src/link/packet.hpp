#pragma once

// What gateways say to each other, inside DTLS. docs/gateway.md has the layouts.

#include <optional>
#include <variant>
#include <vector>

#include "repnet/digest.hpp"
#include "repnet/lan/blob_set.hpp"

namespace repnet::gateway {

/// Chosen at random as a gateway starts, so it also tells one boot from the next.
enum class GatewayId : std::uint32_t {};

/// With all headers this makes 1,400 bytes of IP, which passes through a VPN unfragmented.
inline constexpr std::size_t max_packet_bytes = 1339;
/// Ethernet, IP, UDP, the session's number, and DTLS's header and tag.
inline constexpr std::size_t wire_overhead = 14 + 20 + 8 + 4 + 13 + 16;
/// What a packet leaves of the MTU, in IPv4 and in IPv6.
inline constexpr std::size_t ipv4_overhead = wire_overhead - 14;
inline constexpr std::size_t ipv6_overhead = ipv4_overhead + 20;

/// A piece of something that is for every site.
struct Flooded {
  enum class Content : std::uint8_t { dis, lookup };
  static constexpr std::size_t max_bytes = 1300;

  GatewayId origin{};
  std::uint32_t sequence = 0;  ///< The pieces of one thing have consecutive numbers.
  std::uint8_t hops = 0;
  Content content = Content::dis;
  std::uint8_t piece = 0;
  std::uint8_t pieces = 1;
  ByteView bytes;
};

/// A first picture or a blob.
struct ObjectRef {
  Checksum checksum;
  bool is_picture = false;
  std::uint32_t selector = 0;  ///< A picture's appearance bits, or a blob's row.
  auto operator<=>(const ObjectRef&) const = default;
};

/// The asker's name for one download.
enum class Ticket : std::uint32_t {};

struct Want {
  /// Chunks further than this beyond `first_missing` are neither reported nor sent.
  static constexpr std::uint32_t window = 4096;
  /// No route is this long, so a Want that has come so far is going round in a loop.
  static constexpr std::uint8_t max_relays = 32;

  Ticket ticket{};
  ObjectRef object;
  std::uint32_t first_missing = 0;
  lan::BlobSet held;  ///< Chunks, counted from `first_missing`.
  /// How many gateways in a row have passed it on, up to 127. In a loop it grows without end.
  std::uint8_t relays = 0;
};

/// All that a gateway wants of a peer just now, most urgent first. It replaces the last, so
/// neither side has state to recover after a cut or a restart.
struct Wants {
  std::uint32_t heard_serial = 0;  ///< What was sent up to here, and is still wanted, was lost.
  /// The least one-way delay of full packets since the last, in microseconds, on unrelated clocks.
  std::optional<std::uint32_t> delay_us;
  std::vector<Want> items;
};

struct Chunk {
  static constexpr std::size_t max_bytes = 1311;

  Ticket ticket{};
  std::uint32_t total_bytes = 0;
  std::uint32_t index = 0;
  ByteView bytes;
};

/// Nobody on the peer's side has it.
struct Refusal {
  Ticket ticket{};
};

/// What a gateway says of itself each second. Release 1 sends none, and knows none of the frames
/// below.
struct Status {
  /// What has lately set the pace of the models that it sends on this link.
  enum class Limit : std::uint8_t { link, stated_rate, source };

  bool is_standby = false;  ///< Nothing is to be flooded to it.
  Limit limit = Limit::link;
  bool operator==(const Status&) const = default;
};

/// A piece of the frames of a packet that is too large for the path. All have that packet's header.
struct Fragment {
  static constexpr std::size_t overhead = 5;

  std::uint8_t index = 0;
  std::uint8_t count = 0;
  ByteView bytes;
};

/// Asks whether packets of some size arrive. Each that is padded to that size is followed by one
/// that is not, and both are echoed.
struct SizeProbe {
  std::uint16_t packet_bytes = 0;
  bool is_padded = false;
  bool is_echo = false;  ///< Then `is_padded` tells of the probe that came.
};

/// The chunks that were sent for this ticket have proved wrong. It is to be asked for afresh.
struct Recall {
  Ticket ticket{};
};

/// Each alternative's position is its number on the wire.
using Frame = std::variant<Flooded, Wants, Chunk, Refusal, Status, Fragment, SizeProbe, Recall>;

struct PacketHeader {
  static constexpr std::size_t bytes = 13;

  GatewayId from{};
  std::uint32_t serial = 0;
  std::uint32_t sent_us = 0;  ///< The sender's clock, which wraps.
};

struct Packet {
  PacketHeader header;
  std::vector<Frame> frames;
};

void append(const PacketHeader& header, Bytes& packet);
void append(const Frame& frame, Bytes& packet);
/// Adds a frame that means nothing, so that a packet of these frames has this size.
void pad_frames(Bytes& frames, std::size_t packet_bytes);

/// Nothing if it is malformed or of a later version. Frames of unknown kinds are skipped. The
/// result views `packet`.
[[nodiscard]] std::optional<Packet> decode_packet(ByteView packet);

/// Whether `a` comes after `b`, on a counter that wraps.
[[nodiscard]] constexpr bool is_after(std::uint32_t a, std::uint32_t b) noexcept {
  return static_cast<std::int32_t>(a - b) > 0;
}

}  // namespace repnet::gateway
