#include "repnet/csv.hpp"

#include <utility>

#include "repnet/text.hpp"

namespace repnet {
namespace {

std::string cleaned(std::string cell) {
  constexpr std::string_view no_break_space = "\u00A0";
  for (std::size_t at = 0; (at = cell.find(no_break_space, at)) != std::string::npos;) {
    cell.erase(at, no_break_space.size() - 1)[at] = ' ';
  }
  std::string_view text = trim(cell);
  if (text.size() > 2 && text.starts_with("=\"") && text.ends_with('"')) {
    text = text.substr(2, text.size() - 3);
  }
  if (text.starts_with('\'')) {
    text.remove_prefix(1);
    if (text.ends_with('\'')) text.remove_suffix(1);
  }
  return std::string{trim(text)};
}

}  // namespace

std::vector<CsvRow> parse_csv(std::string_view text, char separator) {
  std::vector<CsvRow> rows{{.line = 1}};
  std::size_t line = 1;
  std::string cell;
  bool blank = true;  // A quote opens only at the start of a cell.
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char letter = text[i];
    if (letter == '\n') ++line;
    if (quoted && text.substr(i).starts_with("\"\"")) {
      cell += text[++i];
    } else if (letter == '"' && (quoted || blank)) {
      quoted = !quoted;
      blank = false;
    } else if (quoted || (letter != separator && letter != '\n')) {
      cell += letter;
      blank = blank && (letter == ' ' || letter == '\t');
    } else {
      rows.back().cells.push_back(cleaned(std::exchange(cell, {})));
      blank = true;
      if (letter == '\n') rows.push_back({.line = line});
    }
  }
  rows.back().cells.push_back(cleaned(cell));
  rows.back().unclosed_quote = quoted;
  return rows;
}

std::string csv_cell(std::string_view text) {
  const bool is_formula = trim(text).find_first_of("=+-@") == 0;
  std::string cell = is_formula ? "'" : "";
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  return text.find_first_of(",;\t\"\r\n") == std::string_view::npos ? cell : '"' + cell + '"';
}

}  // namespace repnet
