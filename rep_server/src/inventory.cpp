#include "repnet/inventory.hpp"

#include <algorithm>
#include <array>

#include "quota.hpp"
#include "repnet/files.hpp"
#include "repnet/manifest.hpp"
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

Result<Store::Trimmed> collect_garbage(const Store& store,
                                       std::optional<std::uint64_t> quota_bytes) {
  server::Uploads{store.folder(), 0}.expire(server::Uploads::shortest_life);
  REPNET_TRY(Store::Trimmed swept, store.remove({}));
  if (!quota_bytes) return swept;
  REPNET_TRY(const auto loaded, server::ServerStore::load(store, discard_log));
  REPNET_TRY(Store::Trimmed trimmed, server::evict(store, loaded->catalogue(), *quota_bytes, {}));
  REPNET_CHECK(loaded->refresh());
  trimmed.freed_bytes += swept.freed_bytes;
  return trimmed;
}

std::uint64_t server::bytes_of(const Store& store, std::span<const Checksum> checksums) {
  std::map<Digest, std::uint64_t> sizes;
  for (const Checksum checksum : checksums) {
    const Result<Bytes> text = read_file(store.manifest_path(checksum));
    const Result<Manifest> manifest = text ? Manifest::parse(as_text(*text)) : text.error();
    if (!manifest) continue;
    sizes[manifest->description.digest] = manifest->description.size;
    for (const BlobEntry& layer : manifest->layers) sizes[layer.digest] = layer.size;
  }
  std::uint64_t total = 0;
  for (const auto& [digest, size] : sizes) total += size;
  return total;
}

Result<Store::Trimmed> server::evict(const Store& store, const Catalogue& catalogue,
                                     std::uint64_t quota_bytes, std::span<const Checksum> live) {
  std::vector<Checksum> chosen;
  for (const CatalogueEntry& entry : catalogue.search()) {
    if (entry.retention != Retention::cached) chosen.push_back(entry.checksum);
  }
  std::vector<Checksum> spared = chosen;
  spared.insert(spared.end(), live.begin(), live.end());
  REPNET_TRY(Store::Trimmed first, store.trim(quota_bytes, spared));
  const std::uint64_t chosen_bytes = first.blob_bytes > quota_bytes ? bytes_of(store, chosen) : 0;
  if (chosen_bytes <= quota_bytes) return first;
  const std::uint64_t other_bytes = first.blob_bytes - std::min(chosen_bytes, first.blob_bytes);
  REPNET_TRY(Store::Trimmed second, store.trim(quota_bytes + other_bytes, live));
  second.evicted.insert(second.evicted.begin(), first.evicted.begin(), first.evicted.end());
  second.freed_bytes += first.freed_bytes;
  return second;
}

}  // namespace repnet
