#pragma once

#include <map>
#include <unordered_map>

#include "repnet/publisher.hpp"

namespace repnet::publisher {

/// Gives each record the count of its like in `before`, and one more if its value differs.
void count_changes(std::vector<dis::PartRecord>& records, std::span<const dis::PartRecord> before);

/// Decides when each entity's update is due, and writes it.
///
/// It keeps each entity as receivers last heard it, and dead-reckons that copy as they do. An
/// update goes out when the real entity has strayed past a threshold, when anything else about it
/// changes, or when the heartbeat is due. The update that first names a checksum is repeated a few
/// times, because a client that lost it would miss the transfer that its neighbours start.
class Announcer {
 public:
  struct Sent {
    Entity entity;  ///< As receivers have it.
    std::vector<dis::PartRecord> records;
    int repeats_left = 0;
  };

  explicit Announcer(const PublisherOptions& options) : options_{options} {}

  /// The datagrams to send, which are none if receivers' extrapolation is still good enough.
  /// `description` is that of the entity's checksum, if we have it.
  Result<std::vector<Bytes>> update(const EntityReport& entity, const Description* description,
                                    Time now);

  /// The same for a caller that writes the update itself: what receivers have once that is sent,
  /// or null if none is due. With `is_forced`, one is.
  Result<const Sent*> take_if_due(const EntityReport& entity, const Description* description,
                                  bool is_forced, Time now);

  /// The datagram that withdraws the entity, if it was announced.
  [[nodiscard]] std::optional<Bytes> remove(const dis::EntityId& id, Time now);
  [[nodiscard]] std::vector<dis::EntityId> announced() const;

 private:
  /// Notes that an entity's checksum has changed. True if no other entity of ours has the new one.
  bool exchange_checksum(std::optional<Checksum> before, std::optional<Checksum> after);
  [[nodiscard]] bool is_due(const Sent& last, const EntityReport& entity,
                            const Description* description, Time now) const;
  [[nodiscard]] Bytes encode(const dis::Body& body, Time now) const;
  [[nodiscard]] Bytes encode_state(const Sent& sent, Time now) const;

  PublisherOptions options_;
  std::unordered_map<dis::EntityId, Sent> sent_;
  std::map<Checksum, std::size_t> users_;
};

}  // namespace repnet::publisher
