#pragma once

#include <map>

#include "repnet/dis/tag_finder.hpp"
#include "repnet/lan/type_match.hpp"

namespace repnet::gateway {

/// The models that this site's own simulators have shown in the exercise within the last hour.
///
/// An entity with a checksum announces that model alone. One without announces the model that is
/// found for exactly its type, as do a guise, a store on a station, and a munition that is fired.
class Announcements {
 public:
  /// `tagged` is what a TagFinder makes of the PDU.
  void on_pdu(const dis::Pdu& pdu, const std::optional<dis::TagFinder::Tagged>& tagged, Time now);
  void on_resolved(const EntityType& wanted, const lan::TypeMatch& match, Time now);
  /// Cheap enough to call often.
  void expire(Time now);

  [[nodiscard]] bool contains(Checksum checksum) const { return checksums_.contains(checksum); }

 private:
  std::map<Checksum, Time> checksums_;
  std::map<EntityType, Time> types_;
  std::map<dis::EntityId, Time> tagged_by_data_;  ///< Their Entity States have no checksum.
  Time next_expiry_ = long_ago;
};

}  // namespace repnet::gateway
