#pragma once

#include <map>
#include <vector>

#include "repnet/lan/message.hpp"

namespace repnet::lan {

/// Finds the representation to draw for an entity type.
class TypeIndex {
 public:
  /// For one type, a pinned representation beats any other, and then a later beats an earlier.
  void add(Checksum checksum, std::span<const EntityType> types, bool pinned = false);
  void remove(Checksum checksum);

  [[nodiscard]] std::optional<TypeAnswer::Match> match(const EntityType& wanted) const;

 private:
  struct Candidate {
    Checksum checksum;
    bool pinned;
  };
  std::map<EntityType, std::vector<Candidate>> by_type_;  ///< The best is last.
};

}  // namespace repnet::lan
