#pragma once

#include <map>

#include "repnet/lan/type_index.hpp"
#include "repnet/lan/type_resolver.hpp"
#include "repnet/store.hpp"

namespace repnet::client {

/// Finds a representation for an entity type: from the LAN, or failing that from our own cache.
class TypeMatcher {
 public:
  using Match = lan::TypeAnswer::Match;
  /// The search for a type has ended, with a match or without, or its match has changed.
  using Listener = std::function<void(const EntityType&, Time)>;

  TypeMatcher(lan::Node& node, std::optional<Store> store, Listener listener);

  /// Does nothing if the type is already wanted.
  void want(const EntityType& type, std::uint32_t appearance, Time now);
  void forget(const EntityType& type);

  [[nodiscard]] std::optional<Match> match(const EntityType& type) const;
  [[nodiscard]] bool is_searching() const;
  [[nodiscard]] lan::TypeResolver& resolver() noexcept { return resolver_; }

 private:
  struct Search {
    std::optional<Match> match;
    bool has_ended = false;
  };

  void on_answer(const EntityType& type, std::optional<Match> match, Time now);
  void conclude(const EntityType& type, std::optional<Match> match, Time now);
  [[nodiscard]] std::optional<Match> match_in_cache(const EntityType& type);

  lan::Node& node_;
  Listener listener_;
  lan::TypeResolver resolver_;
  std::map<EntityType, Search> searches_;
  std::optional<Store> store_;
  std::optional<lan::TypeIndex> cached_types_;  ///< Read at first need, and only on its lane.
};

}  // namespace repnet::client
