#include "client/outfitter.hpp"

#include <algorithm>
#include <utility>

#include "client/interest.hpp"

namespace repnet::client {
namespace {

/// What nobody uses is remembered this long, since entities often come back.
constexpr Duration memory_span = std::chrono::seconds{30};
/// Less, if nothing came of it, so that made-up checksums and types do not pile up.
constexpr Duration fruitless_memory_span = std::chrono::seconds{1};
/// In the status, which is copied often.
constexpr std::size_t max_nameless_fetches = 64;

}  // namespace

void Outfitter::Group::leave(Tracked& tracked, Time now) {
  members.erase(&tracked);
  last_left = now;
}

bool Outfitter::Group::is_abandoned(bool has_model, Time now) const {
  return members.empty() && !is_prefetched &&
         now - last_left > (has_model ? memory_span : fruitless_memory_span);
}

Outfitter::Outfitter(lan::Node& node, const ClientOptions& options, lan::BlobCache& cache,
                     const Sources& sources, Mailbox& mailbox)
    : fetch_everything_{options.fetch_everything},
      mailbox_{mailbox},
      collector_{node, cache, *this, sources, /*is_server=*/false},
      matcher_{node, cache.store(), sources, std::bind_front(&Outfitter::on_type_matched, this)},
      drawables_{node, cache, options.memory_bytes, *this},
      dresser_{drawables_, mailbox, options.senses} {}

void Outfitter::review(Tracked& tracked, Time now) {
  choose_representation(tracked, now);
  if (!tracked.representation) return dresser_.undress(tracked, now);
  Subject& subject = subjects_.at(*tracked.representation);
  if (const lan::Holding* holding = collector_.holding(*tracked.representation)) {
    dresser_.dress(tracked, *holding, viewpoints_, subject.wanted, now);
    want_blobs(*holding, subject);
  }
}

void Outfitter::choose_representation(Tracked& tracked, Time now) {
  const Entity& entity = tracked.entity;
  if (entity.checksum || tracked.resolving != entity.type) leave_type(tracked, now);
  if (entity.checksum) {
    tracked.is_stand_in = false;
    return use(tracked, entity.checksum, now);
  }
  tracked.resolving = entity.type;
  types_[entity.type].members.insert(&tracked);
  const auto match = matcher_.match(entity.type);
  if (!match && (fetch_everything_ || is_in_range(entity, viewpoints_, now))) {
    matcher_.want(entity.type, {.appearance = entity.appearance, .source = tracked.source}, now);
  }
  tracked.is_stand_in = match && match->type != entity.type;
  use(tracked, match ? std::optional{match->checksum} : std::nullopt, now);
}

void Outfitter::use(Tracked& tracked, std::optional<Checksum> checksum, Time now) {
  const std::optional<Checksum> before = std::exchange(tracked.representation, checksum);
  if (before && before != checksum) {
    Subject& left = subjects_.at(*before);
    left.leave(tracked, now);
    if (left.asked_for == tracked.entity.id) left.asked_for.reset();
  }
  if (!checksum) return;
  Subject& subject = subjects_[*checksum];
  subject.members.insert(&tracked);
  ask_for(tracked, *checksum, subject, now);
}

void Outfitter::leave_type(Tracked& tracked, Time now) {
  if (const auto type = std::exchange(tracked.resolving, std::nullopt))
    types_.at(*type).leave(tracked, now);
}

void Outfitter::release(Tracked& tracked, Time now) {
  leave_type(tracked, now);
  use(tracked, std::nullopt, now);
  dresser_.undress(tracked, now);
}

void Outfitter::ask_for(const Tracked& tracked, Checksum checksum, Subject& subject, Time now) {
  // Stay with the first entity while it lasts. Neighbours will have chosen the same one, so only
  // one of the many hosts that may have this model answers.
  if (subject.asked_for || subject.is_prefetched) return;
  const Entity& entity = tracked.entity;
  const bool is_wanted = fetch_everything_ || is_in_range(entity, viewpoints_, now);
  if (std::exchange(subject.is_collected, true) && !is_wanted) return;
  if (is_wanted) subject.asked_for = entity.id;
  collector_.want(checksum,
                  {entity.checksum ? entity.id : dis::EntityId::everyone(),
                   is_wanted ? std::optional{entity.appearance} : std::nullopt, tracked.source});
}

void Outfitter::review(Checksum checksum, Time now) {
  const auto found = subjects_.find(checksum);
  if (found == subjects_.end()) return;
  Subject& subject = found->second;
  const lan::Holding* holding = collector_.holding(checksum);
  subject.wanted = {};
  for (Tracked* member : subject.members) {
    ask_for(*member, checksum, subject, now);
    if (holding != nullptr) dresser_.dress(*member, *holding, viewpoints_, subject.wanted, now);
  }
  if (holding != nullptr) want_blobs(*holding, subject);
  if (subject.completion && !drawables_.is_decoding(checksum)) {
    mailbox_.add({now, *std::exchange(subject.completion, std::nullopt)});
  }
}

void Outfitter::want_blobs(const lan::Holding& holding, const Subject& subject) {
  collector_.want_blobs(holding.root.checksum(), fetch_everything_ || subject.is_prefetched
                                                     ? lan::Holding::whole(holding.root).held
                                                     : subject.wanted);
}

void Outfitter::sweep(Time now) {
  for (auto entry = types_.begin(); entry != types_.end();) {
    auto& [type, group] = *entry;
    // An entity that was too far off to be matched may have come into range.
    if (!matcher_.match(type) && !viewpoints_.empty()) {
      for (Tracked* member : group.members) choose_representation(*member, now);
    }
    const bool is_abandoned = group.is_abandoned(matcher_.match(type).has_value(), now);
    if (is_abandoned) matcher_.forget(type);
    entry = is_abandoned ? types_.erase(entry) : std::next(entry);
  }
  for (auto entry = subjects_.begin(); entry != subjects_.end();) {
    const auto& [checksum, subject] = *entry++;
    subject.is_abandoned(collector_.holding(checksum) != nullptr, now) ? forget(checksum)
                                                                       : review(checksum, now);
  }
  drawables_.expire(now);
}

void Outfitter::on_evicted(Checksum checksum) {
  // If it has come back into use since, its blobs are fetched again as they are missed.
  const auto found = subjects_.find(checksum);
  if (found != subjects_.end() && found->second.members.empty() && !found->second.is_prefetched)
    forget(checksum);
}

void Outfitter::forget(Checksum checksum) {
  collector_.forget(checksum);
  drawables_.forget(checksum);
  subjects_.erase(checksum);
}

void Outfitter::prefetch(const EntityType& type, Time now) {
  types_[type].is_prefetched = true;
  matcher_.want(type, {.appearance = 0}, now);
  if (matcher_.match(type)) on_type_matched(type, now);
}

void Outfitter::on_type_matched(const EntityType& type, Time now) {
  const auto match = matcher_.match(type);
  if (!match) return mailbox_.add({now, Unavailable{type, matcher_.failure(type)}});
  const Group& group = types_.at(type);
  if (group.is_prefetched) {
    Subject& subject = subjects_[match->checksum];
    subject.is_prefetched = true;
    collector_.want(match->checksum, {.appearance = 0});
    review(match->checksum, now);
  }
  for (Tracked* member : group.members) review(*member, now);
}

void Outfitter::on_progress(const lan::Holding& holding, Time now) {
  review(holding.root.checksum(), now);
}

void Outfitter::on_complete(const Root& root, bool from_cache, Time now) {
  subjects_.at(root.checksum()).completion = {root, from_cache};
  review(root.checksum(), now);
}

void Outfitter::on_unavailable(Checksum checksum, const Error& reason, Time now) {
  mailbox_.add({now, Unavailable{checksum, reason}});
}

void Outfitter::on_fault(const Error& error, Time now) {
  mailbox_.add({now, Warning{error}});
}

void Outfitter::on_decoded(Checksum checksum, const Decoder::Outcome& outcome, Time now) {
  if (outcome.unreadable) collector_.lose(*outcome.unreadable);
  // A blob that is merely gone was evicted, perhaps by another process, and that is no fault.
  if (!outcome.model && outcome.model.error().code != Errc::not_found) {
    on_fault(outcome.model.error().in(to_string(checksum)), now);
  }
  review(checksum, now);
}

void Outfitter::on_message(const lan::Message& message, Time now) {
  if (const auto* answer = std::get_if<lan::TypeAnswer>(&message.payload)) {
    matcher_.resolver().on_answer(message.from, *answer, now);
  } else {
    collector_.on_message(message, now);
  }
}

void Outfitter::on_request(const lan::Request& request, const Endpoint& source, Time now) {
  matcher_.resolver().on_request(request, source, now);
  collector_.on_request(request, source, now);
}

void Outfitter::revive(Time now) {
  matcher_.resolver().revive(now);
  collector_.revive(now);
}

Time Outfitter::advance(Time now) {
  const Time next_question = matcher_.advance(now);
  return std::min(next_question, collector_.advance(now));
}

bool Outfitter::is_busy() const {
  return matcher_.is_searching() || std::ranges::any_of(subjects_, [this](const auto& entry) {
           return collector_.is_busy(entry.first) || drawables_.is_decoding(entry.first);
         });
}

std::vector<Fetch> Outfitter::fetches() const {
  std::vector<Fetch> fetches;
  std::size_t nameless = 0;
  for (const auto& [checksum, subject] : subjects_) {
    if (!collector_.is_busy(checksum)) continue;
    const lan::Holding* holding = collector_.holding(checksum);
    if (holding == nullptr && ++nameless > max_nameless_fetches) continue;
    Fetch& fetch = fetches.emplace_back(Fetch{checksum});
    if (holding == nullptr) continue;
    const Description& description = holding->root.description();
    fetch.name = description.name;
    for (const BlobIndex index : collector_.wanted(checksum).members()) {
      fetch.wanted_bytes += description.blobs[at(index)].size;
      if (holding->held.contains(index)) fetch.held_bytes += description.blobs[at(index)].size;
    }
  }
  return fetches;
}

std::vector<Checksum> Outfitter::in_use() const {
  std::vector<Checksum> checksums;
  for (const auto& [checksum, subject] : subjects_) {
    if (collector_.holding(checksum) == nullptr && !collector_.is_looking_on_disk(checksum))
      continue;
    if (!subject.members.empty() || subject.is_prefetched || collector_.is_busy(checksum)) {
      checksums.push_back(checksum);
    }
  }
  return checksums;
}

}  // namespace repnet::client
