#include "repnet/server_node.hpp"

#include <fmt/format.h>

#include <utility>

#include "repnet/detail/catching.hpp"
#include "repnet/text.hpp"
#include "server_store.hpp"

namespace repnet::server {
namespace {

using namespace std::chrono_literals;

/// Longer than the heartbeat of a DIS 7 entity that stands still.
constexpr Duration longest_silence = 150s;
/// For what only another site or server wants. It outlasts the pause between their last requests.
constexpr Duration longest_proxy_search = 32s;
/// In the role of a host, what has just come is not evicted before its asker can have taken it.
constexpr Duration handover_time = 5s;
constexpr std::size_t max_awaiting_root = 4096;
constexpr Duration sweep_interval = 1s;
constexpr std::size_t max_collecting = 4096;

}  // namespace

ServerNode::ServerNode(lan::Environment& environment, const NodeInputs& inputs,
                       const ServerOptions& options, Role role)
    : Node{environment, inputs.settings},
      role_{role},
      log_{options.log},
      models_{inputs.models},
      announced_revision_{models_->catalogue().revision()},
      cache_{models_->files()},
      coordinator_{*this, cache_, *this, {models_->trust(), inputs.upstream}},
      responder_{*this, *this, role, options.bits_per_second},
      upstream_types_{*this, inputs.upstream,
                      std::bind_front(&ServerNode::on_upstream_answer, this)} {}

bool ServerNode::holds(Checksum checksum) const {
  return models_->catalogue().holds(checksum);
}

void ServerNode::audit(AuditRecord record) {
  models_->audit().add(std::move(record));
}

const Store& ServerNode::store() const {
  return models_->files();
}

void ServerNode::on_pdu(const dis::Pdu& pdu, const Endpoint& source, Time now) {
  if (role_ != Role::server) return;
  if (const auto clash = id_clashes_.on_pdu(pdu, source, now)) on_fault(*clash, now);
  if (late_filter_.is_late(pdu, now)) {
    ++traffic().dropped_late;
    return;
  }
  const auto* state = std::get_if<dis::EntityState>(&pdu.body);
  if (state != nullptr) on_state(*state);
  if (const auto tagged = tags_.find(pdu)) {
    if (const auto known = entities_.find(tagged->entity); known != entities_.end()) {
      known->second.checksum = tagged->checksum;
      known->second.tag_lease.reset();
    }
    collect(tagged->checksum, {tagged->entity, tagged->appearance, source}, now);
  }
  if (const auto* data = std::get_if<dis::Data>(&pdu.body)) on_data(*data, now);
  if (state != nullptr) on_update(state->id, state->appearance, now);
  if (const auto* update = std::get_if<dis::EntityStateUpdate>(&pdu.body)) {
    on_update(update->id, update->appearance, now);
  }
}

void ServerNode::on_state(const dis::EntityState& state) {
  if (entities_.size() >= limits().entities && !entities_.contains(state.id)) {
    ++traffic().dropped_over_limit;
    return;
  }
  LiveEntity& entity = entities_.try_emplace(state.id, LiveEntity{state.id}).first->second;
  entity.type = state.type;
  entity.marking = state.marking;
  if (entity.tag_lease) {
    entity.tag_lease->on_entity_state();
  } else {
    entity.checksum.reset();  // Until its records give one again.
  }
}

void ServerNode::on_data(const dis::Data& data, Time now) {
  const auto known = entities_.find(data.addressing.sender);
  const std::optional<ByteView> datum = data.datums.find(network().numbering.tag_datum);
  const auto sent = datum ? dis::DataTag::decode(*datum) : std::nullopt;
  // A withdrawal is a lease that has already lapsed.
  if (sent && known != entities_.end() && known->second.checksum == sent->tag.checksum)
    known->second.tag_lease.emplace(sent->lifetime, now);
}

void ServerNode::on_update(const dis::EntityId& entity, std::uint32_t appearance_bits, Time now) {
  if ((appearance_bits & appearance::deactivated) != 0) {
    entities_.erase(entity);
  } else if (const auto known = entities_.find(entity); known != entities_.end()) {
    known->second.last_heard = now;
    if (!known->second.checksum) ask_upstream(known->second.type, now);
  }
}

void ServerNode::on_message(const lan::Message& message, Time now) {
  // A probe is a host starting, and it may have what we gave up on.
  if (std::holds_alternative<lan::Probe>(message.payload)) coordinator_.revive(now);
  coordinator_.on_message(message, now);
  responder_.on_message(message, now);
}

void ServerNode::on_request(const lan::Request& request, const Endpoint& source, Time now) {
  const auto* type = std::get_if<EntityType>(&request.subject);
  if (role_ == Role::server && type != nullptr) {
    ask_upstream(*type, now);
    if (awaits_upstream(*type, now)) return;
    if (awaits_check(*type)) {
      if (awaiting_check_.size() < max_awaiting_root)
        awaiting_check_.insert_or_assign(*type, std::pair{request, source});
      return;
    }
    const auto found = match(*type);
    count(found ? std::optional{found->checksum} : std::nullopt, request);
  } else if (role_ == Role::server && !request.from_server) {
    count(std::get<Checksum>(request.subject), request);
    collect(std::get<Checksum>(request.subject),
            {request.owner, request.appearance, source, request.stays_on_site}, now);
  }
  coordinator_.on_request(request, source, now);
  responder_.on_request(request, source, now);
}

void ServerNode::count(std::optional<Checksum> checksum, const lan::Request& request) {
  if (request.ask_owner || request.kind == lan::Request::Kind::name) return;
  const bool is_held = checksum && holds(*checksum);
  if (is_held) models_->usage().note(*checksum);  // Even if another server is the one to answer.
  ++(is_held ? metrics_.lan_hits : metrics_.lan_misses);
}

void ServerNode::collect(Checksum checksum, Time now) {
  if (role_ == Role::server) collect(checksum, {.appearance = 0}, now);
}

void ServerNode::collect(Checksum checksum, lan::FetchHint hint, Time now) {
  hint.from_server = true;
  want(checksum, {hint, now, now + (hint.stays_on_site ? longest_proxy_search : longest_silence)});
}

void ServerNode::collect_for(const lan::Request& asked, const lan::FetchHint& hint, bool whole,
                             Time now) {
  const Checksum checksum = std::get<Checksum>(asked.subject);
  lan::BlobSet blobs = asked.blobs;
  const lan::PartialRepresentation* partial = coordinator_.partial(checksum);
  if (partial != nullptr && asked.kind == lan::Request::Kind::first_picture) {
    const Description& description = partial->root.description();
    blobs.insert(first_picture_mesh(description, description.state_for(asked.appearance)));
  }
  want(checksum,
       {hint, now, now + longest_proxy_search, whole ? std::nullopt : std::optional{blobs}});
}

void ServerNode::want(Checksum checksum, const Wanted& asked) {
  if (holds(checksum)) return;
  if (!wanted_.contains(checksum)) {
    if (wanted_.size() >= max_collecting) make_room_for(asked.hint.source);
    if (wanted_.size() >= max_collecting) {
      ++traffic().dropped_over_limit;
      return;
    }
    wanted_.emplace(checksum, asked);
    shares_.add(asked.hint.source);
    coordinator_.want(checksum, asked.hint);
  }
  Wanted& wanted = wanted_.at(checksum);
  if (wanted.hint.stays_on_site && !asked.hint.stays_on_site) {
    wanted.hint.stays_on_site = false;
    coordinator_.want(checksum, asked.hint);
  }
  // What another site asks of us must not keep us asking the other sites.
  if (wanted.hint.stays_on_site == asked.hint.stays_on_site)
    wanted.until = std::max(wanted.until, asked.until);
  if (!wanted.blobs) return;
  if (asked.blobs) {
    *wanted.blobs |= *asked.blobs;
  } else {
    wanted.blobs.reset();
  }
  want_blobs(checksum);
}

void ServerNode::want_blobs(Checksum checksum) {
  const std::optional<lan::BlobSet>& asked = wanted_.at(checksum).blobs;
  const lan::PartialRepresentation* partial = coordinator_.partial(checksum);
  const lan::BlobSet all = partial != nullptr
                               ? lan::PartialRepresentation::whole(partial->root).held
                               : asked.value_or(lan::BlobSet{});
  coordinator_.want_blobs(checksum, asked ? *asked & all : all);
}

void ServerNode::make_room_for(const Endpoint& newcomer) {
  const std::optional<Endpoint> greediest = shares_.must_yield_to(newcomer);
  if (!greediest) return;
  const std::size_t target = wanted_.size() - shares_.batch();
  for (auto next = wanted_.begin(); next != wanted_.end() && wanted_.size() > target;) {
    const auto [checksum, wanted] = *next++;
    if (wanted.hint.source == *greediest && coordinator_.partial(checksum) == nullptr)
      forget(checksum);
  }
}

void ServerNode::forget(Checksum checksum) {
  const auto forgotten = wanted_.extract(checksum);
  if (!forgotten) return;
  shares_.remove(forgotten.mapped().hint.source);
  coordinator_.forget(checksum);
}

void ServerNode::on_reconnected(Time now) {
  Node::on_reconnected(now);
  outage_.reset();
  responder_.announce_news();
  if (role_ == Role::host) send(lan::Probe{});
}

Time ServerNode::advance(Time now) {
  if (now >= next_sweep_) sweep(now);
  const Time next_request = coordinator_.advance(now);
  if (const std::uint64_t revision = models_->catalogue().revision();
      revision != announced_revision_) {
    announced_revision_ = revision;
    responder_.announce_news();
  }
  return std::min({next_request, responder_.advance(now), next_sweep_});
}

void ServerNode::sweep(Time now) {
  next_sweep_ = now + sweep_interval;
  std::erase_if(entities_, [now](const auto& entry) {
    return now - entry.second.last_heard > longest_silence;
  });
  for (auto& [id, entity] : entities_) {
    if (!entity.tag_lease || !entity.tag_lease->has_lapsed(now)) continue;
    entity.tag_lease.reset();
    entity.checksum.reset();
  }
  late_filter_.expire(now);
  id_clashes_.expire(now);
  const bool is_full = wanted_.size() >= max_collecting;
  for (auto next = wanted_.begin(); next != wanted_.end();) {
    const Checksum checksum = next->first;
    const bool is_stale =
        (now >= next++->second.until && !coordinator_.is_unwritten(checksum)) || is_full;
    if (is_stale && !coordinator_.is_busy(checksum)) forget(checksum);
  }
  if (wanted_.size() >= max_collecting * 7 / 8) drop_oldest_fruitless();
}

/// Made-up checksums that wait on a slow link would otherwise fill the table for minutes.
void ServerNode::drop_oldest_fruitless() {
  std::multimap<Time, Checksum> fruitless;
  for (const auto& [checksum, wanted] : wanted_) {
    if (coordinator_.partial(checksum) == nullptr) fruitless.emplace(wanted.since, checksum);
  }
  for (const auto& [since, checksum] : fruitless) {
    if (wanted_.size() > max_collecting * 3 / 4) forget(checksum);
  }
}

std::vector<Checksum> ServerNode::live(Time now) {
  std::set<Checksum> checksums;
  std::set<EntityType> types;
  for (const auto& [id, entity] : entities_) {
    if (entity.checksum) checksums.insert(*entity.checksum);
    if (!entity.checksum) types.insert(entity.type);
  }
  for (const EntityType& type : types) {
    if (const auto found = match(type)) checksums.insert(found->checksum);
  }
  for (const auto& [checksum, wanted] : wanted_) {
    const bool is_handing_over = role_ == Role::host && now - wanted.last_progress < handover_time;
    if (is_handing_over || coordinator_.is_busy(checksum)) checksums.insert(checksum);
  }
  return {checksums.begin(), checksums.end()};
}

void ServerNode::find(Checksum checksum, Time now, Found found) {
  if (!holds(checksum)) {
    if (const auto* partial = coordinator_.partial(checksum)) found(*partial, now);
    return;
  }
  models_->usage().note(checksum);
  if (const std::optional<Root> root = models_->roots().find(checksum)) {
    return found(lan::PartialRepresentation::whole(*root), now);
  }
  if (awaiting_root_.size() >= max_awaiting_root) {
    ++traffic().dropped_over_limit;
    return;
  }
  if (!awaiting_root_.contains(checksum)) {
    defer(lan::WorkQueue::urgent, [this, checksum]() -> lan::Continuation {
      return std::bind_front(&ServerNode::on_root_read, this, checksum,
                             catching([&] { return models_->root(checksum); }));
    });
  }
  awaiting_root_.emplace(checksum, std::move(found));
}

void ServerNode::on_root_read(Checksum checksum, const Result<Root>& root, Time now) {
  while (const auto waiting = awaiting_root_.extract(checksum)) {
    if (root) waiting.mapped()(lan::PartialRepresentation::whole(*root), now);
  }
  if (root) return;
  on_fault(root.error(), now);
  models_->catalogue().mark_damaged(checksum);
  forget(checksum);
}

lan::BlobSource::Reader ServerNode::reader(const Root& root, BlobIndex index) {
  const Digest digest = root.description().blobs[at(index)].digest;
  return [&cache = cache_, digest] { return cache.stream(digest); };
}

lan::Sender::OnSent ServerNode::sent_counter(const Root& root) {
  return [this, is_saving = holds(root.checksum())](std::size_t bytes) {
    metrics_.lan_model_bytes += bytes;
    if (is_saving) metrics_.saved_bytes += bytes;
  };
}

void ServerNode::on_unreadable(const Root& root, BlobIndex index, const Error& error, Time now) {
  // On a full disk it may have been dropped from memory, and that has been said.
  if (error.code != Errc::not_found || !coordinator_.is_unwritten(root.checksum()))
    on_fault(error, now);
  if (error.code == Errc::digest_mismatch) ++metrics_.damaged_files;
  models_->catalogue().mark_damaged(root.checksum());
  coordinator_.lose(root.description().blobs[at(index)], now);
}

void ServerNode::on_progress(const lan::PartialRepresentation& partial, Time now) {
  Wanted& wanted = wanted_.at(partial.root.checksum());
  wanted.last_progress = now;
  wanted.failure.reset();
  want_blobs(partial.root.checksum());
}

void ServerNode::on_complete(const Root& root, bool /*from_cache*/, Time /*now*/) {
  // Making the entry hashes a manifest and checks signatures.
  defer(lan::WorkQueue::write, [this, root]() -> lan::Continuation {
    models_->catalogue().add(entry_of(root));
    log_(Severity::info,
         fmt::format("stored {} ({}, {})", to_string(root.checksum()),
                     printable(root.description().name), format_bytes(root.total_bytes())));
    return [](Time) {};  // So that advance() runs, and the next beacon tells of it.
  });
}

void ServerNode::on_unavailable(Checksum checksum, const Error& reason, Time now) {
  wanted_.at(checksum).failure = reason;
  on_fault(reason, now);
}

void ServerNode::on_fault(const Error& error, Time /*now*/) {
  log_(Severity::warning, error.message());
}

}  // namespace repnet::server
