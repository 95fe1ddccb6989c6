#pragma once

// Which representation is drawn for an entity type. Hosts, servers, gateways and clients all choose
// through this file, by the ranking of best_match().

#include <initializer_list>
#include <map>
#include <vector>

#include "repnet/digest.hpp"
#include "repnet/entity_type.hpp"

namespace repnet::lan {

struct TypeMatch {
  EntityType type;  ///< Differs from the wanted one for a stand-in.
  Checksum checksum;
  bool operator==(const TypeMatch&) const = default;
};

/// The offer whose type is closest to `wanted`. Of offers of one type, the first wins. Nothing if
/// none is of the same kind and domain.
[[nodiscard]] std::optional<TypeMatch> closest(
    const EntityType& wanted, std::initializer_list<std::optional<TypeMatch>> offers);

[[nodiscard]] inline bool is_exact(const EntityType& wanted,
                                   const std::optional<TypeMatch>& match) {
  return match && match->type == wanted;
}

/// Representations by the types that they stand for.
class TypeIndex {
 public:
  /// For one type, a higher precedence wins, and then the later addition.
  void add(Checksum checksum, std::span<const EntityType> types, std::size_t precedence = 0);
  void remove(Checksum checksum);

  [[nodiscard]] std::optional<TypeMatch> match(const EntityType& wanted) const;

 private:
  struct Candidate {
    Checksum checksum;
    std::size_t precedence;
  };
  std::map<EntityType, std::vector<Candidate>> by_type_;  ///< The best is last.
};

}  // namespace repnet::lan
