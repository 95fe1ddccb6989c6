#include "repnet/lan/message.hpp"

#include <isa-l/crc.h>

#include "repnet/byte_io.hpp"

namespace repnet::lan {
namespace {

constexpr std::uint16_t magic = 0x524E;  // "RN", which no DIS version number begins with.
constexpr std::uint8_t wire_version = 1;
constexpr std::size_t crc_bytes = 4;
constexpr std::uint8_t offer_kind = 2;
/// From this kind on, a message is written as an offer of the checksum 0, whose flags are the kind
/// and whose bitmap is the payload.
constexpr std::uint8_t first_wrapped_kind = 7;

std::uint32_t crc32c(ByteView bytes) {
  return ~crc32_iscsi(const_cast<std::uint8_t*>(bytes.data()), static_cast<int>(bytes.size()), ~0U);
}

void write(ByteWriter& out, const ObjectId& id) {
  out.write(id.kind);
  out.write(id.variant);
  out.write(id.name);
  out.write(id.size);
}

void write(ByteWriter& out, const Symbol& symbol) {
  write(out, symbol.object);
  out.write(symbol.block);
  out.write(symbol.index);
  out.write(symbol.serial);
  out.write(symbol.remaining_ms);
  out.append(symbol.bytes);
}

void write(ByteWriter& out, const RepairRequest& request) {
  out.write(request.sender);
  write(out, request.object);
  out.write(request.last_serial);
  for (const RepairRequest::Shortfall& shortfall : request.shortfalls) {
    out.write(shortfall.block);
    out.write(shortfall.symbols);
  }
}

void write(ByteWriter& out, const Offer& offer) {
  for (const Offer::Item& item : offer.items) {
    out.write(item.checksum.value);
    out.write(static_cast<std::uint8_t>((item.picture ? 1 : 0) | (item.is_distant ? 2 : 0)));
    out.write(static_cast<std::uint16_t>(item.blobs.bitmap().size()));
    out.append(item.blobs.bitmap());
  }
}

void write(ByteWriter& out, const Beacon& beacon) {
  out.write(beacon.revision);
}

void write(ByteWriter& /*out*/, const Probe& /*probe*/) {}

void write(ByteWriter& out, const TypeAnswer& answer) {
  const TypeMatch match = answer.match.value_or(TypeMatch{});
  out.write(answer.wanted.packed());
  out.write(match.type.packed());
  out.write(match.checksum.value);
  out.write(static_cast<std::uint8_t>((answer.match ? 1 : 0) | (answer.from_server ? 2 : 0)));
}

void write(ByteWriter& out, const Request& request) {
  out.write(request.owner.site);
  out.write(request.owner.application);
  out.write(request.owner.entity);
  out.append(encode_request(request));
}

void write(ByteWriter& out, const Piece& piece) {
  out.write(piece.number);
  out.write(piece.index);
  out.write(piece.count);
  out.append(piece.bytes);
}

void write(ByteWriter& out, const SizeCheck& check) {
  out.write(check.bytes);
}

void write(ByteWriter& out, const SizeReport& report) {
  out.write(report.sender);
  out.write(report.bytes);
}

void write(ByteWriter& out, const GatewayBeacon& beacon) {
  out.write(beacon.dis_port);
  out.write(beacon.only_exercise.value_or(0));
  out.write(static_cast<std::uint8_t>((beacon.only_exercise ? 1 : 0) |
                                      (beacon.is_relaying ? 2 : 0) | (beacon.has_link ? 4 : 0) |
                                      (beacon.is_new ? 8 : 0)));
}

void write(ByteWriter& out, const Payload& payload) {
  std::visit([&out](const auto& one) { write(out, one); }, payload);
}

ObjectId read_object_id(ByteReader& in) {
  ObjectId id;
  id.kind = in.read<ObjectId::Kind>();
  id.variant = in.read<std::uint8_t>();
  id.name = in.read<std::uint64_t>();
  id.size = in.read<std::uint32_t>();
  return id;
}

std::optional<Payload> read_symbol(ByteReader& in) {
  const Symbol symbol{read_object_id(in),       in.read<std::uint16_t>(), in.read<std::uint8_t>(),
                      in.read<std::uint16_t>(), in.read<std::uint16_t>(), in.rest()};
  if (symbol.object.kind > ObjectId::Kind::blob || symbol.object.size == 0) return std::nullopt;
  return symbol;
}

std::optional<Payload> read_repair_request(ByteReader& in) {
  RepairRequest request{in.read<NodeId>(), read_object_id(in), in.read<std::uint16_t>()};
  while (!in.rest().empty()) {
    request.shortfalls.push_back({in.read<std::uint16_t>(), in.read<std::uint8_t>()});
  }
  return request;
}

std::optional<Payload> read_offer(ByteReader& in) {
  Offer offer;
  while (!in.rest().empty()) {
    const Checksum checksum{in.read<std::uint64_t>()};
    const auto flags = in.read<std::uint8_t>();
    offer.items.push_back(
        {checksum, (flags & 1) != 0, BlobSet{in.take(in.read<std::uint16_t>())}, (flags & 2) != 0});
  }
  return offer;
}

std::optional<Payload> read_beacon(ByteReader& in) {
  return Beacon{in.read<std::uint32_t>()};
}

std::optional<Payload> read_probe(ByteReader& /*in*/) {
  return Probe{};
}

std::optional<Payload> read_type_answer(ByteReader& in) {
  const EntityType wanted = EntityType::unpack(in.read<std::uint64_t>());
  const TypeMatch match{EntityType::unpack(in.read<std::uint64_t>()),
                        Checksum{in.read<std::uint64_t>()}};
  const auto flags = in.read<std::uint8_t>();
  return TypeAnswer{wanted, (flags & 1) != 0 ? std::optional{match} : std::nullopt,
                    (flags & 2) != 0};
}

std::optional<Payload> read_request(ByteReader& in) {
  const dis::EntityId owner{in.read<std::uint16_t>(), in.read<std::uint16_t>(),
                            in.read<std::uint16_t>()};
  return decode_request(in.rest(), owner);
}

std::optional<Payload> read_piece(ByteReader& in) {
  return Piece{in.read<std::uint16_t>(), in.read<std::uint8_t>(), in.read<std::uint8_t>(),
               in.rest()};
}

std::optional<Payload> read_size_check(ByteReader& in) {
  return SizeCheck{in.read<std::uint16_t>()};
}

std::optional<Payload> read_size_report(ByteReader& in) {
  return SizeReport{in.read<NodeId>(), in.read<std::uint16_t>()};
}

std::optional<Payload> read_gateway_beacon(ByteReader& in) {
  const auto dis_port = in.read<std::uint16_t>();
  const auto exercise = in.read<std::uint8_t>();
  const auto flags = in.read<std::uint8_t>();
  return GatewayBeacon{dis_port, (flags & 1) != 0 ? std::optional{exercise} : std::nullopt,
                       (flags & 2) != 0, (flags & 4) != 0, (flags & 8) != 0};
}

/// In the order of Payload's alternatives.
constexpr std::array readers{read_symbol,     read_repair_request, read_offer,         read_beacon,
                             read_probe,      read_type_answer,    read_request,       read_piece,
                             read_size_check, read_size_report,    read_gateway_beacon};
static_assert(readers.size() == std::variant_size_v<Payload>);

std::optional<Payload> read_payload(ByteReader& in) {
  const auto kind = in.read<std::uint8_t>();
  if (kind >= first_wrapped_kind) return std::nullopt;
  ByteReader wrapper = in;
  const bool is_wrapper = kind == offer_kind && wrapper.read<std::uint64_t>() == 0;
  const auto wrapped_kind = wrapper.read<std::uint8_t>();
  if (!is_wrapper || wrapped_kind < first_wrapped_kind || wrapped_kind >= readers.size())
    return readers[kind](in);
  in = ByteReader{wrapper.take(wrapper.read<std::uint16_t>())};
  return readers[wrapped_kind](in);
}

}  // namespace

ObjectId ObjectId::of(const Digest& digest, std::uint64_t size) noexcept {
  return {.size = static_cast<std::uint32_t>(size),
          .name = ByteReader{digest.bytes}.read<std::uint64_t>()};
}

std::vector<Offer> Offer::in_datagrams(std::span<const Item> items, std::size_t datagram_bytes) {
  constexpr std::size_t message_overhead = 13;
  const std::size_t max_bytes = datagram_bytes - message_overhead;
  constexpr std::size_t item_overhead = 11;
  std::vector<Offer> offers;
  std::size_t bytes = max_bytes;
  for (const Item& item : items) {
    const std::size_t item_bytes = item_overhead + item.blobs.bitmap().size();
    if (bytes + item_bytes > max_bytes) {
      offers.emplace_back();
      bytes = 0;
    }
    bytes += item_bytes;
    offers.back().items.push_back(item);
  }
  return offers;
}

void encode(const Message& message, Bytes& datagram) {
  datagram.clear();
  ByteWriter out{datagram};
  out.write(magic);
  out.write(wire_version);
  out.write(message.exercise);
  out.write(message.from);
  const auto kind = static_cast<std::uint8_t>(message.payload.index());
  if (kind < first_wrapped_kind) {
    out.write(kind);
    write(out, message.payload);
  } else {
    Bytes wrapped;
    ByteWriter wrapped_out{wrapped};
    write(wrapped_out, message.payload);
    out.write(offer_kind);
    out.write<std::uint64_t>(0);
    out.write(kind);
    out.write(static_cast<std::uint16_t>(wrapped.size()));
    out.append(wrapped);
  }
  out.write(crc32c(datagram));
}

std::optional<Message> decode_message(ByteView datagram) {
  if (datagram.size() <= crc_bytes) return std::nullopt;
  const ByteView covered = datagram.first(datagram.size() - crc_bytes);
  if (ByteReader{datagram.last(crc_bytes)}.read<std::uint32_t>() != crc32c(covered))
    return std::nullopt;

  ByteReader in{covered};
  if (in.read<std::uint16_t>() != magic || in.read<std::uint8_t>() != wire_version)
    return std::nullopt;
  const auto exercise = in.read<std::uint8_t>();
  const auto from = in.read<NodeId>();
  std::optional<Payload> payload = read_payload(in);
  if (!payload || !in.ok()) return std::nullopt;
  return Message{from, exercise, std::move(*payload)};
}

}  // namespace repnet::lan
