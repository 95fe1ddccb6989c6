#include "models/directory.hpp"

#include <algorithm>

namespace repnet::gateway {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t max_entries = 100'000;
/// Over DIS's time-out. After it, a model that another site announces too is fetched from there.
constexpr Duration local_lifetime = 15s;
/// A site's cache still has a model long after its vehicle has gone.
constexpr Duration remote_lifetime = 1h;
/// A site that has been silent about it for this much longer than another is a last resort.
constexpr Duration stale_origin = 12s;
/// A peer repeats its Wants several times a second.
constexpr Duration asker_lifetime = 2s;

}  // namespace

Directory::Entry* Directory::entry_for(Checksum checksum) {
  if (entries_.size() >= max_entries && !entries_.contains(checksum)) return nullptr;
  return &entries_[checksum];
}

void Directory::note_local(Checksum checksum, const dis::EntityId& owner, Time now) {
  if (Entry* entry = entry_for(checksum)) {
    if (now - entry->heard_locally > local_lifetime) entry->owner = owner;
    entry->heard_locally = now;
  }
}

bool Directory::note_remote(Checksum checksum, GatewayId origin, Time now) {
  Entry* entry = entry_for(checksum);
  if (entry == nullptr) return false;
  const bool is_first = entry->origins.empty();
  entry->origins[origin] = now;
  return is_first;
}

void Directory::note_asker(Checksum checksum, const LinkAddress& peer, std::uint8_t relays,
                           Time now) {
  if (is_elsewhere(checksum, now))
    entries_.at(checksum).askers[peer] = {now + asker_lifetime, relays};
}

void Directory::expire(Time now) {
  // A flood of made-up checksums must not keep real ones out for an hour.
  const Duration lifetime = entries_.size() >= max_entries ? local_lifetime : remote_lifetime;
  std::erase_if(entries_, [&](auto& listed) {
    const Entry& entry = listed.second;
    return now - entry.heard_locally > local_lifetime &&
           std::ranges::all_of(entry.origins,
                               [&](const auto& origin) { return now - origin.second > lifetime; });
  });
}

void Directory::forget_other_sites() noexcept {
  for (auto& [checksum, entry] : entries_) entry.origins.clear();
}

std::optional<dis::EntityId> Directory::local_owner(Checksum checksum, Time now) const {
  const auto found = entries_.find(checksum);
  if (found == entries_.end() || now - found->second.heard_locally > local_lifetime) {
    return std::nullopt;
  }
  return found->second.owner;
}

bool Directory::is_elsewhere(Checksum checksum, Time now) const {
  const auto found = entries_.find(checksum);
  return found != entries_.end() && !found->second.origins.empty() && !local_owner(checksum, now);
}

std::uint8_t Directory::relays(Checksum checksum, Time now) const {
  if (!entries_.contains(checksum)) return 0;
  int most = 0;
  for (const auto& [peer, asker] : entries_.at(checksum).askers) {
    if (now < asker.first) most = std::max(most, asker.second + 1);
  }
  return static_cast<std::uint8_t>(std::min<int>(most, Want::max_relays));
}

std::optional<LinkAddress> Directory::next_hop(Checksum checksum,
                                               const std::set<LinkAddress>& shunned,
                                               const std::optional<LinkAddress>& preferred,
                                               Time now) const {
  if (!is_elsewhere(checksum, now)) return std::nullopt;
  const auto& [owner, heard_locally, origins, askers] = entries_.at(checksum);
  Time latest = long_ago;
  for (const auto& [origin, heard] : origins) latest = std::max(latest, heard);
  std::optional<std::tuple<bool, bool, int, LinkAddress>> best;
  for (const auto& [origin, heard] : origins) {
    for (const Flood::Route& route : flood_.routes_to(origin, now)) {
      const std::tuple candidate{route.peer != preferred, latest - heard > stale_origin, route.hops,
                                 route.peer};
      const bool is_asking = askers.contains(route.peer) && now < askers.at(route.peer).first;
      if (!is_asking && !shunned.contains(route.peer) && (!best || candidate < *best))
        best = candidate;
    }
  }
  return best ? std::optional{std::get<LinkAddress>(*best)} : std::nullopt;
}

}  // namespace repnet::gateway
