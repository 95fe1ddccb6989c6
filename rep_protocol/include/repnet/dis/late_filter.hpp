#pragma once

#include <unordered_map>

#include "repnet/dis/pdu.hpp"
#include "repnet/dis/tag.hpp"

namespace repnet::dis {

/// Picks out the updates that the network has delivered out of order.
///
/// It keeps the timestamp of each entity's last accepted update, even of one that removed it. An
/// update with a strictly older stamp is late. A sender's clock can also go back, so an older stamp
/// is believed when nothing has been accepted for five seconds, or when older stamps have been
/// advancing for two. Tags in Data PDUs have an order of their own.
class LateFilter {
 public:
  /// Entities beyond `max_entities` are never found to be late.
  LateFilter(const Numbering& numbering, std::size_t max_entities)
      : tag_datum_{numbering.tag_datum}, max_entities_{max_entities} {}

  /// Call once for each PDU.
  [[nodiscard]] bool is_late(const Pdu& pdu, Time now);
  /// Frees what is no longer needed. Cheap enough to call often.
  void expire(Time now);

 private:
  struct Order {
    std::uint32_t stamp = 0;
    Time accepted = long_ago;
    std::uint32_t late_stamp = 0;  ///< The last of a run of late ones that never went back,
    Time late_since = never;       ///< and when that run began.

    bool accept(std::uint32_t next, Time now);
  };
  struct Orders {
    Order states;
    Order tags;
  };

  bool is_late(const EntityId& id, Order Orders::* order, std::uint32_t stamp, Time now);

  std::uint32_t tag_datum_;
  std::size_t max_entities_;
  std::unordered_map<EntityId, Orders> entities_;
  Time next_expiry_ = long_ago;
};

}  // namespace repnet::dis
