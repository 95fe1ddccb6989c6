#include "repnet/lan/type_match.hpp"

#include <algorithm>

namespace repnet::lan {

std::optional<TypeMatch> closest(const EntityType& wanted,
                                 std::initializer_list<std::optional<TypeMatch>> offers) {
  std::vector<EntityType> types;
  for (const auto& offer : offers) {
    if (offer) types.push_back(offer->type);
  }
  const std::optional<EntityType> best = best_match(wanted, types);
  for (const auto& offer : offers) {
    if (offer && offer->type == best) return offer;
  }
  return std::nullopt;
}

void TypeIndex::add(Checksum checksum, std::span<const EntityType> types, std::size_t precedence) {
  for (const EntityType& type : types) {
    std::vector<Candidate>& candidates = by_type_[type];
    const auto known = std::ranges::find(candidates, checksum, &Candidate::checksum);
    if (known != candidates.end()) {
      if (known->precedence > precedence) continue;
      candidates.erase(known);
    }
    candidates.insert(std::ranges::upper_bound(candidates, precedence, {}, &Candidate::precedence),
                      {checksum, precedence});
  }
}

void TypeIndex::remove(Checksum checksum) {
  for (auto& [type, candidates] : by_type_) {
    std::erase_if(candidates, [checksum](const Candidate& candidate) {
      return candidate.checksum == checksum;
    });
  }
  std::erase_if(by_type_, [](const auto& entry) { return entry.second.empty(); });
}

std::optional<TypeMatch> TypeIndex::match(const EntityType& wanted) const {
  std::vector<EntityType> offered;
  if (by_type_.contains(wanted)) {
    offered.push_back(wanted);
  } else {
    for (auto entry = by_type_.lower_bound({wanted.kind, wanted.domain});
         entry != by_type_.end() && entry->first.kind == wanted.kind &&
         entry->first.domain == wanted.domain;
         ++entry) {
      offered.push_back(entry->first);
    }
  }
  const std::optional<EntityType> best = best_match(wanted, offered);
  if (!best) return std::nullopt;
  return TypeMatch{*best, by_type_.at(*best).back().checksum};
}

}  // namespace repnet::lan
