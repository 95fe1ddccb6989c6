#include "models/peer_responder.hpp"

namespace repnet::gateway {
namespace {

/// What the LAN is given to answer, even if we had given up on it before the peer asked.
constexpr Duration patience_with_lan = std::chrono::seconds{4};

}  // namespace

void PeerResponder::on_wants(const LinkAddress& peer, Time now) {
  Link& link = links_.at(peer);
  std::set<Checksum> awaited;
  for (Uploads::Upload& upload : link.uploads().all()) {
    // Otherwise each gateway of a chain would find out only when the one before had it right.
    if (upload.is_wrong() && link.peer_status()) {
      link.send(Recall{upload.want.ticket}, now);
      continue;
    }
    if (upload.is_wrong()) upload.content.reset();
    if (upload.is_loaded() || upload.is_loading) continue;
    const Checksum checksum = upload.want.object.checksum;
    if (!sharing_.may_share(checksum, now)) {
      upload.content.reset();
      link.send(Refusal{upload.want.ticket}, now);
      continue;
    }
    if (upload.wanted_since == never)
      node_.coordinator().revive(checksum, upload.wanted_since = now);
    const bool is_relayed = peers_.has_peer(checksum);
    const bool is_in_loop = is_relayed && upload.want.relays >= Want::max_relays;
    if (!is_in_loop) collect(peer, upload.want, now);
    const bool has_failed = !is_relayed && now - upload.wanted_since > patience_with_lan &&
                            !node_.coordinator().is_busy(checksum);
    if (is_in_loop || has_failed) {
      link.send(Refusal{upload.want.ticket}, now);
      lookup_.note_refusal(checksum, now);
    }
    awaited.insert(checksum);
  }
  for (const Checksum checksum : awaited) {
    node_.find(checksum, now, [this](const lan::PartialRepresentation& held, Time found_at) {
      load(held, found_at);
    });
  }
}

void PeerResponder::collect(const LinkAddress& peer, const Want& want, Time now) {
  const auto [checksum, is_picture, selector] = want.object;
  if (!is_picture && selector >= node_.limits().blobs) return;
  directory_.note_asker(checksum, peer, want.relays, now);
  lan::Request asked{.subject = checksum, .appearance = is_picture ? selector : 0};
  if (!is_picture) asked.blobs.insert(BlobIndex{selector});
  const auto owner = directory_.local_owner(checksum, now).value_or(dis::EntityId::everyone());
  // A peer names only its next few blobs, so the rest are collected from the LAN ready for it.
  node_.collect_for(asked, {owner, asked.appearance, peer.ipv4, /*stays_on_site=*/true},
                    /*whole=*/!directory_.is_elsewhere(checksum, now), now);
}

void PeerResponder::load(const lan::PartialRepresentation& partial, Time now) {
  const Description& description = partial.root.description();
  const bool must_judge_afresh = sharing_.on_root(partial.root);
  std::optional<bool> may_share;
  for (auto& [address, link] : links_) {
    if (must_judge_afresh) link.uploads().all().clear();
    for (Uploads::Upload& upload : link.uploads().all()) {
      const auto [checksum, is_picture, selector] = upload.want.object;
      if (checksum != partial.root.checksum() || upload.is_loaded() || upload.is_loading) continue;
      if (upload.is_wrong()) continue;
      if (!may_share) may_share = sharing_.may_share(partial.root, now);
      if (!*may_share) {
        link.send(Refusal{upload.want.ticket}, now);
        continue;
      }
      sharing_.on_sending(partial.root, address);
      node_.audit({.topic = AuditRecord::Topic::links,
                   .action = "send",
                   .address = to_string(address),
                   .checksum = checksum,
                   .name = description.name});
      const BlobIndex row = is_picture
                                ? first_picture_mesh(description, description.state_for(selector))
                                : BlobIndex{selector};
      upload.is_loading = partial.held.contains(row);
      if (upload.is_loading) {
        load(partial.root, row, address, upload.want.object);
      } else if (!is_picture && selector < description.blobs.size()) {
        const BlobEntry& entry = description.blobs[selector];
        upload.content = peers_.downloads().beginning_of(entry.digest);
        if (!upload.content) upload.content = node_.coordinator().beginning_of(entry);
      }
    }
  }
}

void PeerResponder::load(const Root& root, BlobIndex row, const LinkAddress& peer,
                         const ObjectRef& object) {
  const auto queue = object.is_picture ? lan::WorkQueue::urgent : lan::WorkQueue::bulk;
  node_.defer(queue, [=, this, read = node_.reader(root, row)]() -> lan::Continuation {
    const Result<BlobHandle> content =
        object.is_picture ? lan::read_first_picture(root, read) : read();
    return [=, this](Time now) {
      if (!content) node_.on_unreadable(root, row, content.error(), now);
      if (!links_.contains(peer)) return;
      for (Uploads::Upload& waiting : links_.at(peer).uploads().all()) {
        if (waiting.want.object != object || !waiting.is_loading) continue;
        waiting.is_loading = false;
        if (content) waiting.content = *content;
      }
    };
  });
}

}  // namespace repnet::gateway
