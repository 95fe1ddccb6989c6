#pragma once

#include <map>

#include "client/type_matcher.hpp"
#include "doctor/sightings.hpp"
#include "repnet/dis/tag_finder.hpp"
#include "repnet/lan/fetch_coordinator.hpp"

namespace repnet::doctor {

/// A client that fetches first pictures alone, with a real client's own parts, and keeps a record
/// of what came of each.
class ProbeNode final : public lan::Node, private lan::FetchCoordinator::Listener {
 public:
  ProbeNode(lan::Environment& environment, const lan::NodeSettings& settings,
            lan::LocalInterface interface, const Sources& sources, StandIns stand_ins);

  void on_datagram(lan::Port port, const Endpoint& source, ByteView datagram, Time now) override;
  /// Takes DIS that was meant for an image generator here, and that no socket of ours could hear.
  void on_captured(const Endpoint& source, ByteView datagram, Time now);
  void on_fault(const Error& error, Time now) override;
  Time advance(Time now) override;

  /// No new entity is taken from now on.
  void stop_listening() noexcept { is_listening_ = false; }
  /// Whether every model has its outcome. The last refusal must have stood for a second, since a
  /// gateway says that it has nothing while it asks the other sites.
  [[nodiscard]] bool is_settled(Time now) const;
  void add_to(Observations& seen) const;

 private:
  struct Heard {
    EntityType type;
    Endpoint source;
  };
  using Subject = std::variant<Checksum, EntityType>;

  void on_pdu(const dis::Pdu& pdu, const Endpoint& source, Time now) override;
  void on_message(const lan::Message& message, Time now) override;
  void on_request(const lan::Request& request, const Endpoint& source, Time now) override;

  void on_progress(const lan::PartialRepresentation& /*partial*/, Time /*now*/) override {}
  void on_complete(const Root& /*root*/, bool /*from_cache*/, Time /*now*/) override {}
  void on_unavailable(Checksum checksum, const Error& reason, Time now) override;
  void on_type_matched(const EntityType& type, Time now);

  [[nodiscard]] bool has_room_for(const auto& table, const dis::EntityId& id);
  void ask_for(const dis::EntityId& id, Time now);
  [[nodiscard]] Subject subject_of(const dis::EntityId& id) const;
  [[nodiscard]] std::vector<ModelOutcome> outcomes() const;
  void fill_in(ModelOutcome& model) const;

  lan::LocalInterface interface_;
  lan::BlobCache cache_{std::nullopt};
  lan::FetchCoordinator coordinator_;
  client::TypeMatcher matcher_;
  dis::TagFinder tags_{network().numbering};
  bool is_listening_ = true;

  Sightings sightings_{Sighting::Means::client};
  std::map<dis::EntityId, Heard> entities_;
  std::map<dis::EntityId, std::pair<Checksum, Endpoint>> tagged_;  ///< And who named it.
  std::set<Subject> asked_;
  std::set<EntityType> answered_;
  std::map<Checksum, Error> failures_;
  Time last_refusal_ = long_ago;
  std::vector<Error> warnings_;
  bool is_partial_ = false;
};

}  // namespace repnet::doctor
