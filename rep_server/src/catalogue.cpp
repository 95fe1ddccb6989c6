#include "catalogue.hpp"

#include <algorithm>
#include <utility>

namespace repnet::server {

void Catalogue::Table::add(const CatalogueEntry& entry) {
  CatalogueEntry& listed = entries[entry.checksum];
  const Retention retention = std::max(listed.retention, entry.retention);
  listed = entry;
  listed.retention = retention;
  by_manifest[entry.manifest] = entry.checksum;
  if (const auto mapped = mapped_types.find(entry.checksum); mapped != mapped_types.end()) {
    listed.mapped_types = mapped->second;
    by_type.add(entry.checksum, listed.mapped_types, at(Retention::pinned) + 1);
  }
  // An admin's choice stands for its types even when damaged, since the rest of it can be served.
  if (entry.is_whole || entry.retention != Retention::cached) {
    by_type.add(entry.checksum, entry.entity_types, at(entry.retention));
  }
}

void Catalogue::add(const CatalogueEntry& entry) {
  const std::lock_guard lock{mutex_};
  table_.add(entry);
  if (const auto known = verdicts_.find(entry.checksum); known != verdicts_.end()) {
    if (known->second == Verdict::broken) table_.by_type.remove(entry.checksum);
    if (known->second == Verdict::decodes_in_part) verdicts_.erase(known);
  }
  added_[entry.checksum] = entry;
  changed_.insert(entry.checksum);
  ++revision_;
}

void Catalogue::mark_damaged(Checksum checksum) {
  const std::lock_guard lock{mutex_};
  if (const auto found = table_.entries.find(checksum); found != table_.entries.end()) {
    found->second.is_whole = false;
  }
  added_.erase(checksum);
  changed_.insert(checksum);
}

std::set<Checksum> Catalogue::begin_scan() {
  const std::lock_guard lock{mutex_};
  added_.clear();
  return std::exchange(changed_, {});
}

void Catalogue::end_scan(std::span<const CatalogueEntry> found,
                         const store_layout::Mappings& mappings) {
  Table table;
  for (const auto& [type, checksum] : mappings) table.mapped_types[checksum].push_back(type);
  for (const CatalogueEntry& entry : found) table.add(entry);
  const std::lock_guard lock{mutex_};
  for (const auto& [checksum, entry] : added_) table.add(entry);
  std::erase_if(verdicts_, [&](const auto& row) { return !table.entries.contains(row.first); });
  for (const auto& [checksum, verdict] : verdicts_) {
    if (verdict == Verdict::broken) table.by_type.remove(checksum);
  }
  std::swap(table_, table);
  ++revision_;
}

std::uint64_t Catalogue::revision() const {
  const std::lock_guard lock{mutex_};
  return revision_;
}

bool Catalogue::holds(Checksum checksum) const {
  const std::lock_guard lock{mutex_};
  const auto found = table_.entries.find(checksum);
  return found != table_.entries.end() && found->second.is_whole;
}

std::size_t Catalogue::size() const {
  const std::lock_guard lock{mutex_};
  return std::ranges::count_if(table_.entries, [](const auto& row) { return row.second.is_whole; });
}

std::optional<CatalogueEntry> Catalogue::find(Checksum checksum) const {
  const std::lock_guard lock{mutex_};
  const auto found = table_.entries.find(checksum);
  return found == table_.entries.end() ? std::nullopt : std::optional{found->second};
}

std::optional<Checksum> Catalogue::find_manifest(const Digest& manifest) const {
  const std::lock_guard lock{mutex_};
  const auto found = table_.by_manifest.find(manifest);
  return found == table_.by_manifest.end() ? std::nullopt : std::optional{found->second};
}

std::vector<CatalogueEntry> Catalogue::search(std::string_view query) const {
  std::vector<CatalogueEntry> found;
  {
    const std::lock_guard lock{mutex_};
    found.reserve(table_.entries.size());
    for (const auto& [checksum, entry] : table_.entries) found.push_back(entry);
  }
  std::erase_if(found, [query](const CatalogueEntry& entry) { return !entry.matches(query); });
  std::ranges::stable_sort(found, {}, &CatalogueEntry::name);
  return found;
}

void Catalogue::set_verdict(Checksum checksum, Verdict verdict) {
  const std::lock_guard lock{mutex_};
  verdicts_[checksum] = verdict;
  if (verdict != Verdict::broken) return;
  table_.by_type.remove(checksum);
  ++revision_;
}

Catalogue::Verdict Catalogue::verdict(Checksum checksum) const {
  const std::lock_guard lock{mutex_};
  const auto found = verdicts_.find(checksum);
  return found == verdicts_.end() ? Verdict::unchecked : found->second;
}

std::optional<lan::TypeMatch> Catalogue::match(const EntityType& type) const {
  const std::lock_guard lock{mutex_};
  return table_.by_type.match(type);
}

bool Catalogue::is_chosen(Checksum checksum) const {
  const std::lock_guard lock{mutex_};
  const auto found = table_.entries.find(checksum);
  return found != table_.entries.end() &&
         (found->second.retention != Retention::cached || !found->second.mapped_types.empty());
}

}  // namespace repnet::server
