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
/// A client asks for four seconds. It gets our own best answer before that, if upstream is slow.
constexpr Duration patience_with_upstream = 2s;
constexpr Duration upstream_warning_interval = 60s;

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
  const auto* type = std::get_if<EntityType>(&request.subject);
  if (role_ == Role::server && type != nullptr) {
    ask_upstream(*type, now);
    if (awaits_upstream(*type, now)) return;
    if (awaits_check(*type)) {
      if (awaiting_check_.size() < max_awaiting_root)
        awaiting_check_.insert_or_assign(*type, std::pair{request, source});
      return;
    }
    if (const auto found = match(*type)) count(found->checksum, request);
  } else if (role_ == Role::server && !request.from_server) {
    count(std::get<Checksum>(request.subject), request);
    collect(std::get<Checksum>(request.subject),
            {request.owner, request.appearance, source, request.stays_on_site}, now);
  }
  coordinator_.on_request(request, source, now);
  responder_.on_request(request, source, now);
}

void ServerNode::count(Checksum checksum, const lan::Request& request) {
  if (request.ask_owner || request.kind == lan::Request::Kind::name) return;
  const bool is_held = holds(checksum);
  if (is_held) models_->usage().note(checksum);  // Even if another server is the one to answer.
  ++(is_held ? metrics_.lan_hits : metrics_.lan_misses);
}

std::optional<lan::TypeAnswer> ServerNode::answer_for(const EntityType& type, Time now) {
  if (role_ != Role::server) return std::nullopt;
  ask_upstream(type, now);
  if (awaits_check(type)) return std::nullopt;
  const lan::TypeAnswer answer{type, own_match(type), /*from_server=*/true};
  const bool is_our_turn = responder_.leads(now) || is_exact(type, answer.match);
  return is_our_turn && !awaits_upstream(type, now) ? std::optional{answer} : std::nullopt;
}

std::optional<lan::TypeMatch> ServerNode::match(const EntityType& type) {
  return own_match(type);
}

std::optional<lan::TypeMatch> ServerNode::own_match(const EntityType& type) const {
  // On a tie our admin's choice wins, then upstream's once we have it, then what was merely heard.
  const auto held = models_->catalogue().match(type);
  const auto offered = upstream_match(type);
  const bool prefers_held = !offered || !holds(offered->checksum) ||
                            (held && models_->catalogue().is_chosen(held->checksum));
  return lan::closest(type, {prefers_held ? held : std::nullopt, offered, held});
}

std::optional<lan::TypeMatch> ServerNode::upstream_match(const EntityType& type) const {
  const auto offered = upstream_types_.match(type);
  const bool is_broken =
      offered && models_->catalogue().verdict(offered->checksum) == Catalogue::Verdict::broken;
  return is_broken ? std::nullopt : offered;
}

bool ServerNode::awaits_check(const EntityType& type) {
  const auto found = own_match(type);
  if (!found) return false;
  const Checksum checksum = found->checksum;
  const Catalogue& catalogue = models_->catalogue();
  if (catalogue.verdict(checksum) != Catalogue::Verdict::unchecked) return false;
  if (!holds(checksum) && !catalogue.is_chosen(checksum)) return false;  // Upstream's, on its way.
  if (!checking_.insert(checksum).second) return true;
  defer(lan::WorkQueue::check, [this, checksum]() -> lan::Continuation {
    models_->check_decoding(checksum, limits());
    return std::bind_front(&ServerNode::on_checked, this, checksum);
  });
  return true;
}

void ServerNode::on_checked(Checksum checksum, Time now) {
  checking_.erase(checksum);
  for (const auto& [type, asked] : std::exchange(awaiting_check_, {})) {
    ServerNode::on_request(asked.first, asked.second, now);
  }
}

void ServerNode::ask_upstream(const EntityType& type, Time now) {
  // This runs at each update of an untagged entity, and a search for a stand-in is not cheap.
  if (!upstream_types_.is_stale(type, now)) return;
  const auto held = models_->catalogue().match(type);
  if (!is_exact(type, held) || !models_->catalogue().is_chosen(held->checksum))
    upstream_types_.refresh(type, now);
}

bool ServerNode::awaits_upstream(const EntityType& type, Time now) const {
  const std::optional<Time> asked = upstream_types_.unanswered_since(type);
  return asked && now - *asked < patience_with_upstream;
}

void ServerNode::on_upstream_answer(const EntityType& type, const Result<>& outcome, Time now) {
  if (!outcome && now - last_upstream_warning_ > upstream_warning_interval) {
    last_upstream_warning_ = now;
    on_fault(outcome.error(), now);
  }
  const auto held = models_->catalogue().match(type);
  const bool is_chosen = held && models_->catalogue().is_chosen(held->checksum);
  const auto offered = upstream_match(type);
  if (!outcome || !offered) return;
  if (lan::closest(type, {is_chosen ? held : std::nullopt, offered, held}) != offered) return;
  collect(offered->checksum, now);
  responder_.announce_news();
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

Snapshot ServerNode::snapshot(Time /*now*/) {
  Snapshot snapshot{traffic()};
  snapshot.unwritten = coordinator_.unwritten().size();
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
  const BlobEntry& entry = root.description().blobs[at(index)];
  if (holds(root.checksum())) metrics_.saved_bytes += entry.size;
  return [&cache = cache_, digest = entry.digest] { return cache.stream(digest); };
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
  wanted_.at(partial.root.checksum()).last_progress = now;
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

void ServerNode::on_unavailable(Checksum /*checksum*/, const Error& reason, Time now) {
  on_fault(reason, now);
}

void ServerNode::on_fault(const Error& error, Time /*now*/) {
  log_(Severity::warning, error.message());
}

}  // namespace repnet::server
