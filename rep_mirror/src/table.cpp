#include "repnet/mirror/table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <kainjow/mustache.hpp>
#include <map>
#include <memory>

#include "repnet/csv.hpp"
#include "repnet/files.hpp"
#include "repnet/text.hpp"
#include "repnet/text_file.hpp"
#include "repnet/try.hpp"

namespace repnet::mirror {
namespace {

namespace mustache = kainjow::mustache;

using TemplateValues = std::map<std::string, mustache::data>;

TemplateValues values_of(const TableRow& row, std::size_t index, std::size_t count) {
  constexpr std::size_t longest_name = 64;
  const auto number = [](std::size_t value) { return std::to_string(value); };
  return {{"entity_type", to_string(row.type)},
          {"kind", number(row.type.kind)},
          {"domain", number(row.type.domain)},
          {"country", number(row.type.country)},
          {"category", number(row.type.category)},
          {"subcategory", number(row.type.subcategory)},
          {"specific", number(row.type.specific)},
          {"extra", number(row.type.extra)},
          {"file", row.file},
          {"stem", row.file.substr(0, row.file.rfind('.'))},
          {"name", plain_name(row.name, longest_name)},
          {"checksum", to_string(row.checksum)},
          {"index", number(index)},
          {"number", number(index + 1)},
          {"stand_in", row.is_stand_in},
          {"first", index == 0},
          {"last", index + 1 == count}};
}

mustache::data data_of(std::span<const TableRow> rows) {
  mustache::data models{mustache::data::type::list};
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const TemplateValues values = values_of(rows[i], i, rows.size());
    models.push_back(mustache::object{values.begin(), values.end()});
  }
  return mustache::object{{"models", models}, {"count", std::to_string(rows.size())}};
}

/// Where the separator of lists is a semicolon, a spreadsheet starts a cell at one even within our
/// quotes, and what follows could be a formula.
std::string name_cell(std::string_view name) {
  std::string text = printable(name);
  std::ranges::replace(text, ';', ',');
  return csv_cell(text);
}

/// Mustache gives nothing for a name that it does not know, so a slip would pass in silence.
class TemplateChecker {
 public:
  TemplateChecker(const std::filesystem::path& path, const std::string& text)
      : path_{path}, text_{text} {}

  Result<> check() {
    mustache::context<std::string> no_data;
    mustache::context_internal<std::string> context{no_data};
    Component root;
    std::string fault;
    const mustache::parser<std::string> parser{text_, context, root, fault};
    if (!fault.empty()) {
      // Its messages end in a position, and people count lines.
      const std::size_t at = fault.rfind(" at ");
      return error(std::stoul(fault.substr(at + 4)), "it is not Mustache: " + fault.substr(0, at),
                   "close each {{ with }}, and each {{#name}} with {{/name}}");
    }
    REPNET_CHECK(check(root, {{"count", ""}, {"models", true}}));
    if (lists_models_) return {};
    return error(0, "it lists no models", "put a row's text between {{#models}} and {{/models}}");
  }

 private:
  using Component = mustache::component<std::string>;

  Result<> check(const Component& parent, const TemplateValues& known) {
    using enum mustache::tag_type;
    for (const Component& child : parent.children) {
      const mustache::tag_type type = child.tag.type;
      if (type == text || type == comment || type == set_delimiter) continue;
      REPNET_CHECK(check_name(child, known));
      if (type != section_begin || child.tag.name != "models") {
        REPNET_CHECK(check(child, known));
        continue;
      }
      lists_models_ = true;
      TemplateValues of_a_row = values_of({}, 0, 1);
      of_a_row.emplace("count", "");
      REPNET_CHECK(check(child, of_a_row));
    }
    return {};
  }

  Result<> check_name(const Component& tag, const TemplateValues& known) const {
    const std::string& name = tag.tag.name;
    const auto found = known.find(name);
    if (found == known.end() || tag.tag.type == mustache::tag_type::partial) {
      std::vector<std::string_view> names;
      names.reserve(known.size());
      for (const auto& [one, value] : known) names.push_back(one);
      return error(tag.position, fmt::format("'{}' means nothing here", name),
                   fmt::format("give one of {}{}", fmt::join(names, ", "),
                               known.contains("models") ? ", or put it within {{#models}}" : ""));
    }
    if (found->second.is_string() || tag.tag.is_section_begin()) return {};
    return error(tag.position, fmt::format("'{}' has no text of its own", name),
                 fmt::format("write {{{{#{0}}}}}...{{{{/{0}}}}}", name));
  }

  [[nodiscard]] Error error(std::size_t position, std::string cause, std::string remedy) const {
    const auto line = 1 + std::ranges::count(std::string_view{text_}.substr(0, position), '\n');
    return {Errc::malformed, fmt::format("{}:{}", to_text(path_), line), std::move(cause),
            std::move(remedy)};
  }

  const std::filesystem::path& path_;
  const std::string& text_;
  bool lists_models_ = false;
};

}  // namespace

std::string plain_name(std::string_view name, std::size_t max_length) {
  std::string plain;
  for (const char letter : name) {
    if (plain.size() == max_length) break;
    if (static_cast<unsigned char>(letter) < 0x80 && std::isalnum(letter) != 0) {
      plain += letter;
    } else if (!plain.empty() && plain.back() != '_') {
      plain += '_';
    }
  }
  if (plain.ends_with('_')) plain.pop_back();
  return plain.empty() ? std::string{"model"}.substr(0, max_length) : plain;
}

Table Table::csv() {
  return {"models.csv", [](std::span<const TableRow> rows) {
            std::string text = "entity_type,file,name,checksum,stand_in\n";
            for (const TableRow& row : rows) {
              text += fmt::format("{},{},{},{},{}\n", to_string(row.type), row.file,
                                  name_cell(row.name), to_string(row.checksum), row.is_stand_in);
            }
            return text;
          }};
}

Result<Table> Table::from_template(const std::filesystem::path& path) {
  constexpr std::uint64_t most_bytes = 64 << 10;  // Which also bounds how deep its sections nest.
  const std::string file = to_text(path.stem());
  if (to_lower(to_text(path.extension())) != ".mustache" || file.starts_with('.')) {
    return Error{Errc::invalid_argument, to_text(path), "its name does not say what table it makes",
                 "name it as that table with .mustache added, as in types.xml.mustache"};
  }
  const Result<Bytes> bytes = read_file(path, most_bytes);
  if (!bytes && bytes.error().code == Errc::limit_exceeded) {
    return Error{Errc::limit_exceeded, to_text(path), "a template may have at most 64 KiB",
                 "keep the fixed entries in another file, and join the two with --run"};
  }
  if (!bytes) return bytes.error();
  // The product may need the template's own encoding and line ends, and our values are ASCII. Only
  // UTF-16 cannot take them as they are.
  const std::string text =
      std::ranges::count(*bytes, 0) > 0 ? decode_text(*bytes) : std::string{as_text(*bytes)};
  REPNET_CHECK(TemplateChecker(path, text).check());
  return Table{file, [parsed = std::make_shared<mustache::mustache>(text)](
                         std::span<const TableRow> rows) { return parsed->render(data_of(rows)); }};
}

}  // namespace repnet::mirror
