#include "gateway_node.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "relay/screen.hpp"

namespace repnet::gateway {
namespace {

using namespace std::chrono_literals;

constexpr Duration tending_interval = 500ms;
/// A peer that dialled us is forgotten after this much silence.
constexpr Duration caller_lifetime = 60s;
constexpr std::size_t max_links = 256;

}  // namespace

GatewayNode::GatewayNode(lan::Environment& environment, const server::NodeInputs& inputs,
                         const GatewayOptions& options, SendToPeer send)
    : ServerNode{environment, inputs, options.server,
                 options.behind_server ? Role::host : Role::server},
      environment_{environment},
      options_{options},
      send_{std::move(send)} {
  for (const Endpoint& peer : options.peers) link_to(peer);
}

Link& GatewayNode::link_to(const Endpoint& peer) {
  const auto send = [this, peer](ByteView packet) { send_(peer, packet); };
  return links_.try_emplace(peer, self(), options_.link_bits_per_second, send).first->second;
}

void GatewayNode::on_datagram(lan::Port port, const Endpoint& source, ByteView datagram, Time now) {
  if (port == lan::Port::dis) {
    const Screened screened = screen(datagram, network().numbering, options_.only_exercise);
    counts_.requests_screened += screened.requests;
    if (!screened.datagram.empty()) {
      ++counts_.datagrams_relayed;
      flood_.send(Flooded::Content::dis, screened.datagram, now);
    }
  }
  Node::on_datagram(port, source, datagram, now);
}

void GatewayNode::on_pdu(const dis::Pdu& pdu, const Endpoint& source, Time now) {
  if (const auto tagged = tags_.find(pdu))
    directory_.note_local(tagged->checksum, tagged->entity, now);
  ServerNode::on_pdu(pdu, source, now);
}

void GatewayNode::on_message(const lan::Message& message, Time now) {
  if (const auto* answer = std::get_if<lan::TypeAnswer>(&message.payload))
    lookup_.on_type_answer(message.from, *answer, now);
  ServerNode::on_message(message, now);
}

void GatewayNode::on_request(const lan::Request& request, const Endpoint& source, Time now) {
  ServerNode::on_request(request, source, now);
  const auto* checksum = std::get_if<Checksum>(&request.subject);
  if (checksum == nullptr) return lookup_.on_type_request(request, source, now);
  const bool may_cross = !request.stays_on_site && (request.from_server || !options_.behind_server);
  if (owns(request, now)) {
    collect_for(request, {request.owner, request.appearance, source, false, /*from_server=*/true},
                /*whole=*/false, now);
  } else if (may_cross && request.ask_owner && !directory_.is_elsewhere(*checksum, now)) {
    lookup_.seek(*checksum, now);
  }
}

bool GatewayNode::owns(const lan::Request& request, Time now) const {
  const auto* checksum = std::get_if<Checksum>(&request.subject);
  return checksum != nullptr && request.from_server && !request.stays_on_site &&
         directory_.is_elsewhere(*checksum, now);
}

std::optional<lan::TypeMatch> GatewayNode::match(const EntityType& type) {
  return lan::closest(type, {ServerNode::match(type), lookup_.match(type)});
}

void GatewayNode::on_progress(const lan::PartialRepresentation& partial, Time now) {
  ServerNode::on_progress(partial, now);
  peer_responder_.load(partial);
}

bool GatewayNode::on_packet(const Endpoint& peer, ByteView bytes, Time now) {
  const std::optional<Packet> packet = decode_packet(bytes);
  if (!packet || packet->header.from == self()) return false;
  if (links_.size() >= max_links && !links_.contains(peer)) return false;
  Link& link = link_to(peer);
  if (!link.is_up(now) || link.peer() != packet->header.from) {
    next_tending_ = long_ago;
    lookup_.repeat_soon();
  }
  link.on_packet(*packet, bytes.size(), now);

  for (const Frame& frame : packet->frames) {
    if (const auto* piece = std::get_if<Flooded>(&frame)) {
      if (const auto arrival = flood_.on_piece(peer, *piece, now)) on_arrival(peer, *arrival, now);
    } else if (const auto* chunk = std::get_if<Chunk>(&frame)) {
      peer_source_.downloads().on_chunk(peer, *chunk, now);
    } else if (const auto* refusal = std::get_if<Refusal>(&frame)) {
      peer_source_.downloads().on_refusal(peer, *refusal, now);
    } else {
      peer_responder_.on_wants(peer, now);
    }
  }
  return true;
}

void GatewayNode::on_arrival(const Endpoint& peer, const Flood::Arrival& arrival, Time now) {
  if (arrival.content == Flooded::Content::lookup) {
    if (const auto message = LookupMessage::decode(arrival.bytes))
      lookup_.on_lookup_message(arrival.origin, *message, now);
  } else if (arrival.content == Flooded::Content::dis) {
    const Bytes datagram =
        screen(arrival.bytes, network().numbering, options_.only_exercise).datagram;
    if (datagram.empty()) return;
    ++counts_.datagrams_delivered;
    environment_.send(lan::Port::dis, datagram);
    dis::PduReader reader{datagram};
    while (const auto pdu = reader.next()) on_remote_pdu(*pdu, peer, arrival.origin, now);
  }
}

void GatewayNode::on_remote_pdu(const dis::Pdu& pdu, const Endpoint& peer, GatewayId origin,
                                Time now) {
  const auto tagged = tags_.find(pdu);
  if (pdu.header.exercise == network().exercise) {
    if (tagged && directory_.note_remote(tagged->checksum, origin, now))
      count_saving(tagged->checksum);
    ++traffic().pdus_received;
    ServerNode::on_pdu(pdu, peer, now);
  } else if (tagged && !std::exchange(has_warned_of_exercise_, true)) {
    options_.server.log(Severity::warning,
                        fmt::format("vehicles of exercise {0} are relayed, but not their models; "
                                    "give each gateway --exercise {0}",
                                    pdu.header.exercise));
  }
}

void GatewayNode::count_saving(Checksum checksum) {
  defer(lan::WorkQueue::scan, [this, checksum]() -> lan::Continuation {
    const Result<Root> root = store().get_root(checksum);
    if (!root) return {};
    std::uint64_t held = root->json().size();
    for (const BlobEntry& entry : root->description().blobs)
      held += store().has(entry) ? entry.size : 0;
    return [this, held](Time) { counts_.bytes_saved += held; };
  });
}

Time GatewayNode::advance(Time now) {
  if (now >= next_tending_) tend_links(now);
  Time due = std::min(next_tending_, lookup_.advance(now));
  due = std::min(due, ServerNode::advance(now));
  due = std::min(due, peer_source_.advance(now));
  for (auto& [address, link] : links_) due = std::min(due, link.advance(now));
  return due;
}

void GatewayNode::tend_links(Time now) {
  next_tending_ = now + tending_interval;
  const Log& log = options_.server.log;
  for (const auto& [address, link] : links_) {
    if (link.is_up(now) && logged_as_up_.insert(address).second) {
      log(Severity::info, fmt::format("link to {} is up", to_string(address)));
    } else if (!link.is_up(now) && logged_as_up_.erase(address) > 0) {
      log(Severity::warning,
          fmt::format("link to {} is down; this site goes on from its cache", to_string(address)));
    }
  }
  std::erase_if(links_, [&](const auto& entry) {
    return now - entry.second.last_heard() > caller_lifetime &&
           std::ranges::count(options_.peers, entry.first) == 0;
  });
  flood_.expire(now);
  directory_.expire(now);
}

GatewayStatus GatewayNode::status(Time now) const {
  GatewayStatus status = counts_;
  for (const auto& [address, link] : links_) status.links.push_back(link.status(address, now));
  status.duplicates_dropped = flood_.duplicates();
  status.blobs_fetched = peer_source_.blobs_fetched();
  return status;
}

}  // namespace repnet::gateway
