#include "repnet/inventory.hpp"

#include <algorithm>
#include <array>

#include "repnet/rep_file.hpp"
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

bool CatalogueEntry::matches(std::string_view query, std::string_view also) const {
  if (query.empty()) return true;
  std::string text = name + " " + version + " " + vendor + " " + licence + " " +
                     to_string(checksum) + " " + std::string{to_string(retention)};
  for (const auto* types : {&entity_types, &mapped_types}) {
    for (const EntityType& type : *types) text += " " + to_string(type);
  }
  text = folded(text.append(" ").append(also));
  return std::ranges::all_of(split(query, " \t"), [&](std::string_view word) {
    return text.find(folded(word)) != std::string::npos;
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
  REPNET_TRY(const store_layout::Mappings mappings, store_layout::read_mappings(store.folder()));
  std::map<Checksum, CatalogueEntry> named;
  for (const Checksum checksum : listed) named[checksum].retention = Retention::cached;
  for (const auto& push : pushes) named[push.checksum].retention = Retention::pushed;
  for (const Checksum checksum : pins) named[checksum].retention = Retention::pinned;
  for (const auto& [type, checksum] : mappings) named[checksum].mapped_types.push_back(type);
  REPNET_TRY(const std::vector<CatalogueEntry> readable, list_catalogue(store));
  for (const CatalogueEntry& entry : readable) named.erase(entry.checksum);
  std::vector<CatalogueEntry> unreadable;
  unreadable.reserve(named.size());
  for (auto& [checksum, entry] : named) {
    entry.checksum = checksum;
    entry.is_whole = false;
    unreadable.push_back(std::move(entry));
  }
  return unreadable;
}

Result<StreamedRepresentation> stream_trusted(const std::filesystem::path& file, const Trust& trust,
                                              const Limits& limits) {
  REPNET_TRY(StreamedRepresentation model, stream_rep(file, limits));
  if (const Result<> trusted = trust.check(model.root); !trusted)
    return Error{Errc::refused, file, trusted.error().cause, trusted.error().remedy};
  return model;
}

Result<> store_pinned(const Store& store, const StreamedRepresentation& model, std::string action) {
  REPNET_TRY(const FolderLock lock, store_layout::prevent_removal(store.folder()));
  REPNET_CHECK(store.put_streamed(model));
  REPNET_CHECK(store.pin(model.checksum()));
  return AuditLog{store.folder()}.note_local(std::move(action), model.checksum(),
                                             model.description().name);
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
