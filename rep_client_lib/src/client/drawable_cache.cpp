#include "client/drawable_cache.hpp"

#include <algorithm>
#include <utility>

namespace repnet::client {
namespace {

constexpr Duration unused_lifetime = std::chrono::seconds{30};
/// A first picture is drawn however small the budget, unless it is absurdly large.
constexpr std::uint64_t first_picture_allowance = 64 << 20;

}  // namespace

DrawableCache::DrawableCache(lan::Node& node, const lan::BlobCache& blobs,
                             const ClientOptions& options, Listener& listener)
    : node_{node},
      decoder_{blobs, node.limits(), options.senses.maps},
      budget_bytes_{options.memory_bytes},
      listener_{listener},
      assets_{node, blobs, budget_bytes_ / 4, std::bind_front(&Listener::on_decoded, &listener)} {}

std::shared_ptr<const Drawable> DrawableCache::find(const DrawableKey& key) const {
  const auto found = entries_.find(key);
  return found == entries_.end() ? nullptr : found->second.drawable;
}

bool DrawableCache::is_feasible(const DrawableKey& key) const {
  const auto found = entries_.find(key);
  return found == entries_.end() || found->second.drawable ||
         (!found->second.is_broken && fits(found->second));
}

std::uint64_t DrawableCache::room_for(const Entry& entry) const {
  if (entry.is_first_picture) return std::max(budget_bytes_, first_picture_allowance);
  // Finer levels leave a share free, so that the first pictures of newcomers fit as well.
  const std::uint64_t share = budget_bytes_ - budget_bytes_ / 8;
  return share - std::min(share, shown_bytes_ + assets_.bytes());
}

void DrawableCache::prepare(const Root& root, const DrawableKey& key) {
  if (!is_feasible(key)) return;
  Entry& entry = entries_[key];
  entry.is_forgotten = false;
  if (entry.drawable || std::exchange(entry.is_decoding, true)) return;
  entry.is_first_picture =
      key.level + 1 == levels_of(root.description(), key.state, key.sensor).size();
  if (entry.is_first_picture) return decode(root, key);
  waiting_.emplace_back(root, key);
  if (waiting_.size() == 1) decode(root, key);
}

void DrawableCache::decode(const Root& root, const DrawableKey& key) {
  const Entry& entry = entries_.at(key);
  Decoder::Room room{room_for(entry), room_for(entry)};
  if (!entry.is_first_picture) {
    if (fits(entry)) make_room(entry.bytes);
    room.free = std::min(room.at_most, budget_bytes_ - std::min(budget_bytes_, held_bytes_));
  }
  node_.defer(entry.is_first_picture ? lan::WorkQueue::urgent : lan::WorkQueue::bulk,
              [this, root, key, room]() -> lan::Continuation {
                return std::bind_front(
                    &DrawableCache::finish, this, root, key,
                    decoder_.decode(root.description(), key.composition(root.description()), room));
              });
}

void DrawableCache::finish(const Root& root, const DrawableKey& key, Decoder::Outcome outcome,
                           Time now) {
  Entry& entry = entries_.at(key);
  const bool was_waiting = !entry.is_first_picture;
  const bool is_measured = outcome.model || outcome.needed_bytes > 0;
  if (is_measured)
    entry.bytes = outcome.model ? decoded_bytes(*outcome.model) : outcome.needed_bytes;
  if (outcome.needed_bytes > 0 && fits(entry)) return decode(root, key);  // Now making room first.
  entry.is_decoding = false;
  entry.last_used = now;
  entry.is_broken = !is_measured && !outcome.unreadable;
  if (outcome.model && fits(entry)) {
    make_room(entry.bytes);
    entry.drawable = std::make_shared<const Drawable>(
        Drawable{root, key.state, key.level, key.sensor, *outcome.model, key.configuration});
    held_bytes_ += entry.bytes;
  } else if (is_measured) {
    const bool is_known = std::exchange(entry.has_lacked_room, true);
    outcome.model = is_known ? Result<Model>{Model{}} : no_room(entry.bytes);
  }
  listener_.on_decoded(key.checksum, outcome, now);
  if (!was_waiting) return;
  waiting_.pop_front();
  if (!waiting_.empty()) decode(waiting_.front().first, waiting_.front().second);
}

void DrawableCache::make_room(std::uint64_t bytes) {
  if (held_bytes_ + bytes <= budget_bytes_) return;
  std::vector<Entry*> unused;
  for (auto& [key, entry] : entries_) {
    if (entry.drawable && entry.users == 0) unused.push_back(&entry);
  }
  std::ranges::sort(unused, {}, &Entry::last_used);
  for (Entry* entry : unused) {
    if (held_bytes_ + bytes > budget_bytes_) evict(*entry);
  }
}

void DrawableCache::evict(Entry& entry) {
  if (std::exchange(entry.drawable, nullptr)) held_bytes_ -= entry.bytes;
}

void DrawableCache::assign(std::shared_ptr<const Drawable>& slot,
                           std::shared_ptr<const Drawable> drawable, Time now) {
  if (drawable) {
    Entry& entry = entries_.at(DrawableKey::of(*drawable));
    if (entry.users++ == 0) shown_bytes_ += entry.bytes;
  }
  if (slot) {
    Entry& entry = entries_.at(DrawableKey::of(*slot));
    if (--entry.users == 0) shown_bytes_ -= entry.bytes;
    entry.last_used = now;
  }
  slot = std::move(drawable);
}

void DrawableCache::expire(Time now) {
  for (auto entry = entries_.begin(); entry != entries_.end();) {
    Entry& value = entry->second;
    if (value.users == 0 && (value.is_forgotten || now - value.last_used > unused_lifetime))
      evict(value);
    // Appearances come off the network, so their configurations must not pile up.
    const bool is_spent =
        value.is_forgotten || (entry->first.configuration.appearance && !value.drawable &&
                               now - value.last_used > unused_lifetime);
    entry = is_spent && value.users == 0 && !value.is_decoding ? entries_.erase(entry)
                                                               : std::next(entry);
  }
}

void DrawableCache::forget(Checksum checksum) {
  assets_.forget(checksum);
  for (auto entry = entries_.lower_bound({checksum});
       entry != entries_.end() && entry->first.checksum == checksum; ++entry) {
    entry->second.is_forgotten = true;
  }
}

bool DrawableCache::is_decoding(Checksum checksum) const {
  for (auto entry = entries_.lower_bound({checksum});
       entry != entries_.end() && entry->first.checksum == checksum; ++entry) {
    if (entry->second.is_decoding) return true;
  }
  return assets_.is_decoding(checksum);
}

}  // namespace repnet::client
