#pragma once

// What an admin can do to a store, whether or not a server is running on it.

#include <optional>
#include <string>
#include <vector>

#include "repnet/log.hpp"
#include "repnet/signing.hpp"
#include "repnet/store.hpp"

namespace repnet {

/// How a representation came to be held. For an entity type, a higher retention wins.
enum class Retention : std::uint8_t { cached, pushed, pinned };

[[nodiscard]] std::string_view to_string(Retention retention) noexcept;

/// A line of a server's catalogue.
struct CatalogueEntry {
  Checksum checksum;
  Digest manifest;
  std::string name;
  std::string version;
  std::string vendor;
  std::string licence;
  std::vector<EntityType> entity_types;
  std::vector<PublicKey> signers;  ///< Whose signatures are valid.
  std::uint64_t bytes = 0;         ///< The description and all blobs.
  bool is_whole = true;
  Retention retention = Retention::cached;
  std::vector<EntityType> mapped_types;  ///< Those that an admin has made it the answer for.

  /// Whether each word of `query` is, in any case, within its text, its checksum, a type or `also`.
  [[nodiscard]] bool matches(std::string_view query, std::string_view also = {}) const;
};

/// By name. A representation that cannot be read is logged and left out.
Result<std::vector<CatalogueEntry>> list_catalogue(const Store& store,
                                                   const Log& log = discard_log);

/// What is stored, pinned, mapped or pushed, and yet is not in the catalogue, because its manifest
/// or its description is lost or cannot be read. Each has only a checksum, a retention and its
/// mapped types.
Result<std::vector<CatalogueEntry>> list_unreadable(const Store& store);

/// Opens a .rep file, and fails unless it is trusted.
Result<StreamedRepresentation> stream_trusted(const std::filesystem::path& file, const Trust& trust,
                                              const Limits& limits);
/// Stores and pins a model, and gives the audit log this `action`.
Result<> store_pinned(const Store& store, const StreamedRepresentation& model, std::string action);

/// Removes blobs that nothing lists and uploads that were abandoned. With a quota, it also evicts
/// as a server would.
Result<Store::Trimmed> collect_garbage(const Store& store,
                                       std::optional<std::uint64_t> quota_bytes);

}  // namespace repnet
