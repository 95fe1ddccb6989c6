#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "repnet/entity_type.hpp"

namespace repnet {

struct MapRow {
  std::size_t line = 0;
  std::string model;  ///< A path, a file's name or a folder's, as it was typed.
  EntityType type;
  bool operator==(const MapRow&) const = default;
};

/// Whether a cell looks like the name of a model's file.
using NamesAFile = bool (*)(std::string_view cell);

/// Reads a table of models and their entity types, as any spreadsheet saves it. The separator and
/// the columns are found from the content. An error's file is `file_name` with the line.
Result<std::vector<MapRow>> parse_type_map(std::string_view text, const std::string& file_name,
                                           NamesAFile names_a_file);

}  // namespace repnet
