#include "repnet/lan/node.hpp"

#include <cmath>

namespace repnet::lan {

Node::Node(Environment& environment, const NodeSettings& settings)
    : environment_{environment},
      settings_{settings},
      random_{settings.seed},
      id_{static_cast<NodeId>(random_())} {}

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
  const std::optional<Message> message = decode_message(datagram);
  if (!message) ++traffic_.dropped_malformed;
  if (!message || message->exercise != network().exercise) return;
  if (const auto* request = std::get_if<Request>(&message->payload)) {
    on_request(*request, source, now);
  } else {
    on_message(*message, now);
  }
}

std::size_t Node::send(Payload payload) {
  encode({id_, network().exercise, std::move(payload)}, scratch_);
  traffic_.transfer_bytes_sent += scratch_.size();
  environment_.send(Port::transfer, scratch_);
  return scratch_.size();
}

void Node::send(const dis::Body& body, Time now) {
  if (!network().use_dis) return;
  const dis::Header header{network().dis_version, network().exercise, dis::relative_timestamp(now)};
  environment_.send(Port::dis, dis::encode({header, body}));
}

void Node::send(const Request& request, Time now) {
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
  if (!network().use_dis || network().dis_to || request.ask_owner) send(Payload{request});
}

Duration Node::random_delay() {
  // The density grows exponentially, as in Nonnenmacher and Biersack's scalable feedback.
  constexpr double longest_s = 0.004;
  constexpr double steepness = 6;
  const double uniform = static_cast<double>(random_()) / std::mt19937::max();
  return from_seconds(longest_s * std::log1p(uniform * std::expm1(steepness)) / steepness);
}

}  // namespace repnet::lan
