#include "models/downloads.hpp"

#include <algorithm>
#include <utility>

namespace repnet::gateway {
namespace {

using namespace std::chrono_literals;

/// Things that become wanted together go in one frame.
constexpr Duration least_wants_gap = 15ms;
/// And a long list is repeated the less often.
constexpr Duration gap_per_want = 3ms;
/// Leaves room in the frame for blobs, however many pictures are wanted that do not exist.
constexpr std::size_t max_pictures = 44;
constexpr std::size_t max_wants_bytes = 1250;
constexpr std::size_t want_overhead = 23;
/// Every Wants repeats its list, so it names only what could come in about this time.
constexpr double seconds_ahead = 2;
constexpr double least_bytes_ahead = 32'000;
/// On a fast link, reports that come sooner let the peer's pace grow sooner.
constexpr std::uint64_t bytes_per_early_report = 12 * Chunk::max_bytes;
constexpr Duration least_report_gap = 40ms;
/// A smaller blob takes a second at most on a slow link, and goes on to the next when it is whole.
constexpr std::size_t least_bytes_to_relay_early = 32 << 10;
/// At 2 Mbit/s, each block of the LAN's code comes before its listeners lose patience.
constexpr double least_passing_bytes_per_second = 250'000;
/// Long enough for those who wait to notice, and to ask.
constexpr Duration newly_passing_time = 350ms;

}  // namespace

Downloads::Downloads(lan::Node& node, Links& links, const Store& store, Listener& listener)
    : node_{node},
      links_{links},
      partial_files_{store.folder()},
      listener_{listener},
      // A peer may still have chunks in flight for the tickets of our last boot.
      last_ticket_{static_cast<std::uint32_t>(node.id())} {}

Downloads::Item& Downloads::add(const ObjectRef& object, std::size_t size) {
  const Ticket ticket{++last_ticket_};
  by_object_.emplace(object, ticket);
  return items_.emplace(ticket, Item{{ticket, size}, object}).first->second;
}

void Downloads::pull_picture(Checksum checksum, std::uint32_t appearance,
                             const std::optional<LinkAddress>& peer) {
  // Any state's picture brings the description, so the first that was asked for will do.
  const auto known = by_object_.lower_bound({checksum, true});
  if (known != by_object_.end() && known->first.checksum == checksum) {
    has_news_ = std::exchange(items_.at(known->second).peer, peer) != peer || has_news_;
    return;
  }
  Item& item = add({checksum, true, appearance}, 0);
  item.peer = peer;
  item.is_active = has_news_ = true;
}

void Downloads::pull_blobs(const Root& root, const lan::BlobSet& blobs,
                           const std::optional<LinkAddress>& peer) {
  const Checksum checksum = root.checksum();
  for (auto next = by_object_.lower_bound({checksum});
       next != by_object_.end() && next->first.checksum == checksum;) {
    const auto [object, ticket] = *next++;
    items_.at(ticket).peer = peer;
    if (object.is_picture || !blobs.contains(BlobIndex{object.selector})) erase(ticket);
  }
  for (const BlobIndex row : blobs.members()) {
    const BlobEntry& entry = root.description().blobs[at(row)];
    const ObjectRef object{checksum, false, static_cast<std::uint32_t>(row)};
    if (const auto pulled = by_digest_.find(entry.digest); pulled == by_digest_.end()) {
      add_blob(object, entry, peer);
    } else if (peer) {
      share_blob(pulled->second, object, *peer);
    }
  }
}

/// A blob of several representations goes by the way of the lowest checksum. Were gateways to
/// differ on that, two could each wait for the other to get it.
void Downloads::share_blob(Ticket ticket, const ObjectRef& object, const LinkAddress& peer) {
  Item& item = items_.at(ticket);
  if (item.peer && item.object.checksum <= object.checksum) return;
  by_object_.erase(std::exchange(item.object, object));
  by_object_.emplace(object, ticket);
  item.peer = peer;
}

void Downloads::add_blob(const ObjectRef& object, const BlobEntry& entry,
                         const std::optional<LinkAddress>& peer) {
  Item& item = add(object, entry.size);
  item.digest = entry.digest;
  item.peer = peer;
  const Ticket ticket = by_digest_[entry.digest] = by_object_.at(object);
  node_.defer(lan::WorkQueue::spool, [this, ticket, entry]() -> lan::Continuation {
    return [this, ticket, saved = partial_files_.size_of(entry.digest)](Time) {
      const auto found = items_.find(ticket);
      if (found == items_.end()) return;
      found->second.download.resume(saved);
      found->second.written_bytes = found->second.download.received();
      found->second.is_active = has_news_ = true;
    };
  });
}

void Downloads::cancel(Checksum checksum) {
  for (auto next = by_object_.lower_bound({checksum});
       next != by_object_.end() && next->first.checksum == checksum;) {
    erase(next++->second);
  }
}

void Downloads::erase(Ticket ticket) {
  const auto item = items_.extract(ticket);
  by_object_.erase(item.mapped().object);
  if (!item.mapped().object.is_picture) by_digest_.erase(item.mapped().digest);
}

void Downloads::on_chunk(const LinkAddress& peer, const Chunk& chunk, Time now) {
  const auto found = items_.find(chunk.ticket);
  if (found == items_.end() || !found->second.is_active) return;
  Item& item = found->second;
  last_progress_ = now;
  Inflow& inflow = inflows_[peer];
  inflow.bytes += chunk.bytes.size();
  if (!item.download.add(chunk, node_.limits().blob_bytes + node_.limits().description_bytes)) {
    return fail(chunk.ticket, peer, now);
  }
  if (item.download.is_whole()) finish(chunk.ticket, item, peer);
  // Release 1 takes each report for a whole interval.
  Link& link = links_.at(peer);
  if (link.peer_status() && inflow.bytes >= bytes_per_early_report &&
      now - inflow.since >= least_report_gap) {
    send_wants(peer, link, now);
  }
}

void Downloads::finish(Ticket ticket, Item& item, const LinkAddress& peer) {
  item.is_active = false;
  const auto conclude = [=, this](const auto& checked) -> lan::Continuation {
    return [=, this](Time now) {
      if (!items_.contains(ticket)) return;
      const Item& finished = items_.at(ticket);
      const Checksum checksum = finished.object.checksum;
      if constexpr (requires { checked->digest(); }) {
        if (finished.feed) checked ? finished.feed->finish(*checked) : finished.feed->reject();
      }
      erase(ticket);
      if (!checked) return listener_.on_mismatch(checksum, peer, now);
      listener_.on_downloaded(checksum, *checked, now);
    };
  };
  if (item.object.is_picture) {
    node_.defer(lan::WorkQueue::urgent,
                [=, this, bytes = item.download.take_unsaved(), checksum = item.object.checksum] {
                  const Result<FirstPicture> picture = decode_first_picture(bytes, node_.limits());
                  const bool is_right = picture && picture->root.checksum() == checksum;
                  return conclude(is_right ? std::optional{*picture} : std::nullopt);
                });
    return;
  }
  // On the queue of its partial file's writes, so that the removal comes after them.
  const std::size_t offset = item.download.size() - item.download.unsaved().size();
  node_.defer(lan::WorkQueue::spool,
              [=, this, rest = item.download.take_unsaved(), digest = item.digest]() mutable {
                return conclude(partial_files_.finish(digest, offset, std::move(rest)));
              });
}

void Downloads::on_refusal(const LinkAddress& peer, const Refusal& refusal, Time now) {
  const auto found = items_.find(refusal.ticket);
  if (found != items_.end() && found->second.peer == peer) fail(refusal.ticket, peer, now);
}

void Downloads::on_recall(const LinkAddress& peer, const Recall& recall) {
  const auto found = items_.find(recall.ticket);
  if (found == items_.end()) return;
  const Item& item = found->second;
  if (item.peer != peer || item.object.is_picture || !item.is_active) return;
  if (item.feed) item.feed->reject();
  node_.defer(lan::WorkQueue::spool, [this, digest = item.digest] {
    partial_files_.remove(digest);
    return lan::Continuation{};
  });
  erase(recall.ticket);
}

void Downloads::fail(Ticket ticket, const LinkAddress& peer, Time now) {
  const Checksum checksum = items_.at(ticket).object.checksum;
  erase(ticket);
  listener_.on_failed(checksum, peer, now);
}

Time Downloads::advance(Time now) {
  if (items_.empty()) return never;
  const Duration least_gap =
      std::clamp<Duration>(gap_per_want * last_wants_count_, least_wants_gap, wants_interval);
  const Time due = last_wants_ + (has_news_ ? least_gap : wants_interval);
  if (now < due) return due;
  last_wants_count_ = 0;
  for (auto& [address, link] : links_) {
    if (link.is_up(now))
      last_wants_count_ = std::max(last_wants_count_, send_wants(address, link, now));
  }
  std::erase_if(inflows_, [this](const auto& entry) { return !links_.contains(entry.first); });
  last_wants_ = now;
  has_news_ = false;
  return now + wants_interval;
}

std::size_t Downloads::send_wants(const LinkAddress& peer, Link& link, Time now) {
  std::vector<Want> wants = wants_of(peer, now);
  const std::size_t count = wants.size();
  if (count > 0) link.send_wants(std::move(wants), now);
  return count;
}

std::vector<Downloads::Item*> Downloads::queue_for(const LinkAddress& peer, Time now) {
  std::vector<Item*> pictures;
  std::vector<Item*> blobs;
  for (auto& [ticket, item] : items_) {
    if (!item.is_active || item.peer != peer) continue;
    if (item.object.is_picture) {
      pictures.push_back(&item);
    } else if (item.last_asked_of == peer || now - item.last_asked > wants_lifetime) {
      // Until then, the peer that was asked before may still be sending it.
      blobs.push_back(&item);
    }
  }
  // Those that have begun to come, and then the newest, as the likelier to exist.
  std::ranges::reverse(pictures);
  std::ranges::stable_partition(pictures,
                                [](const Item* item) { return item->download.size() > 0; });
  pictures.resize(std::min(pictures.size(), max_pictures));
  std::ranges::stable_sort(blobs, {}, [](const Item* item) {
    return item->download.size() - item->download.received();
  });
  pictures.insert(pictures.end(), blobs.begin(), blobs.end());
  return pictures;
}

std::vector<Want> Downloads::wants_of(const LinkAddress& peer, Time now) {
  const Inflow inflow = std::exchange(inflows_[peer], {.since = now});
  const double bytes_per_second = static_cast<double>(inflow.bytes) /
                                  to_seconds(std::max(now - inflow.since, least_report_gap));
  std::vector<Want> wants;
  std::size_t frame_bytes = 0;
  std::uint64_t bytes_ahead = 0;
  for (Item* item : queue_for(peer, now)) {
    Want want = item->download.want(item->object);
    want.relays = listener_.relays_of(item->object.checksum, now);
    frame_bytes += want_overhead + want.held.bitmap().size();
    if (frame_bytes > max_wants_bytes) break;
    wants.push_back(std::move(want));
    item->last_asked_of = peer;
    item->last_asked = now;
    save_progress(*item);
    if (item->feed && item->download.size() > lan::ContentFeed::least_bytes &&
        bytes_per_second >= least_passing_bytes_per_second) {
      item->passing_since = std::min(item->passing_since, now);
    }
    bytes_ahead += item->download.size() - item->download.received();
    if (!item->object.is_picture &&
        static_cast<double>(bytes_ahead) >
            std::max(least_bytes_ahead, seconds_ahead * bytes_per_second)) {
      break;
    }
  }
  return wants;
}

void Downloads::save_progress(Item& item) {
  const std::size_t end = item.download.received();
  if (item.object.is_picture || end == item.written_bytes) return;
  const std::size_t offset = std::exchange(item.written_bytes, end);
  if (!item.feed && item.download.size() > least_bytes_to_relay_early)
    item.feed = std::make_shared<lan::ContentFeed>(item.download.size());
  node_.defer(
      lan::WorkQueue::spool,
      [=, this, ticket = by_digest_.at(item.digest), digest = item.digest,
       bytes = to_bytes(item.download.unsaved().last(end - offset))]() -> lan::Continuation {
        if (!partial_files_.write(digest, offset, bytes)) return {};
        return [=, this, file = partial_files_.open(digest)](Time) {
          const auto found = items_.find(ticket);
          if (found == items_.end()) return;
          found->second.download.on_saved(end);
          if (found->second.feed) found->second.feed->extend(file, end);
        };
      });
}

std::optional<lan::Content> Downloads::beginning_of(const Digest& digest) const {
  const auto found = by_digest_.find(digest);
  if (found == by_digest_.end() || !items_.at(found->second).feed) return std::nullopt;
  return items_.at(found->second).feed->content();
}

std::optional<lan::Content> Downloads::passing(const Digest& digest) const {
  const auto found = by_digest_.find(digest);
  const bool is_passing =
      found != by_digest_.end() && items_.at(found->second).passing_since != never;
  return is_passing ? beginning_of(digest) : std::nullopt;
}

lan::BlobSet Downloads::newly_passing(Checksum checksum, Time now) const {
  lan::BlobSet blobs;
  for (auto next = by_object_.lower_bound({checksum});
       next != by_object_.end() && next->first.checksum == checksum; ++next) {
    const Time since = items_.at(next->second).passing_since;
    if (since != never && now - since < newly_passing_time)
      blobs.insert(BlobIndex{next->first.selector});
  }
  return blobs;
}

}  // namespace repnet::gateway
