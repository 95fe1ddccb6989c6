#pragma once

#include <unordered_map>

#include "repnet/dis/pdu.hpp"
#include "repnet/lan/rate_limit.hpp"
#include "repnet/network.hpp"

namespace repnet::lan {

/// The warning that two senders use one entity ID. `evidence` says how that shows.
[[nodiscard]] Error id_clash(const dis::EntityId& id, std::string_view evidence);

/// Notices that two senders use one entity ID.
///
/// An entity may change its type, or be handed to another host, but it does not keep changing back.
/// All that a gateway delivers has one source, so types and markings are compared too.
class IdClashes {
 public:
  /// Entities beyond `max_entities` are not watched.
  explicit IdClashes(std::size_t max_entities) : max_entities_{max_entities} {}

  /// Returns a warning once for each clash. Call it for late PDUs too, since one of two clocks is
  /// always behind. A source with port 0 stands for another site.
  [[nodiscard]] std::optional<Error> on_pdu(const dis::Pdu& pdu, const Endpoint& source, Time now);
  /// Frees what is no longer needed. Cheap enough to call often.
  void expire(Time now);

 private:
  struct Claimant {
    Endpoint source;
    EntityType type;
    std::size_t marking_hash = 0;
    bool operator==(const Claimant&) const = default;
  };
  struct History {
    Claimant last;
    Claimant before;
    std::uint32_t timestamp = 0;
    int changes = 0;  ///< In a row, between those two.
    Time changed = long_ago;
    Time heard{};
    bool is_reported = false;
  };

  std::size_t max_entities_;
  std::unordered_map<dis::EntityId, History> entities_;
  RateLimit warnings_{1, std::chrono::seconds{16}};
  Time next_expiry_ = long_ago;
};

}  // namespace repnet::lan
