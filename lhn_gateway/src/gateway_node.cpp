#include "gateway_node.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "relay/screen.hpp"

namespace repnet::gateway {
namespace {

using namespace std::chrono_literals;

constexpr Duration tending_interval = 500ms;
constexpr std::size_t max_links = 256;

}  // namespace

GatewayNode::GatewayNode(lan::Environment& environment, const server::NodeInputs& inputs,
                         const GatewayOptions& options, SendToPeer send)
    : ServerNode{environment, inputs, options.server,
                 options.behind_server ? Role::host : Role::server},
      environment_{environment},
      options_{options},
      send_{std::move(send)} {
  coordinator().pass_on();
  for (const LinkAddress& peer : options.all_peers()) link_to(peer);
}

void GatewayNode::restrict_to(Sharing sharing) {
  sharing_ = std::move(sharing);
  sharing_.start(store());
}

Link& GatewayNode::link_to(const LinkAddress& peer) {
  if (const auto known = links_.find(peer); known != links_.end()) return known->second;
  const std::size_t mtu = options_.server.network.mtu.value_or(UINT16_MAX);
  const Link::Hooks hooks{[this, peer](ByteView packet) { send_(peer, packet); },
                          [this, peer, mtu] { return packet_ceiling(peer, mtu); }};
  Link& link = links_.try_emplace(peer, self(), options_.link_bits_per_second, hooks).first->second;
  link.set_standby(!is_relaying_);
  return link;
}

void GatewayNode::on_datagram(lan::Port port, const Endpoint& source, ByteView datagram, Time now) {
  if (port == lan::Port::dis) {
    const Screened screened = screen(datagram, network().numbering, options_.only_exercise);
    counts_.requests_screened += screened.requests;
    if (!screened.datagram.empty()) election_.on_dis(source);
    if (!screened.datagram.empty() && election_.is_relaying() && !election_.is_gateway(source)) {
      ++counts_.datagrams_relayed;
      flood_.send(Flooded::Content::dis, screened.datagram, now);
    }
  }
  Node::on_datagram(port, source, datagram, now);
}

void GatewayNode::on_pdu(const dis::Pdu& pdu, const Endpoint& source, Time now) {
  if (!election_.is_gateway(source)) {
    const auto tagged = tags_.find(pdu);
    if (tagged) directory_.note_local(tagged->checksum, tagged->entity, now);
    // Until then, another gateway's deliveries cannot be told from our own site's PDUs.
    if (election_.is_decided()) sharing_.on_local_pdu(pdu, tagged, now);
  }
  ServerNode::on_pdu(pdu, source, now);
}

void GatewayNode::on_message(const lan::Message& message, Time now) {
  if (const auto* answer = std::get_if<lan::TypeAnswer>(&message.payload))
    lookup_.on_type_answer(message.from, *answer, now);
  election_.on_message(message, now);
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
  peer_responder_.load(partial, now);
}

bool GatewayNode::on_packet(const LinkAddress& peer, ByteView bytes, Time now) {
  const std::optional<Packet> packet = decode_packet(bytes);
  if (!packet || packet->header.from == self()) return false;
  if (links_.size() >= max_links && !links_.contains(peer)) return false;
  const auto* fragment =
      packet->frames.size() == 1 ? std::get_if<Fragment>(&packet->frames.front()) : nullptr;
  if (fragment == nullptr) {
    on_frames(peer, *packet, bytes.size(), now);
    return true;
  }
  const std::optional<Bytes> joined = link_to(peer).on_fragment(packet->header, *fragment);
  const std::optional<Packet> whole = joined ? decode_packet(*joined) : std::nullopt;
  if (whole) on_frames(peer, *whole, joined->size(), now);
  return whole || !joined;
}

void GatewayNode::on_frames(const LinkAddress& peer, const Packet& packet, std::size_t bytes,
                            Time now) {
  Link& link = link_to(peer);
  const bool was_relaying = link.is_relaying(now) && link.peer() == packet.header.from;
  link.on_packet(packet, bytes, now);
  if (!was_relaying) next_tending_ = long_ago;
  if (!was_relaying && link.is_relaying(now)) lookup_.repeat_soon();

  for (const Frame& frame : packet.frames) {
    if (const auto* piece = std::get_if<Flooded>(&frame)) {
      if (const auto arrival = flood_.on_piece(peer, *piece, now)) on_arrival(*arrival, now);
    } else if (const auto* chunk = std::get_if<Chunk>(&frame)) {
      peer_source_.downloads().on_chunk(peer, *chunk, now);
    } else if (const auto* refusal = std::get_if<Refusal>(&frame)) {
      peer_source_.downloads().on_refusal(peer, *refusal, now);
    } else if (const auto* recall = std::get_if<Recall>(&frame)) {
      peer_source_.downloads().on_recall(peer, *recall);
    } else if (std::holds_alternative<Wants>(frame)) {
      peer_responder_.on_wants(peer, now);
    }
  }
}

void GatewayNode::on_arrival(const Flood::Arrival& arrival, Time now) {
  if (arrival.content == Flooded::Content::lookup) {
    const std::optional<LookupMessage> message = LookupMessage::decode(arrival.bytes);
    if (!message) return;
    lookup_.on_lookup_message(arrival.origin, *message, now);
    if (message->kind == LookupMessage::Kind::now_has)
      peer_source_.forget_refusals(message->checksum, now);
  } else if (arrival.content == Flooded::Content::dis) {
    const Bytes datagram =
        screen(arrival.bytes, network().numbering, options_.only_exercise).datagram;
    if (datagram.empty()) return;
    ++counts_.datagrams_delivered;
    environment_.send(lan::Port::dis, datagram);
    dis::PduReader reader{datagram};
    while (const auto pdu = reader.next()) on_remote_pdu(*pdu, arrival.origin, now);
  }
}

void GatewayNode::on_remote_pdu(const dis::Pdu& pdu, GatewayId origin, Time now) {
  const auto tagged = tags_.find(pdu);
  if (pdu.header.exercise == network().exercise) {
    if (tagged && directory_.note_remote(tagged->checksum, origin, now))
      count_saving(tagged->checksum);
    ++traffic().pdus_received;
    // By its site and not by the peer, since a ring brings one site's PDUs by either way.
    ServerNode::on_pdu(pdu, Endpoint{Address{static_cast<std::uint32_t>(origin)}}, now);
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
  Time due = take_role(now);
  // A link that came up sooner would carry nothing.
  if (!election_.is_decided()) return std::min(due, ServerNode::advance(now));
  if (now >= next_tending_) tend_links(now);
  due = std::min({due, next_tending_, lookup_.advance(now)});
  due = std::min(due, ServerNode::advance(now));
  due = std::min(due, peer_source_.advance(now));
  for (auto& [address, link] : links_) due = std::min(due, link.advance(now));
  return due;
}

Time GatewayNode::take_role(Time now) {
  const Time due = election_.advance(
      std::ranges::any_of(links_, [now](const auto& entry) { return entry.second.is_up(now); }),
      now);
  if (!election_.is_decided() || is_relaying_ == election_.is_relaying()) return due;
  is_relaying_ = election_.is_relaying();
  flood_.set_standby(!is_relaying_);
  for (auto& [address, link] : links_) link.set_standby(!is_relaying_);
  if (!is_relaying_) directory_.forget_other_sites();
  lookup_.repeat_soon();
  next_tending_ = long_ago;
  return due;
}

void GatewayNode::tend_links(Time now) {
  next_tending_ = now + tending_interval;
  if (std::string role = election_.describe(); role != logged_role_) {
    logged_role_ = std::move(role);
    options_.server.log(Severity::info, logged_role_);
  }
  link_log_.update(links_, now);
  sites_.update(links_, now);
  flood_.expire(now);
  directory_.expire(now);
  sharing_.expire(now);
  // One may have come into the store by a push, or from another process.
  for (const Checksum checksum : sharing_.undescribed())
    find(checksum, now,
         [this](const auto& held, Time later) { peer_responder_.load(held, later); });
}

GatewayStatus GatewayNode::status(Time now) const {
  GatewayStatus status = counts_;
  status.links = sites_.statuses(links_, now);
  for (LinkStatus& link : status.links) {
    if (election_.is_decided()) break;
    link.is_up = false;
    link.why_down = "this gateway is starting";
  }
  status.is_standby = !is_relaying_;
  status.duplicates_dropped = flood_.duplicates();
  status.blobs_fetched = peer_source_.blobs_fetched();
  return status;
}

}  // namespace repnet::gateway
