#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "repnet/convert/pack.hpp"
#include "repnet/type_map.hpp"

namespace repnet::convert {

/// Whether a cell of a map names a model, an archive or a vehicle.toml.
[[nodiscard]] bool names_a_source(std::string_view cell);

/// One vehicle to pack.
struct BatchJob {
  std::filesystem::path source;   ///< Relative to the batch's root.
  std::filesystem::path output;   ///< Relative to the output folder.
  std::vector<EntityType> types;  ///< Empty leaves them to a vehicle.toml.

  /// What a file is if it is packed only on request.
  enum class Extra : std::uint8_t { no, variant, spare };
  Extra extra = Extra::no;
  std::filesystem::path owner;    ///< The source of the vehicle that an extra belongs to.
  std::vector<Warning> warnings;  ///< About its own extras.
};

/// The files of a batch.
struct Tree {
  std::filesystem::path root;    ///< Absolute.
  std::string name;              ///< Of the folder or archive.
  std::filesystem::path models;  ///< Where vehicles are looked for: the root, or part of a CDB.
  std::filesystem::path search;  ///< What they may read, besides their own folders.

  [[nodiscard]] static Tree at(const std::filesystem::path& root, std::string name);

  /// Relative to the root if `file` lies under it, and otherwise as it is.
  [[nodiscard]] std::filesystem::path relative(const std::filesystem::path& file) const;
};

/// The regular files under `folder`, sorted, without hidden ones or those behind a link to a
/// folder.
[[nodiscard]] std::vector<std::filesystem::path> files_under(const std::filesystem::path& folder);

/// A job for each vehicle and each extra, each with an output of its own and with any type that a
/// CDB gives it.
Result<std::vector<BatchJob>> plan_jobs(const Tree& tree, const PackOptions& options);

/// Gives the jobs the types of the rows that name them. Warns of rows that name none, or several.
[[nodiscard]] std::vector<Warning> apply_map(std::span<const MapRow> map,
                                             const std::string& map_name, const Tree& tree,
                                             std::span<BatchJob> jobs);

/// Removes the extras that have no entity type, and warns of them in their owners' jobs.
void drop_extras(std::vector<BatchJob>& jobs);

}  // namespace repnet::convert
