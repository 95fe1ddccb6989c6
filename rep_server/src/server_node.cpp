#include "server_node.hpp"

#include <fmt/core.h>

#include "repnet/text.hpp"

namespace repnet::server {
namespace {

using namespace std::chrono_literals;

/// Longer than the heartbeat of a DIS 7 entity that stands still.
constexpr Duration longest_silence = 150s;
constexpr Duration sweep_interval = 1s;
constexpr std::size_t max_collecting = 4096;

}  // namespace

ServerNode::ServerNode(lan::Environment& environment, const lan::NodeSettings& settings,
                       const ServerOptions& options, Store store, Catalogue catalogue)
    : Node{environment, settings},
      log_{options.log},
      catalogue_{std::move(catalogue)},
      cache_{std::move(store)},
      collector_{*this, cache_, *this, {}, /*is_server=*/true},
      responder_{*this, *this, lan::Responder::Role::server, options.bits_per_second} {}

void ServerNode::on_pdu(const dis::Pdu& pdu, Time now) {
  if (const auto* state = std::get_if<dis::EntityState>(&pdu.body)) {
    on_update(state->id, state->appearance, state->parameters, now);
  } else if (const auto* update = std::get_if<dis::EntityStateUpdate>(&pdu.body)) {
    on_update(update->id, update->appearance, update->parameters, now);
  } else if (const auto* data = std::get_if<dis::Data>(&pdu.body)) {
    const std::optional<ByteView> datum = data->datums.find(network().numbering.tag_datum);
    const std::optional<dis::Tag> tag = datum ? dis::decode_tag_datum(*datum) : std::nullopt;
    if (tag && tag->checksum) collect(*tag->checksum, data->addressing.sender, 0, now);
  }
}

void ServerNode::on_update(const dis::EntityId& entity, std::uint32_t appearance_bits,
                           dis::Parameters records, Time now) {
  if ((appearance_bits & appearance::deactivated) != 0) return;
  dis::read_records(records, network().numbering, tag_, parts_);
  if (tag_.checksum) collect(*tag_.checksum, entity, appearance_bits, now);
}

void ServerNode::on_message(const lan::Message& message, Time now) {
  // A probe is a host starting, and it may have what we gave up on.
  if (std::holds_alternative<lan::Probe>(message.payload)) collector_.revive(now);
  collector_.on_message(message, now);
  responder_.on_message(message, now);
}

void ServerNode::on_request(const lan::Request& request, const Endpoint& source, Time now) {
  // Two servers must not keep each other looking for something that nobody else wants.
  const auto* checksum = std::get_if<Checksum>(&request.subject);
  if (checksum != nullptr && !request.from_server) {
    collect(*checksum, request.owner, request.appearance, now);
  }
  collector_.on_request(request, now);
  responder_.on_request(request, source, now);
}

void ServerNode::collect(Checksum checksum, const dis::EntityId& owner,
                         std::uint32_t appearance_bits, Time now) {
  if (catalogue_.find_whole(checksum) != nullptr) return;
  if (const auto known = last_wanted_.find(checksum); known != last_wanted_.end()) {
    known->second = now;
  } else if (last_wanted_.size() < max_collecting) {
    last_wanted_.emplace(checksum, now);
    collector_.want(checksum, owner, appearance_bits);
  } else {
    ++traffic().dropped_over_limit;
  }
}

Time ServerNode::advance(Time now) {
  if (now >= next_sweep_) forget_the_unwanted(now);
  const Time next_request = collector_.advance(now);
  return std::min({next_request, responder_.advance(now), next_sweep_});
}

void ServerNode::forget_the_unwanted(Time now) {
  next_sweep_ = now + sweep_interval;
  const bool is_full = last_wanted_.size() >= max_collecting;
  std::erase_if(last_wanted_, [&](const auto& entry) {
    const auto& [checksum, last_wanted] = entry;
    if (collector_.is_busy(checksum) || (!is_full && now - last_wanted < longest_silence)) {
      return false;
    }
    collector_.forget(checksum);
    return true;
  });
}

std::optional<lan::Holding> ServerNode::find(Checksum checksum) {
  if (const Root* root = catalogue_.find_whole(checksum)) return lan::Holding::whole(*root);
  const lan::Holding* partial = collector_.holding(checksum);
  return partial != nullptr ? std::optional{*partial} : std::nullopt;
}

std::optional<lan::TypeAnswer::Match> ServerNode::match(const EntityType& type) {
  return catalogue_.types().match(type);
}

lan::Library::Reader ServerNode::reader(const Root& root, BlobIndex index) {
  return [&cache = cache_, digest = root.description().blobs[at(index)].digest] {
    return cache.get(digest);
  };
}

void ServerNode::on_unreadable(const Root& root, BlobIndex index, const Error& error, Time now) {
  on_fault(error, now);
  catalogue_.mark_damaged(root.checksum());
  collector_.lose(root.description().blobs[at(index)]);
}

void ServerNode::on_progress(const lan::Holding& holding, Time /*now*/) {
  collector_.want_blobs(holding.root.checksum(), lan::Holding::whole(holding.root).held);
}

void ServerNode::on_complete(const Root& root, bool /*from_cache*/, Time /*now*/) {
  catalogue_.add(root);
  responder_.announce_news();
  log_(Severity::info,
       fmt::format("stored {} ({}, {})", to_string(root.checksum()),
                   printable(root.description().name), format_bytes(root.total_bytes())));
}

void ServerNode::on_unavailable(Checksum /*checksum*/, const Error& reason, Time now) {
  on_fault(reason, now);
}

void ServerNode::on_fault(const Error& error, Time /*now*/) {
  log_(Severity::warning, error.message());
}

}  // namespace repnet::server
