#pragma once

#include <map>
#include <set>
#include <unordered_map>

#include "repnet/audit_log.hpp"
#include "repnet/dis/late_filter.hpp"
#include "repnet/dis/tag_finder.hpp"
#include "repnet/dis/tag_lease.hpp"
#include "repnet/lan/fetch_coordinator.hpp"
#include "repnet/lan/id_clashes.hpp"
#include "repnet/lan/responder.hpp"
#include "repnet/lan/shares.hpp"
#include "repnet/lan/upstream_types.hpp"
#include "repnet/server.hpp"
#include "repnet/server_metrics.hpp"

namespace repnet::server {

class ServerStore;

/// An entity that has been heard lately.
struct LiveEntity {
  dis::EntityId id;
  EntityType type;
  std::string marking;
  std::optional<Checksum> checksum;  ///< As announced.
  Time last_heard{};
  std::optional<dis::TagLease> tag_lease;  ///< Set while its checksum comes in Data PDUs.
};

/// A representation that is on its way in, or out.
struct Transfer {
  Checksum checksum;
  std::string name;              ///< Empty, and the sizes 0, until its first picture comes.
  std::uint64_t held_bytes = 0;  ///< By whoever is receiving it.
  std::uint64_t total_bytes = 0;
};

/// The exercise at one moment.
struct Snapshot {
  Traffic traffic;
  std::vector<LiveEntity> entities;
  /// For the types of those that announce no checksum.
  std::map<EntityType, std::optional<lan::TypeMatch>> matches;
  std::vector<Transfer> transfers;
  std::size_t unwritten = 0;  ///< Representations that the disk has refused some of.
  // From a node that does more than a server's. The server passes them on as they are.
  std::vector<MetricFamily> extra_metrics;
  std::string gateway_json = "null";

  std::vector<Transfer> sending;       ///< On the LAN.
  std::map<Checksum, Error> failures;  ///< Why what is wanted could not be had.
  std::set<Checksum> in_memory;        ///< Whole, and refused by the disk.
  std::optional<Error> outage;
  bool follows_entities = true;  ///< False in the role of a host.
};

struct NodeInputs {
  lan::NodeSettings settings;
  std::shared_ptr<ServerStore> models;
  std::shared_ptr<Upstream> upstream;  ///< May be null.
};

/// A server's presence on the LAN.
///
/// It collects every representation that an entity announces or a client asks for, and answers from
/// whatever it has, whole or not. It keeps looking for one until nobody has mentioned it for a
/// while, so a host that starts late is still heard. A request from another server starts no
/// search, and one on behalf of another site starts only a short one that stays on this LAN;
/// otherwise servers would keep each other looking for ever. In the role of a host it collects only
/// what collect_for() names, and answers only what owns() accepts. A model is decoded before it is
/// first named for an entity type, so that a broken one never takes the place of a good one.
class ServerNode : public lan::Node,
                   public lan::BlobSource,
                   protected lan::FetchCoordinator::Listener {
 public:
  using Role = lan::Responder::Role;

  ServerNode(lan::Environment& environment, const NodeInputs& inputs, const ServerOptions& options,
             Role role = Role::server);

  void on_disconnected(const Error& outage, Time /*now*/) override { outage_ = outage; }
  void on_reconnected(Time now) override;
  Time advance(Time now) override;

  /// Sees that a representation comes to be whole, from wherever it can be had.
  void collect(Checksum checksum, Time now);
  /// Collects what someone else has asked for, or with `whole` all of it, for as long as this is
  /// called again at least every half minute.
  void collect_for(const lan::Request& asked, const lan::FetchHint& hint, bool whole, Time now);
  /// Drops what is remembered of a representation whose files have changed.
  void forget(Checksum checksum);

  /// Does nothing unless the store has an audit log.
  void audit(AuditRecord record);

  void find(Checksum checksum, Time now, Found found) override;
  Reader reader(const Root& root, BlobIndex index) override;
  lan::Sender::OnSent sent_counter(const Root& root) override;
  void on_unreadable(const Root& root, BlobIndex index, const Error& error, Time now) override;
  /// What this server would now say of a type, from its own store and upstream. Nothing if it would
  /// leave that to another, or is waiting for upstream or for a model to be checked.
  [[nodiscard]] std::optional<lan::TypeAnswer> answer_for(const EntityType& type, Time now);

  /// The best for a type in our own store and upstream. It may be unchecked.
  [[nodiscard]] std::optional<lan::TypeMatch> own_match(const EntityType& type) const;
  /// Has these held representations decoded, one at a time and while no request waits for a check.
  /// It replaces the last such list.
  void check_when_idle(std::vector<Checksum> checksums);

  [[nodiscard]] virtual Snapshot snapshot(Time now);
  /// What must not be evicted: what entities are drawn with now, and what is being collected.
  [[nodiscard]] std::vector<Checksum> live(Time now);
  [[nodiscard]] bool holds(Checksum checksum) const;  ///< Whole.
  [[nodiscard]] const Store& store() const;
  /// Why the LAN cannot be heard, while it cannot.
  [[nodiscard]] const std::optional<Error>& outage() const noexcept { return outage_; }
  [[nodiscard]] lan::FetchCoordinator& coordinator() noexcept { return coordinator_; }
  [[nodiscard]] Metrics& metrics() noexcept { return metrics_; }

 protected:
  void on_pdu(const dis::Pdu& pdu, const Endpoint& source, Time now) override;
  void on_message(const lan::Message& message, Time now) override;
  void on_request(const lan::Request& request, const Endpoint& source, Time now) override;
  void revive(Time soon) override { coordinator_.revive(soon); }
  std::optional<lan::TypeMatch> match(const EntityType& type) override;
  [[nodiscard]] bool owns(const lan::Request& /*request*/, Time /*now*/) const override {
    return false;
  }
  void on_progress(const lan::PartialRepresentation& partial, Time now) override;

 private:
  struct Wanted {
    lan::FetchHint hint;
    Time since{};
    Time until{};
    std::optional<lan::BlobSet> blobs;  ///< All, if absent.
    Time last_progress = long_ago;
    std::optional<Error> failure;  ///< Since the last progress.
  };

  void on_state(const dis::EntityState& state);
  void on_data(const dis::Data& data, Time now);
  void on_update(const dis::EntityId& entity, std::uint32_t appearance_bits, Time now);
  void collect(Checksum checksum, lan::FetchHint hint, Time now);
  void want(Checksum checksum, const Wanted& asked);
  void want_blobs(Checksum checksum);
  void make_room_for(const Endpoint& newcomer);
  void count(std::optional<Checksum> checksum, const lan::Request& request);
  void on_root_read(Checksum checksum, const Result<Root>& root, Time now);
  /// The catalogue's match, remembered because the console asks for every live type each second.
  [[nodiscard]] std::optional<lan::TypeMatch> held_match(const EntityType& type) const;
  /// What upstream offers for a type, unless it is known not to decode.
  [[nodiscard]] std::optional<lan::TypeMatch> upstream_match(const EntityType& type) const;
  /// Starts to decode what we would answer with, if that has yet to be done.
  bool awaits_check(const EntityType& type);
  void start_check(Checksum checksum);
  void start_idle_check();
  void on_checked(Checksum checksum, Time now);
  void ask_upstream(const EntityType& type, Time now);
  [[nodiscard]] bool awaits_upstream(const EntityType& type, Time now) const;
  void on_upstream_answer(const EntityType& type, const Result<>& outcome, Time now);
  void sweep(Time now);
  void drop_oldest_fruitless();

  void on_complete(const Root& root, bool from_cache, Time now) override;
  void on_unavailable(Checksum checksum, const Error& reason, Time now) override;
  void on_fault(const Error& error, Time now) override;

  Role role_;
  Log log_;
  std::shared_ptr<ServerStore> models_;
  std::uint64_t announced_revision_;
  Metrics metrics_;
  lan::BlobCache cache_;
  lan::FetchCoordinator coordinator_;
  lan::Responder responder_;
  lan::UpstreamTypes upstream_types_;
  Time last_upstream_warning_ = long_ago;
  std::map<Checksum, Wanted> wanted_;  ///< Each that the coordinator has in hand.
  lan::Shares shares_;
  std::multimap<Checksum, Found> awaiting_root_;
  mutable std::map<EntityType, std::optional<lan::TypeMatch>> held_matches_;
  mutable std::uint64_t matched_revision_ = 0;  ///< The catalogue's, when those were found.
  std::set<Checksum> checking_;
  std::vector<Checksum> idle_checks_;
  /// The latest request for each type whose match is being checked.
  std::map<EntityType, std::pair<lan::Request, Endpoint>> awaiting_check_;
  std::unordered_map<dis::EntityId, LiveEntity> entities_;
  dis::LateFilter late_filter_{network().numbering, limits().entities};
  lan::IdClashes id_clashes_{limits().entities};
  std::optional<Error> outage_;
  Time next_sweep_ = long_ago;
  dis::TagFinder tags_{network().numbering};
};

}  // namespace repnet::server
