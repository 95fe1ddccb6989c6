#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>

#include "repnet/digest.hpp"
#include "repnet/entity_type.hpp"

namespace repnet::mirror {

struct TableRow {
  EntityType type;
  std::string file;  ///< Within the folder.
  std::string name;  ///< As the model gives it, so it may hold anything.
  Checksum checksum;
  bool is_stand_in = false;
};

/// A file that lists the rows in some syntax.
struct Table {
  std::string file;  ///< Within the folder.
  std::function<std::string(std::span<const TableRow>)> render;

  /// models.csv, whose cells no spreadsheet takes for formulas.
  [[nodiscard]] static Table csv();

  /// The table NAME, from the Mustache template NAME.mustache. A tag that would silently give
  /// nothing is an error. No value holds anything but ASCII letters, digits, "_" and ".".
  static Result<Table> from_template(const std::filesystem::path& path);
};

/// `name` in ASCII letters and digits, with one underscore for each run of anything else between
/// them. It has 1 to `max_length` characters.
[[nodiscard]] std::string plain_name(std::string_view name, std::size_t max_length);

}  // namespace repnet::mirror
