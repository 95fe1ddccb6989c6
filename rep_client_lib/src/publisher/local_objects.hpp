#pragma once

#include "publisher/announcer.hpp"
#include "repnet/rpr/objects.hpp"

namespace repnet::publisher {

/// Decides which attributes of a host's HLA objects are due, by the same rules as for DIS.
///
/// An update has only those that have changed. The FOM sends them by best effort, so once in each
/// heartbeat it has them all.
class LocalObjects {
 public:
  explicit LocalObjects(const PublisherOptions& options);

  /// `description` is that of the entity's checksum, if we have it.
  Result<rpr::Values> update(EntityReport entity, const Description* description, Attributes which,
                             Time now);
  void remove(const dis::EntityId& id, Time now);

 private:
  struct Sent {
    rpr::Values values;
    Time all_at = long_ago;
  };

  Announcer announcer_;
  Duration heartbeat_;
  std::unordered_map<dis::EntityId, Sent> sent_;
};

}  // namespace repnet::publisher
