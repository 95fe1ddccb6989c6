#include "client/type_matcher.hpp"

#include <algorithm>

#include "repnet/detail/catching.hpp"
#include "repnet/detail/option_name.hpp"

namespace repnet::client {

TypeMatcher::TypeMatcher(lan::Node& node, std::optional<Store> store, const Sources& sources,
                         StandIns stand_ins, Listener listener)
    : node_{node},
      stand_ins_{stand_ins},
      listener_{std::move(listener)},
      resolver_{node, std::bind_front(&TypeMatcher::on_lan_answer, this)},
      upstream_{node, sources.upstream, std::bind_front(&TypeMatcher::on_upstream_answer, this)},
      next_refresh_{sources.upstream ? long_ago : never},
      store_{std::move(store)},
      trust_{sources.trust} {}

void TypeMatcher::want(const EntityType& type, const lan::FetchHint& hint, Time now) {
  if (!searches_.try_emplace(type).second) return;
  resolver_.want(type, hint, now);
  upstream_.refresh(type, now);
}

void TypeMatcher::want_afresh(const EntityType& type, const lan::FetchHint& hint, Time now) {
  const auto known = searches_.find(type);
  if (known != searches_.end() && known->second.has_ended && !known->second.match) forget(type);
  want(type, hint, now);
}

void TypeMatcher::forget(const EntityType& type) {
  searches_.erase(type);
  resolver_.forget(type);
  upstream_.forget(type);
}

void TypeMatcher::set_trust(const Trust& trust, Time now) {
  node_.defer(lan::WorkQueue::bulk, [this, trust]() -> lan::Continuation {
    trust_ = trust;
    cached_types_.reset();
    return [](Time) {};
  });
  for (const auto& [type, search] : searches_) {
    if (has_failed(type)) weigh(type, now);
  }
}

Time TypeMatcher::advance(Time now) {
  if (now >= next_refresh_) {
    next_refresh_ = now + std::chrono::seconds{1};
    for (const auto& [type, search] : searches_) upstream_.refresh(type, now);
  }
  return std::min(next_refresh_, resolver_.advance(now));
}

Error TypeMatcher::failure(const EntityType& type) const {
  const Search& search = searches_.at(type);
  if (!search.upstream_outcome) return search.upstream_outcome.error();
  if (const auto nearest = lan::closest(type, {search.from_lan, upstream_.match(type)})) {
    return {Errc::not_found, to_string(type),
            "the nearest model on offer is of type " + to_string(nearest->type) +
                ", which may not stand in for it",
            "give a .rep file of this type to the site's 'repnet serve', or change " +
                option_name("stand-ins")};
  }
  return {Errc::not_found, to_string(type), "nobody offers a model of this kind and domain",
          "give a .rep file of one to the site's 'repnet serve'"};
}

std::optional<TypeMatcher::Match> TypeMatcher::match(const EntityType& type) const {
  const auto found = searches_.find(type);
  return found == searches_.end() ? std::nullopt : found->second.match;
}

bool TypeMatcher::is_searching() const {
  return std::ranges::any_of(searches_, [](const auto& entry) { return !entry.second.has_ended; });
}

bool TypeMatcher::is_searching(const EntityType& type) const {
  const auto found = searches_.find(type);
  return found != searches_.end() && !found->second.has_ended;
}

bool TypeMatcher::has_failed(const EntityType& type) const {
  const auto found = searches_.find(type);
  return found != searches_.end() && found->second.has_ended && !found->second.match;
}

void TypeMatcher::on_lan_answer(const EntityType& type, std::optional<Match> match, Time now) {
  const auto found = searches_.find(type);
  if (found == searches_.end()) return;
  found->second.from_lan = match;
  found->second.has_lan_answered = true;
  weigh(type, now);
}

void TypeMatcher::on_upstream_answer(const EntityType& type, const Result<>& outcome, Time now) {
  Search& search = searches_.at(type);
  search.upstream_outcome = outcome;
  if (outcome || !search.has_ended) weigh(type, now);
}

void TypeMatcher::reject(Checksum checksum, Time now) {
  if (resolver_.rejected().contains(checksum)) return;
  resolver_.reject(checksum, now);
  for (const auto& [type, search] : searches_) {
    if (search.match && search.match->checksum == checksum) weigh(type, now);
  }
}

/// The category counts most in the ranking, so if the closest offer is too far, all are.
std::optional<TypeMatcher::Match> TypeMatcher::if_near_enough(const EntityType& type,
                                                              std::optional<Match> match) const {
  if (!match || match->type == type || stand_ins_ == StandIns::any) return match;
  const bool is_near =
      stand_ins_ == StandIns::same_category && match->type.category == type.category;
  return is_near ? match : std::nullopt;
}

std::optional<TypeMatcher::Match> TypeMatcher::unless_rejected(std::optional<Match> match) const {
  return match && resolver_.rejected().contains(match->checksum) ? std::nullopt : match;
}

void TypeMatcher::weigh(const EntityType& type, Time now) {
  const Search& search = searches_.at(type);
  if (const auto best =
          if_near_enough(type, lan::closest(type, {unless_rejected(search.from_lan),
                                                   unless_rejected(upstream_.match(type))}))) {
    if (best != search.match) conclude(type, best, now);
    return;
  }
  if (!search.has_lan_answered || upstream_.unanswered_since(type)) return;
  if (!store_) return fall_back(type, std::nullopt, now);
  node_.defer(
      lan::WorkQueue::bulk, [this, type, rejected = resolver_.rejected()]() -> lan::Continuation {
        using Found = Result<std::optional<Match>>;
        const Found cached = catching([&] { return Found{match_in_cache(type, rejected)}; });
        return std::bind_front(&TypeMatcher::fall_back, this, type,
                               cached ? *cached : std::nullopt);
      });
}

/// With nothing else on offer, the levels of a rejected model that do decode are better than a box.
void TypeMatcher::fall_back(const EntityType& type, std::optional<Match> cached, Time now) {
  const auto found = searches_.find(type);
  if (found == searches_.end() || unless_rejected(found->second.match)) return;
  const Search& search = found->second;
  std::optional<Match> best = if_near_enough(type, cached);
  if (!best) {
    best = if_near_enough(
        type, lan::closest(type, {search.match, search.from_lan, upstream_.match(type)}));
  }
  if (!best || best != search.match) conclude(type, best, now);
}

void TypeMatcher::conclude(const EntityType& type, std::optional<Match> match, Time now) {
  const auto found = searches_.find(type);
  if (found == searches_.end()) return;
  found->second.match = match;
  found->second.has_ended = true;
  listener_(type, now);
}

std::optional<TypeMatcher::Match> TypeMatcher::match_in_cache(const EntityType& type,
                                                              const std::set<Checksum>& rejected) {
  if (!cached_types_) {
    cached_types_.emplace();
    const Result<std::vector<Checksum>> checksums = store_->list();
    for (const Checksum checksum : checksums ? *checksums : std::vector<Checksum>{}) {
      const Result<Root> root = store_->get_root(checksum);
      if (root && trust_.check(*root))
        cached_types_->add(checksum, root->description().entity_types);
    }
  }
  for (const Checksum checksum : rejected) cached_types_->remove(checksum);
  return cached_types_->match(type);
}

}  // namespace repnet::client
