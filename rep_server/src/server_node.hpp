#pragma once

#include <map>
#include <unordered_map>

#include "catalogue.hpp"
#include "metrics.hpp"
#include "repnet/dis/tag_finder.hpp"
#include "repnet/lan/fetch_coordinator.hpp"
#include "repnet/lan/responder.hpp"
#include "repnet/lan/shares.hpp"
#include "repnet/lan/upstream_types.hpp"
#include "repnet/server.hpp"

namespace repnet::server {

/// An entity that has been heard lately.
struct LiveEntity {
  dis::EntityId id;
  EntityType type;
  std::string marking;
  std::optional<Checksum> checksum;  ///< As announced.
  Time last_heard{};
};

/// A representation that is on its way in.
struct Transfer {
  Checksum checksum;
  std::string name;  ///< Empty, and the sizes 0, until its first picture comes.
  std::uint64_t held_bytes = 0;
  std::uint64_t total_bytes = 0;
};

/// The exercise at one moment.
struct Snapshot {
  Traffic traffic;
  std::vector<LiveEntity> entities;
  std::map<EntityType, std::optional<lan::TypeAnswer::Match>> matches;  ///< For their types.
  std::vector<Transfer> transfers;
};

/// A server's presence on the LAN: it collects what is announced or asked for, and answers from
/// whatever it has, whole or not.
class ServerNode final : public lan::Node, private lan::BlobSource, private lan::FetchCoordinator::Listener {
 public:
  ServerNode(lan::Environment& environment, const lan::NodeSettings& settings,
             const ServerOptions& options, std::shared_ptr<Catalogue> catalogue,
             const std::shared_ptr<Upstream>& upstream = nullptr);

  Time advance(Time now) override;

  /// Sees that a representation comes to be whole, from wherever it can be had.
  void collect(Checksum checksum, Time now);
  /// Drops what is remembered of a representation whose files have changed.
  void forget(Checksum checksum);

  [[nodiscard]] Snapshot snapshot();
  /// What entities are drawn with now, and what is being collected.
  [[nodiscard]] std::vector<Checksum> live();
  [[nodiscard]] const Catalogue& catalogue() const noexcept { return *catalogue_; }
  [[nodiscard]] Metrics& metrics() noexcept { return metrics_; }

 private:
  void on_pdu(const dis::Pdu& pdu, const Endpoint& source, Time now) override;
  void on_message(const lan::Message& message, Time now) override;
  void on_request(const lan::Request& request, const Endpoint& source, Time now) override;

  struct Wanted {
    Time last{};
    lan::FetchHint hint;
  };

  void on_state(const dis::EntityState& state);
  void on_update(const dis::EntityId& entity, std::uint32_t appearance_bits, Time now);
  void collect(Checksum checksum, const lan::FetchHint& hint, Time now);
  void make_room_for(const Endpoint& newcomer);
  void count(Checksum checksum, const lan::Request& request);
  void ask_upstream(const EntityType& type, Time now);
  void on_upstream_answer(const EntityType& type, const Result<>& outcome, Time now);
  void sweep(Time now);

  std::optional<lan::PartialRepresentation> find(Checksum checksum) override;
  std::optional<lan::TypeAnswer::Match> match(const EntityType& type) override;
  Reader reader(const Root& root, BlobIndex index) override;
  void on_unreadable(const Root& root, BlobIndex index, const Error& error, Time now) override;
  [[nodiscard]] bool owns(const dis::EntityId& /*entity*/) const override { return false; }

  void on_progress(const lan::PartialRepresentation& partial, Time now) override;
  void on_complete(const Root& root, bool from_cache, Time now) override;
  void on_unavailable(Checksum checksum, const Error& reason, Time now) override;
  void on_fault(const Error& error, Time now) override;

  Log log_;
  std::shared_ptr<Catalogue> catalogue_;
  std::uint64_t announced_revision_;
  Metrics metrics_;
  lan::BlobCache cache_;
  lan::FetchCoordinator coordinator_;
  lan::Responder responder_;
  lan::UpstreamTypes upstream_types_;
  Time last_upstream_warning_ = long_ago;
  std::map<Checksum, Wanted> wanted_;  ///< Each that the coordinator has in hand.
  lan::Shares shares_;
  std::unordered_map<dis::EntityId, LiveEntity> entities_;
  Time next_sweep_ = long_ago;
  dis::TagFinder tags_{network().numbering};
};

}  // namespace repnet::server
