#include "repnet/server_node.hpp"

namespace repnet::server {

Snapshot ServerNode::snapshot(Time /*now*/) {
  Snapshot snapshot{traffic()};
  snapshot.unwritten = coordinator_.unwritten().size();
  snapshot.outage = outage_;
  snapshot.follows_entities = role_ == Role::server;
  snapshot.entities.reserve(entities_.size());
  for (const auto& [id, entity] : entities_) {
    snapshot.entities.push_back(entity);
    if (entity.checksum) continue;
    const auto [entry, is_new] = snapshot.matches.try_emplace(entity.type);
    if (is_new) entry->second = match(entity.type);
  }
  for (const auto& [checksum, wanted] : wanted_) {
    if (wanted.failure) snapshot.failures.emplace(checksum, *wanted.failure);
    const lan::PartialRepresentation* partial = coordinator_.partial(checksum);
    if (coordinator_.is_unwritten(checksum) && partial != nullptr && partial->missing().empty())
      snapshot.in_memory.insert(checksum);
    if (!coordinator_.is_busy(checksum)) continue;
    Transfer& transfer = snapshot.transfers.emplace_back(Transfer{checksum});
    if (partial == nullptr) continue;
    transfer.name = partial->root.description().name;
    transfer.held_bytes = transfer.total_bytes = partial->root.total_bytes();
    for (const BlobIndex index : partial->missing().members()) {
      transfer.held_bytes -= partial->root.description().blobs[at(index)].size;
    }
  }
  for (const auto& [root, sent_bytes, total_bytes] : responder_.sending()) {
    snapshot.sending.push_back({root.checksum(), root.description().name, sent_bytes, total_bytes});
  }
  return snapshot;
}

}  // namespace repnet::server
