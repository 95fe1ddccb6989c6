#pragma once

#include <span>
#include <string>
#include <vector>

#include "repnet/bytes.hpp"
#include "repnet/error.hpp"

namespace repnet::convert {

/// One property of a PLY element, with its values for every row.
struct PlyColumn {
  std::string name;
  double full_scale = 1;  ///< What stands for 1 in a colour: 255 for bytes.
  std::vector<double> values;
  std::vector<std::size_t> ends;  ///< For a list, where each row's values end.

  /// @pre The row exists.
  [[nodiscard]] std::span<const double> row(std::size_t index) const;
};

struct PlyElement {
  std::string name;
  std::size_t rows = 0;
  std::vector<PlyColumn> columns;

  /// The first that has one of these names, which are parted by spaces. Null if there is none.
  [[nodiscard]] const PlyColumn* column(std::string_view names) const;
};

struct PlyFile {
  std::vector<std::string> textures;  ///< From "comment TextureFile".
  std::vector<PlyElement> elements;

  /// One with no rows if there is none.
  [[nodiscard]] const PlyElement& element(std::string_view name) const;
};

/// Reads a text or a binary PLY file of either byte order. Fails if it has too few values.
Result<PlyFile> parse_ply(ByteView file);

}  // namespace repnet::convert
