#include "models/courier.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace repnet::gateway {
namespace {

using namespace std::chrono_literals;

/// Also how often promises are renewed, as the LAN expects.
constexpr Duration sweep_interval = 100ms;
constexpr Duration idle_lifetime = 20s;
/// A peer repeats its Wants several times a second.
constexpr Duration asker_lifetime = 2s;
/// What the LAN has asked for is still fetched after a cut of this long.
constexpr Duration longest_cut = 10min;
/// Longer than the LAN waits between requests, once it has given up.
constexpr Duration refusal_lifetime = 45s;
/// After a refusal other peers are tried for this long. Each may try its own, and in a mesh that
/// would otherwise never end.
constexpr Duration longest_peer_search = 15s;
/// Ways of like length change places often, and each change wastes the bytes in flight.
constexpr Duration shortest_stay = 3s;
constexpr std::size_t max_errands = 4096;
/// No way is this long, so a Want that has come so far is going round in a loop.
constexpr std::uint8_t max_relays = 32;

}  // namespace

lan::BlobSet Courier::Wish::rows(const Root& root) const {
  lan::BlobSet all = blobs & lan::PartialRepresentation::whole(root).held;
  const Description& description = root.description();
  if (picture) all.insert(first_picture_mesh(description, description.state_for(*picture)));
  return all;
}

/// Otherwise gateways in a ring could go on asking each other, each on behalf of the one before.
void Courier::Errand::forget_silent_askers(Time now) {
  const auto is_silent = [now](const auto& asker) {
    return now - asker.second.last_asked > asker_lifetime;
  };
  if (std::erase_if(askers, is_silent) > 0 && askers.empty()) of_peers = {};
}

Courier::Courier(lan::Node& node, Links& links, const Directory& directory, const Store& store,
                 const ServerOptions& options, Trust trust)
    : node_{node},
      links_{links},
      directory_{directory},
      log_{options.log},
      cache_{store},
      coordinator_{node, cache_, *this, {std::move(trust)}, /*is_server=*/false},
      responder_{node, *this, lan::Responder::Role::host, options.bits_per_second},
      downloads_{node, links, store, *this} {}

Courier::Errand* Courier::errand_for(Checksum checksum, Time now) {
  if (errands_.size() >= max_errands && !errands_.contains(checksum)) {
    ++node_.traffic().dropped_over_limit;
    return nullptr;
  }
  const auto [entry, is_new] = errands_.try_emplace(checksum, Errand{.opened = now});
  if (is_new) coordinator_.want(checksum, {});
  entry->second.last_asked = now;
  return &entry->second;
}

void Courier::serve_lan(const lan::Request& request, Time now) {
  const Checksum checksum = std::get<Checksum>(request.subject);
  Errand* errand = errand_for(checksum, now);
  if (errand == nullptr) return;
  if (request.kind == lan::Request::Kind::first_picture)
    errand->of_lan.picture = request.appearance;
  errand->of_lan.blobs |= request.blobs;
  review(checksum, now);
}

void Courier::serve_peer(const Endpoint& peer, Time now) {
  std::set<Checksum> awaited;
  for (const Uploads::Upload& upload : links_.at(peer).uploads().all()) {
    const ObjectRef& object = upload.want.object;
    Errand* errand = errand_for(object.checksum, now);
    const bool is_plausible = object.is_picture || object.selector < node_.limits().blobs;
    if (errand == nullptr || upload.content || !is_plausible) continue;
    if (upload.want.relays >= max_relays && errand->peer) {
      links_.at(peer).send(Refusal{upload.want.ticket}, now);
      continue;
    }
    errand->askers[peer] = {now, upload.want.relays};
    if (object.is_picture) errand->of_peers.picture = object.selector;
    if (!object.is_picture) errand->of_peers.blobs.insert(BlobIndex{object.selector});
    awaited.insert(object.checksum);
  }
  for (const Checksum checksum : awaited) review(checksum, now);
}

void Courier::look_for(Checksum checksum, Time now) {
  Errand* errand = errand_for(checksum, now);
  if (errand != nullptr && !errand->of_peers.picture) errand->of_peers.picture = 0;
}

void Courier::review(Checksum checksum, Time now) {
  const auto found = errands_.find(checksum);
  if (found == errands_.end()) return;
  if (const lan::PartialRepresentation* partial = coordinator_.partial(checksum)) {
    hand_to_lan(*partial, found->second.of_lan, now);
    hand_to_peers(*partial);
  }
  // Nothing may cross until we know what the store has.
  if (!coordinator_.is_looking_on_disk(checksum)) obtain(checksum, found->second, now);
}

void Courier::obtain(Checksum checksum, Errand& errand, Time now) {
  // A peer that asks us for it is never asked in turn, or each would wait on the other.
  std::set<Endpoint> shunned = errand.lacking;
  for (const auto& [address, asker] : errand.askers) shunned.insert(address);
  const std::optional<dis::EntityId> owner = directory_.local_owner(checksum, now);
  const auto preferred = now - errand.peer_chosen_at < shortest_stay ? errand.peer : std::nullopt;
  const std::optional<Endpoint> peer =
      owner ? std::nullopt : directory_.next_hop(checksum, shunned, preferred, now);
  if (std::exchange(errand.peer, peer) != peer) errand.peer_chosen_at = now;

  // Our own LAN is no source of what it asks us for itself.
  const bool tries_lan = !peer && !errand.of_peers.is_empty();
  coordinator_.want(checksum,
                  {owner.value_or(dis::EntityId::everyone()),
                   tries_lan ? std::optional{errand.of_peers.picture.value_or(0)} : std::nullopt,
                   {},
                   /*stays_on_site=*/true});
  const lan::PartialRepresentation* partial = coordinator_.partial(checksum);
  if (partial == nullptr) {
    if (errand.of_lan.is_empty() && errand.of_peers.is_empty()) return downloads_.cancel(checksum);
    const auto appearance = errand.of_lan.picture ? errand.of_lan.picture : errand.of_peers.picture;
    return downloads_.pull_picture(checksum, appearance.value_or(0), peer);
  }
  // A peer names only its next few blobs, so the rest are collected ready for it.
  const bool is_source = tries_lan && !errand.askers.empty();
  coordinator_.want_blobs(checksum, is_source ? partial->missing() : lan::BlobSet{});
  lan::BlobSet rows = errand.of_lan.rows(partial->root);
  rows |= errand.of_peers.rows(partial->root);
  downloads_.pull_blobs(partial->root, rows - partial->held, peer);
}

void Courier::hand_to_lan(const lan::PartialRepresentation& partial, Wish& kind, Time now) {
  const Checksum checksum = partial.root.checksum();
  if (kind.picture && partial.held.includes(Wish{kind.picture}.rows(partial.root))) {
    const std::uint32_t appearance = *std::exchange(kind.picture, std::nullopt);
    responder_.on_request({.subject = checksum, .appearance = appearance, .from_server = true}, {},
                          now);
  }
  if (const lan::BlobSet ready = kind.blobs & partial.held; !ready.empty()) {
    responder_.on_request({.subject = checksum,
                           .kind = lan::Request::Kind::blobs,
                           .blobs = ready,
                           .from_server = true},
                          {}, now);
  }
  kind.blobs = kind.blobs & partial.missing();
}

void Courier::hand_to_peers(const lan::PartialRepresentation& partial) {
  const Description& description = partial.root.description();
  for (auto& [address, link] : links_) {
    for (Uploads::Upload& upload : link.uploads().all()) {
      const ObjectRef& object = upload.want.object;
      if (object.checksum != partial.root.checksum() || upload.content || upload.is_loading)
        continue;
      const BlobIndex row =
          object.is_picture ? first_picture_mesh(description, description.state_for(object.selector))
                           : BlobIndex{object.selector};
      if (partial.held.contains(row)) load(partial.root, row, address, upload);
    }
  }
}

void Courier::load(const Root& root, BlobIndex row, const Endpoint& peer, Uploads::Upload& upload) {
  upload.is_loading = true;
  const ObjectRef object = upload.want.object;
  node_.defer(object.is_picture ? lan::WorkQueue::urgent : lan::WorkQueue::bulk,
              [=, this, read = reader(root, row)]() -> lan::Continuation {
                Result<Blob> content = read();
                if (content && object.is_picture)
                  content = Blob{encode_first_picture({root, *content})};
                return [=, this](Time now) {
                  if (!content) on_unreadable(root, row, content.error(), now);
                  const auto link = links_.find(peer);
                  if (link == links_.end()) return;
                  for (Uploads::Upload& waiting : link->second.uploads().all()) {
                    if (waiting.want.object != object) continue;
                    waiting.is_loading = false;
                    if (content) waiting.content = *content;
                  }
                };
              });
}

void Courier::on_message(const lan::Message& message, Time now) {
  coordinator_.on_message(message, now);
  responder_.on_message(message, now);
}

Time Courier::advance(Time now) {
  if (now >= next_sweep_) sweep(now);
  const Time next_request = coordinator_.advance(now);
  const Time next_wants = downloads_.advance(now);
  return std::min(
      {next_request, next_wants, responder_.advance(now), errands_.empty() ? never : next_sweep_});
}

void Courier::sweep(Time now) {
  next_sweep_ = now + sweep_interval;
  keep_room_for_newcomers(now);
  for (auto next = errands_.begin(); next != errands_.end();) {
    const Checksum checksum = next->first;
    Errand& errand = next++->second;
    errand.forget_silent_askers(now);
    if (errand.peer && !errand.of_lan.is_empty()) errand.last_asked = now;
    if (now - errand.refused_at > idle_lifetime) errand.lacking.clear();
    const bool awaits_link = !errand.of_lan.is_empty() && errand.refused_at == long_ago;
    const Duration lifetime = awaits_link ? longest_cut : idle_lifetime;
    const bool has_searched_enough =
        errand.peer &&
        std::max(errand.searching_since, downloads_.last_progress()) < now - longest_peer_search;
    if (errand.is_hopeless || has_searched_enough || now - errand.last_asked > lifetime) {
      give_up(checksum, now);
    } else {
      review(checksum, now);
    }
  }
  std::erase_if(refusals_, [now](const auto& one) { return now - one.second > refusal_lifetime; });
  promise_what_is_coming();
}

/// Gives up the oldest of the errands that have brought nothing.
void Courier::keep_room_for_newcomers(Time now) {
  if (errands_.size() < max_errands * 7 / 8) return;
  std::multimap<Time, Checksum> fruitless;
  for (const auto& [checksum, errand] : errands_) {
    if (!holds(checksum)) fruitless.emplace(errand.opened, checksum);
  }
  for (const auto& [opened, checksum] : fruitless) {
    if (errands_.size() > max_errands * 3 / 4) give_up(checksum, now);
  }
}

void Courier::promise_what_is_coming() {
  std::vector<lan::Offer::Item> items;
  for (const auto& [checksum, errand] : errands_) {
    if (!errand.peer || errand.of_lan.is_empty() || refusals_.contains(checksum)) continue;
    items.push_back({.checksum = checksum,
                     .picture = errand.of_lan.picture.has_value(),
                     .blobs = errand.of_lan.blobs,
                     .is_distant = true});
  }
  for (lan::Offer& offer : lan::Offer::in_datagrams(items)) node_.send(std::move(offer));
}

void Courier::note_progress(Checksum checksum) {
  refusals_.erase(checksum);
  errands_.at(checksum).searching_since = never;
}

void Courier::give_up(Checksum checksum, Time now) {
  for (auto& [address, link] : links_) {
    for (const Uploads::Upload& upload : link.uploads().all()) {
      const bool is_unmet = upload.want.object.checksum == checksum && !upload.content;
      if (is_unmet && !upload.is_loading) link.send(Refusal{upload.want.ticket}, now);
    }
  }
  downloads_.cancel(checksum);
  coordinator_.forget(checksum);
  errands_.erase(checksum);
}

std::optional<lan::PartialRepresentation> Courier::find(Checksum checksum) {
  const lan::PartialRepresentation* partial = coordinator_.partial(checksum);
  return partial != nullptr ? std::optional{*partial} : std::nullopt;
}

lan::BlobSource::Reader Courier::reader(const Root& root, BlobIndex index) {
  return std::bind_front(&lan::BlobCache::get, &cache_, root.description().blobs[at(index)].digest);
}

void Courier::on_unreadable(const Root& root, BlobIndex index, const Error& error, Time now) {
  if (error.code != Errc::not_found) on_fault(error, now);  // Otherwise it was merely evicted.
  coordinator_.lose(root.description().blobs[at(index)]);
}

void Courier::on_progress(const lan::PartialRepresentation& partial, Time now) {
  review(partial.root.checksum(), now);
}

void Courier::on_unavailable(Checksum checksum, const Error& /*reason*/, Time /*now*/) {
  errands_.at(checksum).is_hopeless = true;
}

void Courier::on_fault(const Error& error, Time /*now*/) {
  log_(Severity::warning, error.message());
}

void Courier::on_downloaded(Checksum checksum, const FirstPicture& picture, Time now) {
  note_progress(checksum);
  if (const Result<> accepted = coordinator_.accept(picture, now); !accepted) {
    on_fault(accepted.error(), now);
    give_up(checksum, now);
  }
}

void Courier::on_downloaded(Checksum checksum, const Blob& blob, Time now) {
  note_progress(checksum);
  ++blobs_fetched_;
  coordinator_.accept(blob, now);
}

std::uint8_t Courier::relays_of(Checksum checksum) const {
  int relays = 0;
  for (const auto& [address, asker] : errands_.at(checksum).askers)
    relays = std::max(relays, asker.relays + 1);
  return static_cast<std::uint8_t>(std::min<int>(relays, max_relays));
}

void Courier::on_failed(Checksum checksum, const Endpoint& peer, Time now) {
  Errand& errand = errands_.at(checksum);
  if (!errand.lacking.insert(peer).second) return;
  errand.refused_at = refusals_[checksum] = now;
  errand.searching_since = std::min(errand.searching_since, now);
  log_(Severity::warning,
       fmt::format("{}: the site behind {} could not supply this model; check that its host or a "
                   "server there is running",
                   to_string(checksum), to_string(peer)));
  review(checksum, now);
  // The LAN will ask again if it still wants it.
  if (!errand.peer) errand.of_lan = {};
}

}  // namespace repnet::gateway
