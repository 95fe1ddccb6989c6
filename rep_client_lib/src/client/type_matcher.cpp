#include "client/type_matcher.hpp"

#include <algorithm>

namespace repnet::client {

TypeMatcher::TypeMatcher(lan::Node& node, std::optional<Store> store, Listener listener)
    : node_{node},
      listener_{std::move(listener)},
      resolver_{node, std::bind_front(&TypeMatcher::on_answer, this)},
      store_{std::move(store)} {}

void TypeMatcher::want(const EntityType& type, std::uint32_t appearance, Time now) {
  if (searches_.try_emplace(type).second) resolver_.want(type, appearance, now);
}

void TypeMatcher::forget(const EntityType& type) {
  searches_.erase(type);
  resolver_.forget(type);
}

std::optional<TypeMatcher::Match> TypeMatcher::match(const EntityType& type) const {
  const auto found = searches_.find(type);
  return found == searches_.end() ? std::nullopt : found->second.match;
}

bool TypeMatcher::is_searching() const {
  return std::ranges::any_of(searches_, [](const auto& entry) { return !entry.second.has_ended; });
}

void TypeMatcher::on_answer(const EntityType& type, std::optional<Match> match, Time now) {
  if (match || !store_) return conclude(type, match, now);
  node_.defer(lan::Lane::bulk, [this, type]() -> lan::Continuation {
    return [this, type, cached = match_in_cache(type)](Time later) {
      if (!this->match(type)) conclude(type, cached, later);
    };
  });
}

void TypeMatcher::conclude(const EntityType& type, std::optional<Match> match, Time now) {
  const auto found = searches_.find(type);
  if (found == searches_.end()) return;
  found->second = {match, true};
  listener_(type, now);
}

std::optional<TypeMatcher::Match> TypeMatcher::match_in_cache(const EntityType& type) {
  if (!cached_types_) {
    cached_types_.emplace();
    const Result<std::vector<Checksum>> checksums = store_->list();
    for (const Checksum checksum : checksums ? *checksums : std::vector<Checksum>{}) {
      const Result<Root> root = store_->get_root(checksum);
      if (root) cached_types_->add(checksum, root->description().entity_types);
    }
  }
  return cached_types_->match(type);
}

}  // namespace repnet::client
