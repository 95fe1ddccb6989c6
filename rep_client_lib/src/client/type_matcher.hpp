#pragma once

#include <map>

#include "repnet/client_options.hpp"
#include "repnet/lan/type_match.hpp"
#include "repnet/lan/type_resolver.hpp"
#include "repnet/lan/upstream_types.hpp"
#include "repnet/store.hpp"

namespace repnet::client {

/// Finds a representation for an entity type: the closer of the LAN's and the upstream
/// registry's, or failing both one from our own cache.
class TypeMatcher {
 public:
  using Match = lan::TypeMatch;
  /// The search for a type has ended, with a match or without, or its match has changed.
  using Listener = std::function<void(const EntityType&, Time)>;

  TypeMatcher(lan::Node& node, std::optional<Store> store, const Sources& sources,
              StandIns stand_ins, Listener listener);

  /// Does nothing if the type is already wanted.
  void want(const EntityType& type, const lan::FetchHint& hint, Time now);
  /// The same, except that a search that has failed starts again.
  void want_afresh(const EntityType& type, const lan::FetchHint& hint, Time now);
  void forget(const EntityType& type);
  /// This does not decode, so any other match is to take its place.
  void reject(Checksum checksum, Time now);
  /// Looks again for each type that has no match.
  void set_trust(const Trust& trust, Time now);
  Time advance(Time now);

  [[nodiscard]] std::optional<Match> match(const EntityType& type) const;
  /// Why a search has ended with no match.
  [[nodiscard]] Error failure(const EntityType& type) const;
  [[nodiscard]] bool is_searching() const;
  [[nodiscard]] bool is_searching(const EntityType& type) const;
  [[nodiscard]] bool has_failed(const EntityType& type) const;
  [[nodiscard]] lan::TypeResolver& resolver() noexcept { return resolver_; }

 private:
  struct Search {
    std::optional<Match> match;
    bool has_ended = false;
    std::optional<Match> from_lan;
    bool has_lan_answered = false;
    Result<> upstream_outcome;
  };

  void on_lan_answer(const EntityType& type, std::optional<Match> match, Time now);
  void on_upstream_answer(const EntityType& type, const Result<>& outcome, Time now);
  void weigh(const EntityType& type, Time now);
  void conclude(const EntityType& type, std::optional<Match> match, Time now);
  void fall_back(const EntityType& type, std::optional<Match> cached, Time now);
  [[nodiscard]] std::optional<Match> if_near_enough(const EntityType& type,
                                                    std::optional<Match> match) const;
  [[nodiscard]] std::optional<Match> unless_rejected(std::optional<Match> match) const;
  [[nodiscard]] std::optional<Match> match_in_cache(const EntityType& type,
                                                    const std::set<Checksum>& rejected);

  lan::Node& node_;
  StandIns stand_ins_;
  Listener listener_;
  lan::TypeResolver resolver_;
  lan::UpstreamTypes upstream_;
  Time next_refresh_;
  std::map<EntityType, Search> searches_;
  std::optional<Store> store_;
  Trust trust_;                                 ///< Used only on the queue that reads the cache.
  std::optional<lan::TypeIndex> cached_types_;  ///< Read at first need, and only on its queue.
};

}  // namespace repnet::client
