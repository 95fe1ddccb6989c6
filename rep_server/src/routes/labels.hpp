#pragma once

#include "server_context.hpp"

namespace repnet::server::routes {

/// Its own, and then any others that have been mapped to it.
[[nodiscard]] std::vector<EntityType> all_types_of(const CatalogueEntry& entry);

/// What people call a model's signers, tags and entity types. These change while a server runs, so
/// each request has its own.
class Labels {
 public:
  explicit Labels(const ServerContext& context);

  [[nodiscard]] const Trust& trust() const noexcept { return trust_; }
  [[nodiscard]] const std::string& name_of(const EntityType& type);
  /// Those that people chose, as "REPOSITORY:TAG".
  [[nodiscard]] const std::vector<std::string>& tags_of(Checksum checksum);
  /// The name of each that has one, and otherwise its key's fingerprint.
  [[nodiscard]] std::string signers_of(const CatalogueEntry& entry) const;

  /// All that a search may find these by, made searchable().
  [[nodiscard]] std::string text_of(const EntityType& type);
  [[nodiscard]] std::string text_of(const CatalogueEntry& entry);
  [[nodiscard]] std::string text_without_types(const CatalogueEntry& entry);

 private:
  const ServerContext& context_;
  Trust trust_;
  std::shared_ptr<const TypeNames> type_names_;
  std::map<EntityType, std::string> names_;
  std::optional<std::map<Checksum, std::vector<std::string>>> tags_;  ///< Read at the first need.
};

}  // namespace repnet::server::routes
