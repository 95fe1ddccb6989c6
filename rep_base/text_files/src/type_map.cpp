#include "repnet/type_map.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>

#include "repnet/csv.hpp"
#include "repnet/text.hpp"
#include "repnet/try.hpp"
#include "repnet/words.hpp"

namespace repnet {
namespace {

using Columns = std::vector<std::size_t>;

/// The headings of a type's seven fields, and the short forms that each goes by.
constexpr std::array<std::string_view, 7> field_headings{
    "kind",         "domain dom",         "country countrycode nation",
    "category cat", "subcategory subcat", "specific spec",
    "extra"};

struct Layout {
  std::size_t model = 0;
  Columns type;  ///< One column, or a column for each field.
};

/// A whole number in any of a spreadsheet's formats: "222", "222,00" or "2.22E+02".
std::optional<std::uint32_t> number_in(std::string_view cell) {
  std::string text{cell};
  std::ranges::replace(text, ',', '.');
  double value = 0;
  const auto [end, status] = std::from_chars(text.data(), text.data() + text.size(), value);
  const bool is_whole = status == std::errc{} && end == text.data() + text.size() && value >= 0 &&
                        value < 1e9 && value == std::floor(value);
  return is_whole ? std::optional{static_cast<std::uint32_t>(value)} : std::nullopt;
}

bool is_total(std::string_view cell) {
  return among(fmt::to_string(fmt::join(words_of(cell), "")),
               "total totals subtotal grandtotal sum");
}

/// The type's cells as one text. People leave the last three fields empty for 0.
std::string type_text(const CsvRow& row, const Columns& columns) {
  if (columns.size() == 1) return std::string{row.cell(columns[0])};
  if (std::ranges::all_of(columns, [&](std::size_t i) { return row.cell(i).empty(); })) return {};
  std::vector<std::string> fields;
  for (const std::size_t column : columns) {
    const std::string_view cell = row.cell(column);
    if (cell.empty()) {
      fields.emplace_back(fields.size() < 4 ? "?" : "0");
    } else if (const auto number = number_in(cell)) {
      fields.push_back(std::to_string(*number));
    } else {
      fields.emplace_back(cell);
    }
  }
  return fmt::to_string(fmt::join(fields, "."));
}

/// The seven columns, if `row` heads them by name, in whatever order.
std::optional<Columns> named_fields(const CsvRow& row) {
  Columns columns;
  for (const std::string_view headings : field_headings) {
    const auto found = std::ranges::find_if(row.cells, [&](const std::string& cell) {
      Words words = words_of(cell);
      std::erase_if(words, [](const auto& word) { return among(word, "dis entity type id"); });
      return !words.empty() && among(fmt::to_string(fmt::join(words, "")), headings);
    });
    if (found == row.cells.end() && columns.size() < 4) return std::nullopt;
    columns.push_back(found == row.cells.end() ? ~std::size_t{0} : found - row.cells.begin());
  }
  return columns;
}

/// Each way of reading a type from `row`.
std::vector<Columns> type_places(const CsvRow& row, const std::optional<Columns>& named) {
  std::vector<Columns> places;
  for (std::size_t i = 0; i < row.cells.size(); ++i) {
    if (EntityType::parse(row.cells[i])) places.push_back({i});
  }
  if (!places.empty()) return places;
  if (named && EntityType::parse(type_text(row, *named))) return {*named};
  for (std::size_t i = 0; i + 7 <= row.cells.size(); ++i) {
    const Columns run{i, i + 1, i + 2, i + 3, i + 4, i + 5, i + 6};
    if (std::ranges::all_of(run,
                            [&](std::size_t j) { return number_in(row.cells[j]).has_value(); })) {
      places.push_back(run);
    }
  }
  return places;
}

/// A file's name is the best sign of the model's column, then its heading, then any text at all.
std::optional<std::size_t> model_column(const CsvRow& row, const CsvRow& header,
                                        const Columns& type, NamesAFile names_a_file) {
  std::optional<std::size_t> best;
  int best_score = 0;
  for (std::size_t i = 0; i < row.cells.size(); ++i) {
    if (row.cells[i].empty() || std::ranges::count(type, i) > 0) continue;
    const Words heading = words_of(header.cell(i));
    const int score = (names_a_file(row.cells[i]) ? 16 : 0) +
                      (any_among(heading, "file filename path source folder") ? 8 : 0) +
                      (any_among(heading, "model") ? 4 : 0) + (any_among(heading, "name") ? 2 : 0) +
                      (number_in(row.cells[i]) ? 0 : 1);
    if (score > best_score) best = i;
    best_score = std::max(best_score, score);
  }
  return best;
}

class Table {
 public:
  Table(std::string_view text, char separator, std::string file_name, NamesAFile names_a_file)
      : rows_{parse_csv(text, separator)},
        file_name_{std::move(file_name)},
        names_a_file_{names_a_file} {
    std::erase_if(rows_, [](const CsvRow& row) {
      return !row.unclosed_quote && (std::ranges::all_of(row.cells, &std::string::empty) ||
                                     row.cell(0).starts_with("# ") || is_total(row.cell(0)));
    });
    for (; first_data_ < rows_.size(); ++first_data_) {
      const CsvRow& row = rows_[first_data_];
      places_ = type_places(row, named_);
      if (!places_.empty() && model_column(row, header_, places_[0], names_a_file)) break;
      if (std::ranges::any_of(row.cells, names_a_file)) continue;
      if (auto named = named_fields(row)) named_ = std::move(named);
      if (filled(row) >= filled(header_)) header_ = row;
    }
  }

  /// How many rows hold a type and something else, which shows whether the separator is right.
  [[nodiscard]] std::ptrdiff_t score() const {
    return std::ranges::count_if(rows_, [&](const CsvRow& row) {
      return filled(row) > 1 && !type_places(row, named_).empty();
    });
  }

  Result<std::vector<MapRow>> read() const {
    if (!rows_.empty() && rows_.back().unclosed_quote) {
      return fault(rows_.back(), "a quotation mark is never closed", "close it or remove it");
    }
    REPNET_TRY(const Layout layout, find_layout());
    std::vector<MapRow> map;
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      const CsvRow& row = rows_[i];
      const std::string_view model = row.cell(layout.model);
      const std::string text = type_text(row, layout.type);
      const auto type = EntityType::parse(text);
      if (text.empty() || (!type && is_furniture(i, layout))) continue;
      if (!type) {
        return fault(row, fmt::format("'{}' is not an entity type", text), type.error().remedy);
      }
      if (model.empty()) return fault(row, "an entity type has no model", "name its model");
      map.push_back({.line = row.line, .model = std::string{model}, .type = *type});
    }
    return map;
  }

 private:
  static std::size_t filled(const CsvRow& row) {
    return row.cells.size() - std::ranges::count_if(row.cells, &std::string::empty);
  }

  Result<Layout> find_layout() const {
    if (first_data_ == rows_.size()) {
      return Error{.code = Errc::malformed,
                   .file = file_name_,
                   .cause = "no row holds both a model and an entity type",
                   .remedy = "save it as CSV, with rows such as: t72.flt,1.1.222.1.2.1.0"};
    }
    const CsvRow& row = rows_[first_data_];
    if (places_.size() > 1) {
      return fault(row, "more than one set of columns could be the entity type",
                   "keep one type in a row, or head its columns kind, domain, country, category, "
                   "subcategory, specific and extra");
    }
    return Layout{.model = *model_column(row, header_, places_[0], names_a_file_),
                  .type = places_[0]};
  }

  /// Whether a row with no valid type is a title or a heading, and not a mistake.
  [[nodiscard]] bool is_furniture(std::size_t i, const Layout& layout) const {
    constexpr std::ptrdiff_t numbers_in_a_date = 3;
    const CsvRow& row = rows_[i];
    if (names_a_file_(row.cell(layout.model))) return false;
    std::ptrdiff_t numbers = 0;
    for (const std::size_t column : layout.type) {
      const std::string_view cell = row.cell(column);
      if (cell.find_first_of("0123456789") > 1) continue;  // Prose, whatever numbers it has.
      numbers += std::ranges::count_if(
          words_of(cell), [](const std::string& word) { return number_in(word).has_value(); });
    }
    return numbers <= numbers_in_a_date &&
           (i < first_data_ || row.cells == header_.cells || filled(row) == 1);
  }

  [[nodiscard]] Error fault(const CsvRow& row, std::string cause, std::string remedy) const {
    return {.code = Errc::malformed,
            .file = fmt::format("{}:{}", file_name_, row.line),
            .cause = std::move(cause),
            .remedy = std::move(remedy)};
  }

  std::vector<CsvRow> rows_;
  std::string file_name_;
  NamesAFile names_a_file_;
  CsvRow header_;
  std::optional<Columns> named_;
  std::size_t first_data_ = 0;
  std::vector<Columns> places_;  ///< In the first row of data.
};

}  // namespace

Result<std::vector<MapRow>> parse_type_map(std::string_view text, const std::string& file_name,
                                           NamesAFile names_a_file) {
  if (text.starts_with("PK\x03\x04")) {
    return Error{.code = Errc::unsupported,
                 .file = file_name,
                 .cause = "it is a workbook",
                 .remedy = "save the sheet as CSV"};
  }
  Table best{text, ',', file_name, names_a_file};
  for (const char separator : {';', '\t', '|'}) {
    if (Table table{text, separator, file_name, names_a_file}; table.score() > best.score()) {
      best = std::move(table);
    }
  }
  return best.read();
}

}  // namespace repnet
