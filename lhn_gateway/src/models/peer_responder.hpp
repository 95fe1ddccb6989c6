#pragma once

#include "models/peer_source.hpp"
#include "models/remote_lookup.hpp"

namespace repnet::gateway {

/// Answers what peers ask for.
///
/// A peer repeats its Wants several times a second, so this keeps no state of its own. For each
/// Want, it loads the content if the node has it, and otherwise has the node collect it, from the
/// LAN or from a further site. A large blob is sent on while it arrives. It refuses what may not be
/// shared, what could not be collected, and a Want that has gone round a loop.
class PeerResponder {
 public:
  PeerResponder(server::ServerNode& node, Links& links, Directory& directory,
                const PeerSource& peers, RemoteLookup& lookup, Sharing& sharing)
      : node_{node},
        links_{links},
        directory_{directory},
        peers_{peers},
        lookup_{lookup},
        sharing_{sharing} {}

  void on_wants(const LinkAddress& peer, Time now);
  /// Starts to load whatever peers want of this that is held.
  void load(const lan::PartialRepresentation& partial, Time now);

 private:
  void collect(const LinkAddress& peer, const Want& want, Time now);
  void load(const Root& root, BlobIndex row, const LinkAddress& peer, const ObjectRef& object);

  server::ServerNode& node_;
  Links& links_;
  Directory& directory_;
  const PeerSource& peers_;
  RemoteLookup& lookup_;
  Sharing& sharing_;
};

}  // namespace repnet::gateway
