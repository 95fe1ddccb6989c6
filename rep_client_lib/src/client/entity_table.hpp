#pragma once

#include <unordered_map>

#include "client/mailbox.hpp"
#include "client/model_manager.hpp"
#include "repnet/dis/late_filter.hpp"
#include "repnet/lan/id_clashes.hpp"
#include "repnet/lan/node.hpp"
#include "repnet/lan/rate_limit.hpp"
#include "repnet/lan/shares.hpp"

namespace repnet::client {

/// The live entities, kept from their updates. An update that changes only an entity's motion,
/// parts or channels allocates nothing.
class EntityTable {
 public:
  EntityTable(lan::Node& node, const ClientOptions& options, Mailbox& mailbox,
              ModelManager& model_manager);

  void on_pdu(const dis::Pdu& pdu, const Endpoint& source, Time now);
  void on_report(EntityReport report, Time now);
  /// A Fire or a Detonation that the program's own middleware has heard.
  void on_shot(const std::variant<dis::Fire, dis::Detonation>& heard, Time now);
  void remove(const dis::EntityId& id, bool timed_out, Time now);
  void expire(Time now);

  [[nodiscard]] std::size_t size() const noexcept { return entities_.size(); }

 private:
  /// What decides an entity's model.
  struct Identity {
    EntityType type;
    std::optional<Checksum> checksum;
    std::uint32_t appearance = 0;  ///< As shown.
    std::optional<EntityType> guise;
    std::size_t stores = 0;  ///< A hash of the stations and their types.

    bool operator==(const Identity&) const = default;
  };
  struct EarlyTag {
    dis::Tag tag;
    dis::TagLease lease;
    Time expires;
  };

  void on_entity_state(const dis::EntityState& state, std::uint8_t version, const Endpoint& source,
                       Time now);
  void on_update(const dis::EntityStateUpdate& update, std::uint8_t version, Time now);
  void on_data(const dis::Data& data, Time now);
  void on_withdrawal(const dis::EntityId& id, const dis::Tag& tag, Time now);
  /// The entity goes back to the model for its type.
  void end_lease(EntityRecord& record, Time now);

  /// Counts a report of `id` that is dropped, and warns of it.
  void refuse(const dis::EntityId& id, std::string cause, Time now);

  /// The entity, made if it is new, and what it was before. Null if there is no room for it.
  std::pair<EntityRecord*, std::optional<Identity>> admit(const dis::EntityId& id,
                                                          const Endpoint& source, Time now);
  /// Call before the entity takes a new motion.
  void bring_forward(Entity& entity, bool is_new, Time now) const;
  void make_room_for(const Endpoint& newcomer, Time now);
  [[nodiscard]] static Identity identity_of(const EntityRecord& record);
  [[nodiscard]] bool is_backed_up() const;
  void set_expiry(EntityRecord& record, std::uint8_t version, Time now) const;
  void settle(EntityRecord& record, const std::optional<Identity>& before, Time now);

  lan::Node& node_;
  double slowness_;  ///< A slowed replay stretches the gaps between PDUs by this much.
  Duration timeout_;
  Duration stationary_timeout_;
  Duration smoothing_;
  std::optional<std::uint8_t> force_;
  Mailbox& mailbox_;
  ModelManager& model_manager_;
  dis::LateFilter late_filter_;
  lan::IdClashes id_clashes_{node_.limits().entities};
  std::unordered_map<dis::EntityId, EntityRecord> entities_;
  lan::Shares shares_;
  lan::RateLimit report_warnings_{1};
  std::unordered_map<dis::EntityId, EarlyTag> early_tags_;  ///< Of entities not yet announced.
  dis::Tag tag_;                                            ///< Scratch, as is parts_.
  std::vector<PartValue> parts_;
};

}  // namespace repnet::client
