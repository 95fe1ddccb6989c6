#pragma once

#include <map>

#include "repnet/inventory.hpp"

namespace repnet::cli {

/// Finds the held model that a cell of a site's mapping table means: by its whole checksum, by its
/// name, or by the name of the file that it was packed from.
class ModelFinder {
 public:
  explicit ModelFinder(std::vector<CatalogueEntry> held);

  /// Fails unless there is exactly one.
  Result<CatalogueEntry> find(std::string_view cell) const;

  /// Whether a cell looks like a checksum, or the name of a file.
  [[nodiscard]] static bool names_a_model(std::string_view cell);

 private:
  std::vector<CatalogueEntry> held_;
  // Rows of `held_`.
  std::multimap<std::string, std::size_t> by_name_or_checksum_;
  std::multimap<std::string, std::size_t> by_letters_;
};

}  // namespace repnet::cli
