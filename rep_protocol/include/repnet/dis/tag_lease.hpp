#pragma once

// A tag in a Data PDU travels apart from its entity's updates, so it can stop while they go on.

#include "repnet/dis/pdu.hpp"
#include "repnet/dis/tag.hpp"

namespace repnet::dis {

/// The value of a Data PDU's tag datum.
struct DataTag {
  static constexpr Duration max_lifetime = std::chrono::hours{1};

  Tag tag;  ///< It has a checksum.
  /// How long it holds unless it is sent again. An entity's own host gives none, since it sends the
  /// tag with each update. Release 1 passes over it.
  std::optional<Duration> lifetime;

  [[nodiscard]] Bytes encode() const;
  [[nodiscard]] static std::optional<DataTag> decode(ByteView value);

  /// It ends the tag that has its checksum.
  [[nodiscard]] bool is_withdrawal() const noexcept { return lifetime == Duration::zero(); }
  bool operator==(const DataTag&) const = default;
};

/// Says how long an entity keeps the checksum of its last Data PDU. Make a new one for each.
///
/// A tag with a lifetime lapses when that is over. One without lapses only when the entity's
/// updates show that it has stopped: five in a row have come without it, and 12 s have passed.
/// So a host may have any heartbeat, and lose a few datagrams.
class TagLease {
 public:
  TagLease(std::optional<Duration> lifetime, Time now) noexcept;

  /// Call for each Entity State of the entity.
  void on_entity_state() noexcept;
  [[nodiscard]] bool has_lapsed(Time now) const noexcept {
    return updates_left_ == 0 && now >= until_;
  }

 private:
  Time until_;
  int updates_left_;
};

}  // namespace repnet::dis
