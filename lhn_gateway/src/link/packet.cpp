#include "link/packet.hpp"

#include "repnet/byte_io.hpp"

namespace repnet::gateway {
namespace {

constexpr std::uint8_t link_version = 1;

void write(ByteWriter& out, const Flooded& piece) {
  out.write(piece.origin);
  out.write(piece.sequence);
  out.write(piece.hops);
  out.write(piece.content);
  out.write(piece.piece);
  out.write(piece.pieces);
  out.append(piece.bytes);
}

void write(ByteWriter& out, const Wants& wants) {
  out.write(wants.heard_serial);
  out.write<std::uint8_t>(wants.delay_us ? 1 : 0);
  out.write(wants.delay_us.value_or(0));
  for (const Want& want : wants.items) {
    out.write(want.ticket);
    out.write(want.object.checksum.value);
    out.write(static_cast<std::uint8_t>(want.relays << 1 | (want.object.is_picture ? 1 : 0)));
    out.write(want.object.selector);
    out.write(want.first_missing);
    out.write(static_cast<std::uint16_t>(want.held.bitmap().size()));
    out.append(want.held.bitmap());
  }
}

void write(ByteWriter& out, const Chunk& chunk) {
  out.write(chunk.ticket);
  out.write(chunk.total_bytes);
  out.write(chunk.index);
  out.append(chunk.bytes);
}

void write(ByteWriter& out, const Refusal& refusal) {
  out.write(refusal.ticket);
}

void write(ByteWriter& out, const Status& status) {
  out.write<std::uint8_t>(status.is_standby ? 1 : 0);
  out.write(status.limit);
}

void write(ByteWriter& out, const Fragment& fragment) {
  out.write(fragment.index);
  out.write(fragment.count);
  out.append(fragment.bytes);
}

void write(ByteWriter& out, const SizeProbe& probe) {
  out.write(probe.packet_bytes);
  out.write(static_cast<std::uint8_t>((probe.is_padded ? 1 : 0) | (probe.is_echo ? 2 : 0)));
}

void write(ByteWriter& out, const Recall& recall) {
  out.write(recall.ticket);
}

Frame read_flooded(ByteReader& in) {
  return Flooded{in.read<GatewayId>(),
                 in.read<std::uint32_t>(),
                 in.read<std::uint8_t>(),
                 in.read<Flooded::Content>(),
                 in.read<std::uint8_t>(),
                 in.read<std::uint8_t>(),
                 in.rest()};
}

Frame read_wants(ByteReader& in) {
  Wants wants{in.read<std::uint32_t>()};
  const bool has_delay = in.read<std::uint8_t>() != 0;
  if (const auto delay_us = in.read<std::uint32_t>(); has_delay) wants.delay_us = delay_us;
  while (!in.rest().empty()) {
    const auto ticket = in.read<Ticket>();
    const Checksum checksum{in.read<std::uint64_t>()};
    const auto flags = in.read<std::uint8_t>();
    wants.items.push_back({ticket,
                           {checksum, (flags & 1) != 0, in.read<std::uint32_t>()},
                           in.read<std::uint32_t>(),
                           lan::BlobSet{in.take(in.read<std::uint16_t>())},
                           static_cast<std::uint8_t>(flags >> 1)});
  }
  return wants;
}

Frame read_chunk(ByteReader& in) {
  return Chunk{in.read<Ticket>(), in.read<std::uint32_t>(), in.read<std::uint32_t>(), in.rest()};
}

Frame read_refusal(ByteReader& in) {
  return Refusal{in.read<Ticket>()};
}

Frame read_status(ByteReader& in) {
  return Status{(in.read<std::uint8_t>() & 1) != 0, in.read<Status::Limit>()};
}

Frame read_fragment(ByteReader& in) {
  return Fragment{in.read<std::uint8_t>(), in.read<std::uint8_t>(), in.rest()};
}

Frame read_size_probe(ByteReader& in) {
  const auto packet_bytes = in.read<std::uint16_t>();
  const auto flags = in.read<std::uint8_t>();
  return SizeProbe{packet_bytes, (flags & 1) != 0, (flags & 2) != 0};
}

Frame read_recall(ByteReader& in) {
  return Recall{in.read<Ticket>()};
}

/// In the order of Frame's alternatives.
constexpr std::array readers{read_flooded, read_wants,    read_chunk,      read_refusal,
                             read_status,  read_fragment, read_size_probe, read_recall};
static_assert(readers.size() == std::variant_size_v<Frame>);

}  // namespace

void append(const PacketHeader& header, Bytes& packet) {
  ByteWriter out{packet};
  out.write(link_version);
  out.write(header.from);
  out.write(header.serial);
  out.write(header.sent_us);
}

void append(const Frame& frame, Bytes& packet) {
  Bytes body;
  ByteWriter body_out{body};
  std::visit([&](const auto& content) { write(body_out, content); }, frame);
  ByteWriter out{packet};
  out.write(static_cast<std::uint8_t>(frame.index()));
  out.write(static_cast<std::uint16_t>(body.size()));
  out.append(body);
}

void pad_frames(Bytes& frames, std::size_t packet_bytes) {
  constexpr std::uint8_t padding_kind = 255;
  constexpr std::size_t frame_header_bytes = 3;
  const std::size_t zeros = packet_bytes - PacketHeader::bytes - frames.size() - frame_header_bytes;
  ByteWriter out{frames};
  out.write(padding_kind);
  out.write(static_cast<std::uint16_t>(zeros));
  out.pad(zeros);
}

std::optional<Packet> decode_packet(ByteView packet) {
  ByteReader in{packet};
  if (packet.size() > max_packet_bytes || in.read<std::uint8_t>() != link_version) {
    return std::nullopt;
  }
  Packet decoded{{in.read<GatewayId>(), in.read<std::uint32_t>(), in.read<std::uint32_t>()}};
  while (!in.rest().empty()) {
    const auto kind = in.read<std::uint8_t>();
    ByteReader body{in.take(in.read<std::uint16_t>())};
    if (kind < readers.size()) decoded.frames.push_back(readers[kind](body));
    if (!body.ok()) return std::nullopt;
  }
  return in.ok() ? std::optional{decoded} : std::nullopt;
}

}  // namespace repnet::gateway
