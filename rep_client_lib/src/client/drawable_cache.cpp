#include "client/drawable_cache.hpp"

#include <algorithm>
#include <utility>

namespace repnet::client {
namespace {

constexpr Duration unused_lifetime = std::chrono::seconds{30};

}  // namespace

DrawableCache::DrawableCache(lan::Node& node, const lan::BlobCache& blobs,
                             std::uint64_t budget_bytes, Listener& listener)
    : node_{node},
      decoder_{blobs, node.limits()},
      budget_bytes_{budget_bytes},
      listener_{listener},
      assets_{node, blobs, budget_bytes / 4, std::bind_front(&Listener::on_decoded, &listener)} {}

std::shared_ptr<const Drawable> DrawableCache::find(const DrawableKey& key) const {
  const auto found = entries_.find(key);
  return found == entries_.end() ? nullptr : found->second.drawable;
}

bool DrawableCache::is_feasible(const DrawableKey& key) const {
  const auto found = entries_.find(key);
  return found == entries_.end() || found->second.drawable ||
         (!found->second.is_broken && fits(found->second));
}

bool DrawableCache::fits(const Entry& entry) const {
  // Finer levels leave a share free, so that the first pictures of newcomers fit as well.
  return entry.is_first_picture ||
         shown_bytes_ + assets_.bytes() + entry.bytes <= budget_bytes_ - budget_bytes_ / 8;
}

void DrawableCache::prepare(const Root& root, const DrawableKey& key) {
  if (!is_feasible(key)) return;
  Entry& entry = entries_[key];
  entry.is_forgotten = false;
  if (entry.drawable || std::exchange(entry.is_decoding, true)) return;
  const std::vector<Level>& levels = levels_of(root.description(), key.state, key.sensor);
  entry.is_first_picture = key.level + 1 == levels.size();
  node_.defer(entry.is_first_picture ? lan::WorkQueue::urgent : lan::WorkQueue::bulk,
              [this, root, key, &level = levels[key.level]]() -> lan::Continuation {
                return [this, root, key, outcome = decoder_.decode(root.description(), level)](
                           Time now) { finish(root, key, outcome, now); };
              });
}

void DrawableCache::finish(const Root& root, const DrawableKey& key,
                           const Decoder::Outcome& outcome, Time now) {
  const auto found = entries_.find(key);
  if (found == entries_.end() || !std::exchange(found->second.is_decoding, false)) return;
  Entry& entry = found->second;
  entry.is_broken = !outcome.model && !outcome.unreadable;
  if (outcome.model) entry.bytes = decoded_bytes(*outcome.model);
  if (outcome.model && fits(entry)) {
    make_room(entry.bytes);
    entry.drawable = std::make_shared<const Drawable>(
        Drawable{root, key.state, key.level, key.sensor, *outcome.model});
    entry.last_used = now;
    held_bytes_ += entry.bytes;
  }
  listener_.on_decoded(key.checksum, outcome, now);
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
    entry = value.is_forgotten && value.users == 0 && !value.is_decoding ? entries_.erase(entry)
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
