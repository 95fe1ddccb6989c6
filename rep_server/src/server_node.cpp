#include "server_node.hpp"

#include <fmt/core.h>

#include <utility>

#include "repnet/text.hpp"

namespace repnet::server {
namespace {

using namespace std::chrono_literals;

/// Longer than the heartbeat of a DIS 7 entity that stands still.
constexpr Duration longest_silence = 150s;
/// For what only another site wants. Its gateway asks again for as long as that is so.
constexpr Duration longest_favour = 30s;
constexpr Duration sweep_interval = 1s;
constexpr std::size_t max_collecting = 4096;
/// A client asks for four seconds. It gets our own best answer before that, if upstream is slow.
constexpr Duration patience_with_upstream = 2s;
constexpr Duration upstream_warning_interval = 60s;

}  // namespace

ServerNode::ServerNode(lan::Environment& environment, const lan::NodeSettings& settings,
                       const ServerOptions& options, std::shared_ptr<Catalogue> catalogue,
                       const std::shared_ptr<Upstream>& upstream)
    : Node{environment, settings},
      log_{options.log},
      catalogue_{std::move(catalogue)},
      announced_revision_{catalogue_->revision()},
      cache_{catalogue_->store()},
      coordinator_{*this, cache_, *this, {catalogue_->trust(), upstream}, /*is_server=*/true},
      responder_{*this, *this, lan::Responder::Role::server, options.bits_per_second},
      upstream_types_{*this, upstream, std::bind_front(&ServerNode::on_upstream_answer, this)} {}

void ServerNode::on_pdu(const dis::Pdu& pdu, const Endpoint& source, Time now) {
  const auto* state = std::get_if<dis::EntityState>(&pdu.body);
  if (state != nullptr) on_state(*state);
  if (const auto tagged = tags_.find(pdu)) {
    if (const auto known = entities_.find(tagged->entity); known != entities_.end()) {
      known->second.checksum = tagged->checksum;
    }
    collect(tagged->checksum, {tagged->entity, tagged->appearance, source}, now);
  }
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
  if (const auto* type = std::get_if<EntityType>(&request.subject)) {
    ask_upstream(*type, now);
    const std::optional<Time> asked = upstream_types_.unanswered_since(*type);
    if (asked && now - *asked < patience_with_upstream) return;
    if (const auto found = match(*type)) count(found->checksum, request);
  } else if (!request.from_server) {
    // Two servers must not keep each other looking for something that nobody else wants.
    count(std::get<Checksum>(request.subject), request);
    collect(std::get<Checksum>(request.subject),
            {request.owner, request.appearance, source, request.stays_on_site}, now);
  }
  coordinator_.on_request(request, source, now);
  responder_.on_request(request, source, now);
}

void ServerNode::count(Checksum checksum, const lan::Request& request) {
  if (request.ask_owner || request.kind == lan::Request::Kind::name) return;
  catalogue_->note_use(checksum);
  ++(catalogue_->holds(checksum) ? metrics_.lan_hits : metrics_.lan_misses);
}

void ServerNode::ask_upstream(const EntityType& type, Time now) {
  const auto chosen = catalogue_->match_chosen(type);
  if (!chosen || chosen->type != type) upstream_types_.refresh(type, now);
}

void ServerNode::on_upstream_answer(const EntityType& type, const Result<>& outcome, Time now) {
  if (!outcome && now - last_upstream_warning_ > upstream_warning_interval) {
    last_upstream_warning_ = now;
    on_fault(outcome.error(), now);
  }
  const auto best = match(type);
  if (!outcome || !best || best != upstream_types_.match(type)) return;
  collect(best->checksum, now);
  responder_.announce_news();
}

void ServerNode::collect(Checksum checksum, Time now) {
  collect(checksum, {.appearance = 0}, now);
}

void ServerNode::collect(Checksum checksum, const lan::FetchHint& hint, Time now) {
  if (catalogue_->holds(checksum)) return;
  if (const auto known = wanted_.find(checksum); known != wanted_.end()) {
    Wanted& wanted = known->second;
    // What another site asks of us must not keep us asking the other sites.
    if (hint.stays_on_site && !wanted.hint.stays_on_site) return;
    wanted.last = now;
    if (std::exchange(wanted.hint.stays_on_site, hint.stays_on_site) != hint.stays_on_site)
      coordinator_.want(checksum, hint);
    return;
  }
  if (wanted_.size() >= max_collecting) make_room_for(hint.source);
  if (wanted_.size() >= max_collecting) {
    ++traffic().dropped_over_limit;
    return;
  }
  wanted_.emplace(checksum, Wanted{now, hint});
  shares_.add(hint.source);
  coordinator_.want(checksum, hint);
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

Time ServerNode::advance(Time now) {
  if (now >= next_sweep_) sweep(now);
  const Time next_request = coordinator_.advance(now);
  if (const std::uint64_t revision = catalogue_->revision(); revision != announced_revision_) {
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
  const bool is_full = wanted_.size() >= max_collecting;
  for (auto next = wanted_.begin(); next != wanted_.end();) {
    const auto [checksum, wanted] = *next++;
    const Duration lifetime = wanted.hint.stays_on_site ? longest_favour : longest_silence;
    const bool is_stale = is_full || now - wanted.last >= lifetime;
    if (is_stale && !coordinator_.is_busy(checksum)) forget(checksum);
  }
}

Snapshot ServerNode::snapshot() {
  Snapshot snapshot{traffic()};
  snapshot.entities.reserve(entities_.size());
  for (const auto& [id, entity] : entities_) {
    snapshot.entities.push_back(entity);
    const auto [entry, is_new] = snapshot.matches.try_emplace(entity.type);
    if (is_new) entry->second = match(entity.type);
  }
  for (const auto& [checksum, wanted] : wanted_) {
    if (!coordinator_.is_busy(checksum)) continue;
    Transfer& transfer = snapshot.transfers.emplace_back(Transfer{checksum});
    const lan::PartialRepresentation* partial = coordinator_.partial(checksum);
    if (partial == nullptr) continue;
    transfer.name = partial->root.description().name;
    transfer.held_bytes = transfer.total_bytes = partial->root.total_bytes();
    for (const BlobIndex index : partial->missing().members()) {
      transfer.held_bytes -= partial->root.description().blobs[at(index)].size;
    }
  }
  return snapshot;
}

std::vector<Checksum> ServerNode::live() {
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
    if (coordinator_.is_busy(checksum)) checksums.insert(checksum);
  }
  return {checksums.begin(), checksums.end()};
}

std::optional<lan::PartialRepresentation> ServerNode::find(Checksum checksum) {
  if (catalogue_->holds(checksum)) {
    const Result<Root> root = catalogue_->root(checksum);
    if (root) return lan::PartialRepresentation::whole(*root);
    log_(Severity::warning, root.error().message());
    catalogue_->mark_damaged(checksum);
    forget(checksum);
  }
  const lan::PartialRepresentation* partial = coordinator_.partial(checksum);
  return partial != nullptr ? std::optional{*partial} : std::nullopt;
}

std::optional<lan::TypeAnswer::Match> ServerNode::match(const EntityType& type) {
  // On a tie our admin's choice wins, then upstream's, and last what was merely heard.
  const auto chosen =
      lan::closer(type, catalogue_->match_chosen(type), upstream_types_.match(type));
  return lan::closer(type, chosen, catalogue_->match_cached(type));
}

lan::BlobSource::Reader ServerNode::reader(const Root& root, BlobIndex index) {
  const BlobEntry& entry = root.description().blobs[at(index)];
  if (catalogue_->holds(root.checksum())) metrics_.saved_bytes += entry.size;
  return [&cache = cache_, digest = entry.digest] { return cache.get(digest); };
}

void ServerNode::on_unreadable(const Root& root, BlobIndex index, const Error& error, Time now) {
  on_fault(error, now);
  if (error.code == Errc::digest_mismatch) ++metrics_.damaged_files;
  catalogue_->mark_damaged(root.checksum());
  coordinator_.lose(root.description().blobs[at(index)]);
}

void ServerNode::on_progress(const lan::PartialRepresentation& partial, Time /*now*/) {
  coordinator_.want_blobs(partial.root.checksum(), lan::PartialRepresentation::whole(partial.root).held);
}

void ServerNode::on_complete(const Root& root, bool /*from_cache*/, Time /*now*/) {
  catalogue_->add(root);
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
