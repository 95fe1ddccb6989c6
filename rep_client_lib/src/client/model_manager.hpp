#pragma once

#include <map>
#include <set>

#include "client/drawable_cache.hpp"
#include "client/fetch_order.hpp"
#include "client/lod_selector.hpp"
#include "client/mailbox.hpp"
#include "client/type_matcher.hpp"
#include "repnet/lan/fetch_coordinator.hpp"

namespace repnet::client {

/// Sees that each entity has the best model that it can have.
///
/// An entity's representation is the one that it announces, or else the best match for its type.
/// Entities with the same representation share one record, which gathers the blobs that they need
/// from the current viewpoints, as far as memory is planned for them, and has those fetched.
/// Whenever more arrives or is decoded, each of them is given the best level at hand. A record
/// outlives its last entity for a while, since entities often come back.
class ModelManager : private lan::FetchCoordinator::Listener, private DrawableCache::Listener {
 public:
  ModelManager(lan::Node& node, const ClientOptions& options, lan::BlobCache& cache,
               const Sources& sources, Mailbox& mailbox);

  /// The entity is new, or its type, guise, checksum, appearance or stores have changed.
  void review(EntityRecord& record, Time now);
  /// The entity is about to be destroyed.
  void release(EntityRecord& record, Time now);
  /// Reviews everything, since entities and viewpoints move, and drops what is no longer used.
  void sweep(Time now);

  void set_viewpoints(std::vector<Viewpoint> viewpoints) { viewpoints_ = std::move(viewpoints); }
  /// What is no longer trusted stops being drawn, and what was refused is asked for again.
  void set_trust(const Trust& trust, Time now);
  /// The representation has gone from the disk.
  void on_evicted(Checksum checksum);
  void prefetch(const EntityType& type, Time now);
  /// The program has asked for a model by itself. prefetch() counts too.
  void count_call() noexcept { ++calls_; }

  void on_message(const lan::Message& message, Time now);
  void on_request(const lan::Request& request, const Endpoint& source, Time now);
  void revive(Time now);
  Time advance(Time now);

  [[nodiscard]] bool is_busy() const;
  [[nodiscard]] std::vector<Fetch> fetches() const;
  [[nodiscard]] Loading loading() const;
  [[nodiscard]] std::uint64_t calls() const noexcept { return calls_; }
  [[nodiscard]] std::vector<Checksum> in_use() const;
  [[nodiscard]] std::vector<Checksum> unwritten() const;
  [[nodiscard]] const DrawableCache& drawables() const noexcept { return drawables_; }

 private:
  struct ById {
    bool operator()(const EntityRecord* left, const EntityRecord* right) const {
      // A store's record has its carrier's ID, and a type that no other store of that carrier has.
      const auto rank = [](const EntityRecord& one) {
        return std::tuple{one.entity.id, one.is_loaded(),
                          one.carrier != nullptr ? one.entity.type.packed() : 0};
      };
      return rank(*left) < rank(*right);
    }
  };

  /// The entities that have something in common.
  struct Group {
    std::set<EntityRecord*, ById> members;
    Time last_left{};
    bool is_prefetched = false;

    void leave(EntityRecord& record, Time now);
    [[nodiscard]] bool is_wanted() const { return !members.empty() || is_prefetched; }
    [[nodiscard]] bool is_abandoned(bool has_model, Time now) const;
  };

  /// A representation that some entity uses, or did lately.
  struct ModelRecord : Group {
    std::optional<dis::EntityId> asked_for;  ///< The entity whose host we ask.
    bool is_collected = false;               ///< The coordinator keeps what it overhears of it.
    bool has_lacked_a_station = false;       ///< Which has been said.
    Needs needs;
    std::optional<RepresentationComplete> completion;  ///< Held back until decoding is done.
  };

  [[nodiscard]] std::span<const Viewpoint> viewpoints_of(const EntityRecord& record) const {
    return record.is_loaded() ? record.own_viewpoints : viewpoints_;
  }
  void choose_representation(EntityRecord& record, Time now);
  void use(EntityRecord& record, std::optional<Checksum> checksum, Time now);
  /// Keeps a record for each type of store that is on one of the model's stations.
  void carry_stores(EntityRecord& carrier, const Description* description, Time now);
  void warn_of_station(const EntityRecord& carrier, std::uint32_t station, Time now);
  void leave_type(EntityRecord& record, Time now);
  void ask_for(const EntityRecord& record, Checksum checksum, ModelRecord& model, Time now);
  void review(Checksum checksum, Time now);
  void report_outcome(Checksum checksum, ModelRecord& model, Time now);
  /// Gives an event to each call of prefetch() that waits for this. False if there were none.
  template <class Outcome>
  bool end_prefetches(Checksum checksum, Outcome outcome, Time now);
  void want_blobs(const lan::PartialRepresentation& partial, const ModelRecord& model, Time now);
  void replan(Time now);
  [[nodiscard]] bool is_decoding(Checksum checksum) const;
  void forget(Checksum checksum);
  void forget_decoded(Checksum checksum);
  void on_type_matched(const EntityType& type, Time now);

  void on_progress(const lan::PartialRepresentation& partial, Time now) override;
  void on_complete(const Root& root, bool from_cache, Time now) override;
  void on_unavailable(Checksum checksum, const Error& reason, Time now) override;
  void on_fault(const Error& error, Time now) override;
  void on_decoded(Checksum checksum, const std::optional<Decoder::Failure>& failure,
                  Time now) override;
  [[nodiscard]] bool expects_untextured() const override;

  bool fetch_everything_;
  std::uint64_t stores_left_;  ///< How many more records of stores there may be.
  Mailbox& mailbox_;
  lan::FetchCoordinator coordinator_;
  TypeMatcher matcher_;
  DrawableCache drawables_;
  MemoryPlanner planner_;
  FetchOrder fetch_order_;
  LodSelector lod_selector_;
  std::vector<Viewpoint> viewpoints_;
  std::map<Checksum, ModelRecord> models_;
  std::map<EntityType, Group> types_;   ///< Of the entities that carry no checksum.
  std::vector<EntityType> prefetches_;  ///< One for each call that has yet to have its event.
  std::uint64_t calls_ = 0;
};

}  // namespace repnet::client
