#include "client/drawable_store.hpp"

#include <algorithm>

namespace repnet::client {
namespace {

constexpr Duration unused_lifetime = std::chrono::seconds{30};
/// A frame thread lets go within two calls of poll().
constexpr Duration longest_retirement = std::chrono::milliseconds{500};
constexpr std::uint64_t largest_to_free_at_once = 1 << 20;

}  // namespace

std::shared_ptr<const Drawable> DrawableStore::find(const DrawableKey& key) const {
  const auto found = entries_.find(key);
  return found == entries_.end() ? nullptr : found->second.drawable;
}

bool DrawableStore::is_shown(const DrawableKey& key) const {
  const auto found = entries_.find(key);
  return found != entries_.end() && found->second.users > 0;
}

void DrawableStore::insert(Drawable drawable, Footprint footprint, Time now) {
  const DrawableKey key = DrawableKey::of(drawable);
  const auto [entry, is_new] = entries_.try_emplace(
      key,
      Entry{std::make_shared<const Drawable>(std::move(drawable)), std::move(footprint), 0, now});
  if (!is_new) return;
  held_.add(entry->second.footprint);
  resident_.add(entry->second.footprint);
}

void DrawableStore::assign(std::shared_ptr<const Drawable>& slot,
                           std::shared_ptr<const Drawable> drawable, Time now) {
  if (drawable) {
    Entry& entry = entries_.at(DrawableKey::of(*drawable));
    entry.is_forgotten = false;
    if (entry.users++ == 0) shown_.add(entry.footprint);
  }
  if (slot) {
    Entry& entry = entries_.at(DrawableKey::of(*slot));
    if (--entry.users == 0) shown_.remove(entry.footprint);
    entry.last_used = now;
  }
  slot = std::move(drawable);
}

DrawableStore::Entries::iterator DrawableStore::evict(Entries::iterator entry) {
  held_.remove(entry->second.footprint);
  if (total_bytes(entry->second.footprint) <= largest_to_free_at_once) {
    resident_.remove(entry->second.footprint);
  } else {
    retired_.push_back(std::move(entry->second));
  }
  return entries_.erase(entry);
}

void DrawableStore::evict_for(const Footprint& footprint, std::uint64_t max_bytes, Time now) {
  if (held_.bytes_with(footprint) <= max_bytes) return;
  MemoryTally wanted;
  wanted.add(footprint);
  std::vector<Entries::iterator> unused;
  for (auto entry = entries_.begin(); entry != entries_.end(); ++entry) {
    if (entry->second.users == 0) unused.push_back(entry);
  }
  std::ranges::stable_sort(unused, {}, [&](const Entries::iterator& entry) {
    const std::uint64_t bytes = total_bytes(entry->second.footprint);
    const bool shares_some = wanted.bytes_with(entry->second.footprint) < wanted.bytes() + bytes;
    // The small ones are what entities fall back on, and would free little.
    return std::tuple{bytes <= largest_to_free_at_once, shares_some, entry->second.last_used};
  });
  for (const Entries::iterator entry : unused) {
    if (held_.bytes_with(footprint) > max_bytes) evict(entry);
  }
  release(now);
}

void DrawableStore::expire(Time now) {
  for (auto entry = entries_.begin(); entry != entries_.end();) {
    const Entry& value = entry->second;
    const bool is_spent = value.is_forgotten || now - value.last_used > unused_lifetime;
    entry = value.users == 0 && is_spent ? evict(entry) : std::next(entry);
  }
  release(now);
}

void DrawableStore::forget(Checksum checksum) {
  for (auto entry = entries_.lower_bound({checksum});
       entry != entries_.end() && entry->first.checksum == checksum; ++entry) {
    entry->second.is_forgotten = true;
  }
}

void DrawableStore::release(Time now) {
  retired_.remove_if([&](Entry& entry) {
    if (entry.drawable.use_count() > 1 && now - entry.last_used < longest_retirement) return false;
    ++freeing_;
    // In a box, so that no copy of the task keeps it alive.
    const auto box = std::make_shared<std::shared_ptr<const Drawable>>(std::move(entry.drawable));
    node_.defer(lan::WorkQueue::bulk,
                [this, box, footprint = std::move(entry.footprint)]() -> lan::Continuation {
                  box->reset();
                  return [this, footprint](Time) {
                    --freeing_;
                    resident_.remove(footprint);
                  };
                });
    return true;
  });
}

}  // namespace repnet::client
