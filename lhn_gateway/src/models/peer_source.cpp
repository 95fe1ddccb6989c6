#include "models/peer_source.hpp"

#include <algorithm>

namespace repnet::gateway {
namespace {

using namespace std::chrono_literals;

/// As often as the LAN expects an offer to be renewed.
constexpr Duration update_interval = 100ms;
constexpr Duration refusal_lifetime = 20s;
/// Each peer that we try may try its own, and in a mesh that would otherwise never end.
constexpr Duration longest_peer_search = 15s;
/// Routes of like length change places often, and each change wastes the bytes in flight.
constexpr Duration shortest_stay = 3s;

}  // namespace

PeerSource::PeerSource(server::ServerNode& node, Links& links, const Directory& directory,
                       Seek seek, const ServerOptions& options)
    : node_{node},
      coordinator_{node.coordinator()},
      links_{links},
      directory_{directory},
      seek_{std::move(seek)},
      log_{options.log},
      lan_bits_per_second_{options.bits_per_second},
      downloads_{node, links, node.store(), *this} {
  coordinator_.add_source(*this);
}

bool PeerSource::fetch(const lan::Request& request, bool /*is_overdue*/, Time now) {
  const Checksum checksum = std::get<Checksum>(request.subject);
  if (directory_.is_elsewhere(checksum, now)) {
    if (pulls_.try_emplace(checksum, Pull{Crossing{now}}).second) update(checksum, now);
  } else if (request.ask_owner && !request.stays_on_site) {
    seek_(checksum, now);
  }
  return is_fetching(checksum);
}

bool PeerSource::is_fetching(Checksum checksum) const {
  const auto found = pulls_.find(checksum);
  return found != pulls_.end() && found->second.peer && !found->second.is_doubtful;
}

void PeerSource::on_progress(Checksum checksum, Time now) {
  // What the offer no longer names, those who were waiting will ask for at once.
  if (pulls_.contains(checksum)) node_.send(lan::Offer{{update(checksum, now)}});
}

void PeerSource::forget(Checksum checksum) {
  downloads_.cancel(checksum);
  pulls_.erase(checksum);
}

void PeerSource::forget_refusals(Checksum checksum, Time now) {
  if (const auto found = pulls_.find(checksum); found != pulls_.end())
    found->second.last_refusal = long_ago;
  coordinator_.revive(checksum, now);
}

void PeerSource::choose_peer(Checksum checksum, Pull& pull, Time now) {
  if (now - pull.last_refusal > refusal_lifetime) {
    pull.lacking.clear();
    pull.searching_since = never;
  }
  // Otherwise gateways in a ring could go on asking each other, each on behalf of the one before.
  const bool is_wanted = !coordinator_.hint(checksum).stays_on_site || relays_of(checksum, now) > 0;
  const bool has_searched_enough =
      std::max(pull.searching_since, downloads_.last_progress()) < now - longest_peer_search;
  const auto preferred = now - pull.peer_chosen_at < shortest_stay ? pull.peer : std::nullopt;
  const auto peer = is_wanted && !has_searched_enough
                        ? directory_.next_hop(checksum, pull.lacking, preferred, now)
                        : std::nullopt;
  if (std::exchange(pull.peer, peer) != peer) pull.peer_chosen_at = now;
}

lan::Offer::Item PeerSource::update(Checksum checksum, Time now) {
  Pull& pull = pulls_.at(checksum);
  choose_peer(checksum, pull, now);
  const lan::PartialRepresentation* partial = coordinator_.partial(checksum);
  lan::Offer::Item missing{checksum, partial == nullptr, coordinator_.wanted(checksum), true};
  if (partial != nullptr) missing.blobs -= partial->held;
  if (partial == nullptr) {
    downloads_.pull_picture(checksum, coordinator_.hint(checksum).appearance.value_or(0),
                            pull.peer);
  } else if (missing.blobs.empty()) {
    if (const auto line = pull.crossing.describe(checksum, lan_bits_per_second_, now))
      log_(Severity::info, *line);
    forget(checksum);
  } else {
    // Nothing may cross until we know what the store has.
    const bool is_scanning = coordinator_.is_looking_on_disk(checksum);
    downloads_.pull_blobs(partial->root, is_scanning ? lan::BlobSet{} : missing.blobs, pull.peer);
    missing.blobs -= downloads_.newly_passing(checksum, now);
  }
  return is_fetching(checksum) ? missing
                               : lan::Offer::Item{.checksum = checksum, .is_distant = true};
}

Time PeerSource::advance(Time now) {
  if (now >= next_update_) {
    next_update_ = now + update_interval;
    std::vector<lan::Offer::Item> items;
    for (auto next = pulls_.begin(); next != pulls_.end();) {
      auto& [checksum, pull] = *next++;
      if (pull.peer && links_.contains(*pull.peer))
        pull.crossing.sample(*pull.peer, links_.at(*pull.peer));
      const bool is_newly_passing = !downloads_.newly_passing(checksum, now).empty();
      lan::Offer::Item item = update(checksum, now);
      if (item.picture || !item.blobs.empty() || is_newly_passing) items.push_back(std::move(item));
    }
    node_.send(items, now);
  }
  return std::min(downloads_.advance(now), pulls_.empty() ? never : next_update_);
}

void PeerSource::on_downloaded(Checksum checksum, const FirstPicture& picture, Time now) {
  Pull& pull = pulls_.at(checksum);
  pull.is_doubtful = pull.was_wrong = false;
  const LinkAddress peer = pull.peer.value_or(LinkAddress{});
  audit(picture.root, pull);
  const Result<> accepted = coordinator_.accept(checksum, picture, now);
  if (!accepted) on_refused(checksum, peer, accepted.error(), now);
}

void PeerSource::on_downloaded(Checksum checksum, const BlobHandle& blob, Time now) {
  Pull& pull = pulls_.at(checksum);
  pull.is_doubtful = pull.was_wrong = false;
  pull.crossing.add_blob(blob.size());
  if (const auto* partial = coordinator_.partial(checksum)) audit(partial->root, pull);
  ++blobs_fetched_;
  static_cast<void>(coordinator_.accept(checksum, blob, now));
}

void PeerSource::audit(const Root& root, const Pull& pull) {
  node_.audit({.topic = AuditRecord::Topic::links,
               .action = "receive",
               .address = pull.peer ? to_string(*pull.peer) : "",
               .checksum = root.checksum(),
               .name = root.description().name});
}

void PeerSource::on_failed(Checksum checksum, const LinkAddress& peer, Time now) {
  on_refused(
      checksum, peer,
      {Errc::not_found, to_string(checksum),
       "the site behind " + to_string(peer) + " could not supply this model",
       "check that its host or a server there is running, and that the gateway there shares it"},
      now);
}

void PeerSource::on_mismatch(Checksum checksum, const LinkAddress& peer, Time now) {
  // The peer may have passed on wrong bytes before it could check them, and have right ones by now.
  if (std::exchange(pulls_.at(checksum).was_wrong, true)) return on_failed(checksum, peer, now);
  log_(Severity::warning, "part of " + to_string(checksum) + " came wrong from " + to_string(peer) +
                              ", and is fetched again");
}

void PeerSource::on_refused(Checksum checksum, const LinkAddress& peer, const Error& reason,
                            Time now) {
  Pull& pull = pulls_.at(checksum);
  if (!std::exchange(pull.is_doubtful, true)) log_(Severity::warning, reason.message());
  if (!pull.lacking.insert(peer).second) return;
  pull.last_refusal = now;
  pull.searching_since = std::min(pull.searching_since, now);
  update(checksum, now);
}

}  // namespace repnet::gateway
