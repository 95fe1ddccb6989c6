#include "repnet/lan/type_index.hpp"

#include <algorithm>

namespace repnet::lan {

void TypeIndex::add(Checksum checksum, std::span<const EntityType> types, bool pinned) {
  for (const EntityType& type : types) {
    std::vector<Candidate>& candidates = by_type_[type];
    const auto known = std::ranges::find(candidates, checksum, &Candidate::checksum);
    if (known != candidates.end()) {
      if (known->pinned && !pinned) continue;
      candidates.erase(known);
    }
    candidates.insert(std::ranges::upper_bound(candidates, pinned, {}, &Candidate::pinned),
                      {checksum, pinned});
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

std::optional<TypeAnswer::Match> TypeIndex::match(const EntityType& wanted) const {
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
  return TypeAnswer::Match{*best, by_type_.at(*best).back().checksum};
}

}  // namespace repnet::lan
