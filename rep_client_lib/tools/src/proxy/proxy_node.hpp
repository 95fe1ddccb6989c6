#pragma once

#include "proxy/heat_tracker.hpp"
#include "publisher/host_node.hpp"
#include "repnet/detail/proxy_host.hpp"
#include "repnet/dis/tag_finder.hpp"
#include "repnet/dis/tag_lease.hpp"

namespace repnet::publisher {

/// All of a ProxyHost that runs on the network thread.
///
/// It follows the entities that its filter picks. For each it sends a tag at once, and then at each
/// heartbeat, with a lifetime of several. When an entity goes, or is no longer picked, it withdraws
/// the tag. An entity whose own host names a model is left alone. If two proxies name different
/// models for one entity, the one with the higher checksum gives way.
///
/// The entities are not its own, so it sends no other PDU, and answers no exercise manager. Nor
/// does it offer the model for an entity type, which would reach entities that were not picked.
class ProxyNode final : public HostNode {
 public:
  /// @pre The filter is not empty.
  ProxyNode(lan::Environment& environment, const lan::NodeSettings& settings,
            const StreamedRepresentation& model, ProxyOptions options);

  Time advance(Time now) override;
  /// Withdraws every tag, and sends no more.
  void stop(Time now);

  [[nodiscard]] std::size_t entities() const noexcept { return followed_.size(); }

 private:
  struct Followed {
    EntityType type;
    HeatTracker heat;
    Time expires = never;
    Time tag_due = long_ago;
  };
  /// Another sender's tag, to which ours gives way.
  struct Rival {
    Checksum checksum;
    dis::TagLease lease;
    Time heard;
  };

  void on_pdu(const dis::Pdu& pdu, const Endpoint& source, Time now) override;
  std::optional<lan::TypeMatch> match(const EntityType& /*type*/) override { return std::nullopt; }
  [[nodiscard]] bool owns(const lan::Request& request, Time now) const override;

  void on_entity_state(const dis::Pdu& pdu, const dis::EntityState& state, Time now);
  void on_update(const dis::EntityId& id, std::uint32_t appearance_bits, const glm::vec3& velocity,
                 std::uint8_t version, Time now);
  void on_data(const dis::Data& data, Time now);
  void on_fire(const dis::Shot& shot, Time now);

  void follow(const dis::EntityState& state, Time now);
  void let_go(const dis::EntityId& id, Time now);
  void give_way(const dis::EntityId& id, Checksum other, Time now);
  void send_tag(const dis::EntityId& id, const dis::DataTag& tag, Time now);
  void sweep(Time now);
  void warn_of_finding_nothing(Time now);

  ProxyOptions options_;
  Root root_;
  std::vector<HeatTracker::HeatedZone> zones_;
  dis::TagFinder tags_{network().numbering};
  std::unordered_map<dis::EntityId, Followed> followed_;
  std::unordered_map<dis::EntityId, Rival> rivals_;
  bool is_stopped_ = false;
  Time next_sweep_ = long_ago;

  // For the log.
  lan::RateLimit log_lines_{1, std::chrono::seconds{64}};
  std::set<dis::EntityId> given_way_;
  std::optional<Time> first_pick_due_;  ///< `never` once one is made, or its lack is reported.
  std::string passed_over_;             ///< An entity that was not picked.
};

}  // namespace repnet::publisher
