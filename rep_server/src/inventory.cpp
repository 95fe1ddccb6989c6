#include "repnet/inventory.hpp"

#include <algorithm>
#include <array>

#include "repnet/text.hpp"
#include "repnet/text_file.hpp"
#include "repnet/try.hpp"
#include "server_store.hpp"
#include "uploads.hpp"

namespace repnet {

std::string_view to_string(Retention retention) noexcept {
  constexpr std::array<std::string_view, 3> names{"cached", "pushed", "pinned"};
  return names[at(retention)];
}

bool CatalogueEntry::matches(std::string_view query) const {
  if (query.empty()) return true;
  std::string text = name + " " + version + " " + vendor + " " + licence + " " +
                     to_string(checksum) + " " + std::string{to_string(retention)};
  for (const EntityType& type : entity_types) text += " " + to_string(type);
  text = to_lower(text);
  return std::ranges::all_of(split(query, " \t"), [&](std::string_view word) {
    return text.find(to_lower(word)) != std::string::npos;
  });
}

Result<std::vector<CatalogueEntry>> list_catalogue(const Store& store, const Log& log) {
  REPNET_TRY(const auto loaded, server::ServerStore::load(store, log));
  return loaded->catalogue().search();
}

Result<std::vector<CatalogueEntry>> list_unreadable(const Store& store) {
  REPNET_TRY(const std::vector<Checksum> listed, store.list());
  REPNET_TRY(const auto pushes, store_layout::PushLog{store.folder()}.pushes());
  REPNET_TRY(const std::vector<Checksum> pins, store.pins());
  std::map<Checksum, Retention> named;
  for (const Checksum checksum : listed) named[checksum] = Retention::cached;
  for (const auto& push : pushes) named[push.checksum] = Retention::pushed;
  for (const Checksum checksum : pins) named[checksum] = Retention::pinned;
  REPNET_TRY(const std::vector<CatalogueEntry> readable, list_catalogue(store));
  for (const CatalogueEntry& entry : readable) named.erase(entry.checksum);
  std::vector<CatalogueEntry> unreadable;
  unreadable.reserve(named.size());
  for (const auto& [checksum, retention] : named) {
    unreadable.push_back({.checksum = checksum, .is_whole = false, .retention = retention});
  }
  return unreadable;
}

Result<Store::Trimmed> collect_garbage(const Store& store,
                                       std::optional<std::uint64_t> quota_bytes) {
  server::Uploads{store.folder(), 0}.expire(server::Uploads::shortest_life);
  REPNET_TRY(Store::Trimmed swept, store.remove({}));
  REPNET_CHECK(store_layout::PushLog{store.folder()}.drop_leftovers());
  if (!quota_bytes) return swept;
  REPNET_TRY(Store::Trimmed trimmed, store.trim(*quota_bytes, {}, Store::Evictable::pushed_too));
  trimmed.freed_bytes += swept.freed_bytes;
  return trimmed;
}

}  // namespace repnet
