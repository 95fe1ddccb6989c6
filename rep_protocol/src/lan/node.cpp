#include "repnet/lan/node.hpp"

#include <fmt/format.h>

#include <cmath>

#include "repnet/detail/option_name.hpp"

namespace repnet::lan {
namespace {

Error small_mtu_warning(const Endpoint& other, std::string_view way, std::size_t lost_bytes,
                        std::size_t mtu) {
  return {
      Errc::network, to_string(other),
      fmt::format("packets of {} bytes {} are lost and small ones are not, so the path's "
                  "MTU is taken to be {}",
                  lost_bytes + LanMtu::ip_and_udp_headers, way, mtu),
      fmt::format("set the interface's MTU to the path's, or give it with {}", option_name("mtu"))};
}

}  // namespace

Node::Node(Environment& environment, const NodeSettings& settings)
    : environment_{environment},
      settings_{settings},
      random_{settings.seed},
      id_{static_cast<NodeId>(random_())},
      mtu_{settings.network.mtu} {}

void Node::on_datagram(Port port, const Endpoint& source, ByteView datagram, Time now) {
  if (port == Port::dis) {
    on_dis_datagram(source, datagram, now);
  } else {
    on_transfer_datagram(source, datagram, now);
  }
}

void Node::on_dis_datagram(const Endpoint& source, ByteView datagram, Time now) {
  dis::PduReader reader{datagram};
  while (const std::optional<dis::Pdu> pdu = reader.next()) {
    if (pdu->header.exercise != network().exercise) {
      ++traffic_.pdus_skipped;
      continue;
    }
    ++traffic_.pdus_received;
    const auto* action = std::get_if<dis::ActionRequest>(&pdu->body);
    const auto datum =
        action != nullptr ? action->datums.find(network().numbering.request_datum) : std::nullopt;
    if (!datum) {
      on_pdu(*pdu, source, now);
    } else if (const auto request = decode_request(*datum, action->addressing.receiver)) {
      mtu_.on_request(*request, now);
      on_request(*request, source, now);
    } else {
      ++traffic_.dropped_malformed;
      warn_of(source, "it has the datum of a repnet request, and is not one", now);
    }
  }
  account_for(reader, source, now);
}

void Node::account_for(const dis::PduReader& reader, const Endpoint& source, Time now) {
  traffic_.pdus_skipped += reader.skipped();
  traffic_.dropped_malformed += reader.malformed();
  if (reader.malformed() > 0) warn_of(source, reader.first_fault(), now);
}

void Node::warn_of(const Endpoint& source, std::string_view cause, Time now) {
  if (const auto warning = malformed_.warning_for(source, cause, now)) on_fault(*warning, now);
}

void Node::on_transfer_datagram(const Endpoint& source, ByteView datagram, Time now) {
  traffic_.transfer_bytes_received += datagram.size();
  std::optional<Message> message = decode_message(datagram);
  if (!message) {
    ++traffic_.dropped_malformed;
    return;
  }
  const Payload& payload = message->payload;
  if (message->exercise != network().exercise && !std::holds_alternative<GatewayBeacon>(payload))
    return;
  message->source = source;
  mtu_.on_heard(message->from, datagram.size());
  if (const auto* request = std::get_if<Request>(&payload)) {
    mtu_.on_request(*request, now);
    on_request(*request, source, now);
  } else if (const auto* piece = std::get_if<Piece>(&payload)) {
    on_piece(*message, *piece, now);
  } else if (const auto* check = std::get_if<SizeCheck>(&payload)) {
    on_size_check(*message, *check, now);
  } else if (const auto* report = std::get_if<SizeReport>(&payload)) {
    on_size_report(*message, *report, now);
  } else {
    on_message(*message, now);
  }
}

void Node::on_piece(const Message& message, const Piece& piece, Time now) {
  if (piece.bytes.size() * piece.count > 2 * LanMtu::ethernet_mtu) {
    ++traffic_.dropped_malformed;
    return;
  }
  const std::optional<Bytes> datagram =
      pieces_.add({message.from, piece.number}, piece.index, piece.count, piece.bytes);
  if (!datagram) return;
  const std::optional<Message> joined = decode_message(*datagram);
  if (joined && std::holds_alternative<Symbol>(joined->payload)) {
    on_message({message.from, message.exercise, joined->payload, message.source}, now);
  } else {
    ++traffic_.dropped_malformed;
  }
}

void Node::on_size_check(const Message& message, const SizeCheck& check, Time now) {
  const LanMtu::Verdict verdict = mtu_.on_check(message.from, check, now);
  // Only another sending can settle the doubt, or show that the report has helped.
  if (verdict != LanMtu::Verdict::arrive && now >= next_revival_)
    revive(next_revival_ = now + std::chrono::milliseconds{200});
  if (verdict != LanMtu::Verdict::lost) return;
  send(SizeReport{message.from, check.bytes});
  // The way back is likely to be as narrow.
  if (const std::optional<std::size_t> mtu = mtu_.on_lost(check.bytes, now))
    on_fault(small_mtu_warning(message.source, "from it", check.bytes, *mtu), now);
}

void Node::on_size_report(const Message& message, const SizeReport& report, Time now) {
  if (report.sender != id_) return;
  if (const std::optional<std::size_t> mtu = mtu_.on_lost(report.bytes, now))
    on_fault(small_mtu_warning(message.source, "for it", report.bytes, *mtu), now);
}

void Node::send(Payload payload) {
  encode({id_, network().exercise, std::move(payload)}, scratch_);
  transmit(scratch_);
}

std::size_t Node::send(const Symbol& symbol, Time now) {
  encode({id_, network().exercise, symbol}, scratch_);
  const std::size_t limit = mtu_.max_datagram_bytes(now);
  if (scratch_.size() <= limit) return transmit_and_check(scratch_, now);
  const LanMtu::Forms forms = mtu_.forms(now);
  std::size_t bytes = forms.whole ? transmit(scratch_) : 0;
  if (!forms.pieces) return bytes;
  const Bytes whole = scratch_;
  const std::vector<ByteView> pieces = cut_evenly(whole, limit - Piece::overhead);
  Piece piece{.number = ++datagrams_in_pieces_, .count = static_cast<std::uint8_t>(pieces.size())};
  for (const ByteView part : pieces) {
    piece.bytes = part;
    encode({id_, network().exercise, piece}, scratch_);
    bytes += transmit_and_check(scratch_, now);
    ++piece.index;
  }
  return bytes;
}

void Node::send(std::span<const Offer::Item> items, Time now) {
  for (Offer& offer : Offer::in_datagrams(items, mtu_.max_datagram_bytes(now)))
    send(std::move(offer));
}

void Node::send_size_probe(Time now) {
  const std::size_t bytes = std::min(mtu_.max_datagram_bytes(now), Symbol::max_datagram_bytes);
  const Bytes padding(bytes - Piece::overhead);
  for (int copy = 0; copy < 2; ++copy) send(Piece{.bytes = padding});
  send(SizeCheck{static_cast<std::uint16_t>(bytes)});
}

std::size_t Node::transmit(ByteView datagram) {
  traffic_.transfer_bytes_sent += datagram.size();
  environment_.send(Port::transfer, datagram);
  return datagram.size() + LanMtu::ip_and_udp_headers;
}

std::size_t Node::transmit_and_check(ByteView datagram, Time now) {
  const std::size_t bytes = transmit(datagram);
  if (const std::optional<SizeCheck> check = mtu_.on_sent(datagram.size(), now)) send(*check);
  return bytes;
}

void Node::send(const dis::Body& body, Time now) {
  if (!network().use_dis) return;
  const dis::Header header{network().dis_version, network().exercise, dis::relative_timestamp(now)};
  environment_.send(Port::dis, dis::encode({header, body}));
}

void Node::send(Request request, Time now) {
  request.takes_pieces = true;
  ++traffic_.requests_sent;
  // 0 means "none" and 0xFFFF "all", and DIS 7 reserves 0xFFFE.
  const auto field = [](std::size_t bits) { return static_cast<std::uint16_t>(1 + bits % 0xFFFD); };
  const dis::EntityId self{field(at(id_) >> 16), field(at(id_) & 0xFFFF), 0};
  Bytes storage;
  send(dis::ActionRequest{.addressing = {self, request.owner,
                                         static_cast<std::uint32_t>(traffic_.requests_sent)},
                          .datums = dis::Datums::single(network().numbering.request_datum,
                                                        encode_request(request), storage)},
       now);
  // Not everyone hears our DIS on a unicast site, and a host with its own middleware hears none.
  if (!network().use_dis || network().dis_to || request.ask_owner)
    send(Payload{std::move(request)});
}

Duration Node::random_delay() {
  // The density grows exponentially, as in Nonnenmacher and Biersack's scalable feedback.
  constexpr double longest_s = 0.004;
  constexpr double steepness = 6;
  const double uniform = static_cast<double>(random_()) / std::mt19937::max();
  return from_seconds(longest_s * std::log1p(uniform * std::expm1(steepness)) / steepness);
}

}  // namespace repnet::lan
