#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace repnet {

struct CsvRow {
  std::size_t line = 0;  ///< Where it starts, from 1.
  std::vector<std::string> cells;
  bool unclosed_quote = false;  ///< Its last cell has swallowed the rest of the text.

  /// Empty beyond the row's end.
  [[nodiscard]] std::string_view cell(std::size_t column) const {
    return column < cells.size() ? cells[column] : std::string_view{};
  }
};

/// The rows of RFC 4180 text whose lines end in "\n". Cells lose their padding, and the marks with
/// which spreadsheets keep a value as text: ="1.2" and '1.2.
[[nodiscard]] std::vector<CsvRow> parse_csv(std::string_view text, char separator);

/// `text` as a cell that parse_csv() reads back, and that no spreadsheet takes for a formula.
[[nodiscard]] std::string csv_cell(std::string_view text);

}  // namespace repnet
