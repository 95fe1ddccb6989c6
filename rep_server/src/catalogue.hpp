#pragma once

#include <map>
#include <mutex>
#include <set>

#include "repnet/detail/mappings.hpp"
#include "repnet/inventory.hpp"
#include "repnet/lan/type_match.hpp"

namespace repnet::server {

/// The table of what a server holds and trusts. It touches no disk, and is safe from any thread.
class Catalogue {
 public:
  /// What came of decoding a representation.
  enum class Verdict : std::uint8_t {
    unchecked,
    decodes,
    decodes_in_part,  ///< As far as it could be read. It is checked again when it is whole.
    broken,           ///< It stands for no entity type.
  };

  /// A representation that is new, or has become whole. It keeps any higher retention that it had.
  void add(const CatalogueEntry& entry);
  /// A blob of it has been lost.
  void mark_damaged(Checksum checksum);

  /// Starts a scan of the store, and returns what was added or damaged since the last one began.
  std::set<Checksum> begin_scan();
  /// Replaces the table with what the scan found, and what has been added meanwhile. A checksum may
  /// be listed again with a higher retention. Later ones win an entity type, and a mapping beats
  /// them all.
  void end_scan(std::span<const CatalogueEntry> found, const store_layout::Mappings& mappings = {});

  /// Changes whenever something is added.
  [[nodiscard]] std::uint64_t revision() const;
  [[nodiscard]] bool holds(Checksum checksum) const;  ///< Whole.
  [[nodiscard]] std::size_t size() const;             ///< Of those held whole.
  [[nodiscard]] std::optional<CatalogueEntry> find(Checksum checksum) const;
  [[nodiscard]] std::optional<Checksum> find_manifest(const Digest& manifest) const;
  /// Those that match `query`, by name.
  [[nodiscard]] std::vector<CatalogueEntry> search(std::string_view query = {}) const;

  void set_verdict(Checksum checksum, Verdict verdict);
  [[nodiscard]] Verdict verdict(Checksum checksum) const;

  /// It may be unchecked.
  [[nodiscard]] std::optional<lan::TypeMatch> match(const EntityType& type) const;
  /// Whether an admin pinned, pushed or mapped it.
  [[nodiscard]] bool is_chosen(Checksum checksum) const;

 private:
  struct Table {
    std::map<Checksum, CatalogueEntry> entries;
    std::map<Digest, Checksum> by_manifest;
    std::map<Checksum, std::vector<EntityType>> mapped_types;
    lan::TypeIndex by_type;

    void add(const CatalogueEntry& entry);
  };

  mutable std::mutex mutex_;
  Table table_;
  std::map<Checksum, Verdict> verdicts_;
  std::uint64_t revision_ = 0;
  // Since the last scan began.
  std::map<Checksum, CatalogueEntry> added_;
  std::set<Checksum> changed_;
};

}  // namespace repnet::server
