#pragma once

// What travels on the transfer port. docs/protocol.md has the layouts.

#include <optional>
#include <variant>
#include <vector>

#include "repnet/description.hpp"
#include "repnet/lan/request.hpp"
#include "repnet/lan/type_match.hpp"
#include "repnet/network.hpp"

namespace repnet::lan {

/// Chosen at random by each program as it starts.
enum class NodeId : std::uint32_t {};

/// A thing in transit: a blob or a first picture.
struct ObjectId {
  enum class Kind : std::uint8_t { picture, blob };

  // The order of these fields is the order of sending: first pictures, then the smallest.
  Kind kind = Kind::blob;
  std::uint32_t size = 0;
  std::uint64_t name = 0;    ///< A picture's checksum, or the first 8 bytes of a blob's digest.
  std::uint8_t variant = 0;  ///< Tells apart the pictures of different states.

  [[nodiscard]] static ObjectId of(const Digest& digest, std::uint64_t size) noexcept;
  [[nodiscard]] static ObjectId of(const BlobEntry& entry) noexcept {
    return of(entry.digest, entry.size);
  }
  auto operator<=>(const ObjectId&) const = default;
};

/// One datagram's worth of an object, or of parity over one of its blocks.
struct Symbol {
  static constexpr std::size_t overhead = 34;
  static constexpr std::size_t max_datagram_bytes = 1466;

  ObjectId object;
  std::uint16_t block = 0;
  std::uint8_t index = 0;
  std::uint16_t serial = 0;        ///< Counts the object's symbols as they are sent, and wraps.
  std::uint16_t remaining_ms = 0;  ///< Until its last queued symbol; 0 if this is the last.
  ByteView bytes;
};

/// How many more symbols a receiver needs. Any fresh ones will do, so one repair serves everyone.
struct RepairRequest {
  struct Shortfall {
    std::uint16_t block = 0;
    std::uint8_t symbols = 0;
    bool operator==(const Shortfall&) const = default;
  };
  [[nodiscard]] static constexpr std::size_t max_shortfalls(std::size_t datagram_bytes) noexcept {
    return (datagram_bytes - 33) / 3;
  }

  NodeId sender{};
  ObjectId object;
  std::uint16_t last_serial = 0;  ///< The latest that the receiver had heard when it counted.
  std::vector<Shortfall> shortfalls;
};

/// What a sender has queued, so that nobody asks for it again.
struct Offer {
  struct Item {
    Checksum checksum;
    bool picture = false;
    BlobSet blobs;
    bool is_distant = false;  ///< Still crossing a slow link, so there may be a long silence.
  };
  std::vector<Item> items;

  /// As few offers as will hold the items, none too large for a datagram.
  [[nodiscard]] static std::vector<Offer> in_datagrams(std::span<const Item> items,
                                                       std::size_t datagram_bytes);
};

/// "A server is here."
struct Beacon {
  std::uint32_t revision = 0;  ///< Changes when the server comes to hold something new.
};

/// "Is a server there?" Saves a new host from waiting a second to find out.
struct Probe {};

/// Which representation to draw for an entity type.
struct TypeAnswer {
  EntityType wanted;
  std::optional<TypeMatch> match;
  bool from_server = false;
};

/// A piece of a datagram that is too large for the LAN.
struct Piece {
  static constexpr std::size_t overhead = 28;

  std::uint16_t number = 0;  ///< Counts the sender's datagrams that go in pieces.
  std::uint8_t index = 0;
  std::uint8_t count = 0;  ///< 0 in one that is only padding.
  ByteView bytes;
};

/// "I have just sent datagrams of at least this size."
struct SizeCheck {
  std::uint16_t bytes = 0;
};

/// "Yours of this size do not reach me."
struct SizeReport {
  NodeId sender{};
  std::uint16_t bytes = 0;
};

/// "A gateway is here." It is for the other gateways, whatever their exercise.
struct GatewayBeacon {
  std::uint16_t dis_port = 0;
  std::optional<std::uint8_t> only_exercise;
  bool is_relaying = false;
  bool has_link = false;
  bool is_new = false;  ///< It has just started, and the others are to answer at once.
};

/// Each alternative's position is its number on the wire. Those from Piece on travel inside an
/// Offer that release 1 passes over, where it would count an unknown kind as malformed.
using Payload = std::variant<Symbol, RepairRequest, Offer, Beacon, Probe, TypeAnswer, Request,
                             Piece, SizeCheck, SizeReport, GatewayBeacon>;

struct Message {
  NodeId from{};
  std::uint8_t exercise = 1;
  Payload payload;
  Endpoint source;  ///< Where it was heard from. Not on the wire.
};

/// Replaces the contents of `datagram`, reusing its memory.
void encode(const Message& message, Bytes& datagram);

/// Nothing for a datagram that is damaged, foreign or of a later version. A Symbol or a Piece
/// views `datagram`.
[[nodiscard]] std::optional<Message> decode_message(ByteView datagram);

}  // namespace repnet::lan
