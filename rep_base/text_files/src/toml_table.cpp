#include "repnet/toml_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "repnet/detail/read_number.hpp"
#include "repnet/path_text.hpp"
#include "repnet/text.hpp"
#include "repnet/text_file.hpp"
#include "repnet/try.hpp"

namespace repnet {
namespace {

std::optional<glm::dvec3> as_triple(const toml::node& node) {
  const toml::array* list = node.as_array();
  if (list == nullptr || list->size() != 3) return std::nullopt;
  glm::dvec3 value{};
  for (int i = 0; i < 3; ++i) value[i] = (*list)[i].value_or(std::nan(""));
  return glm::length(value) < 1e12 ? std::optional{value} : std::nullopt;
}

/// Whether the value, or an item of it, would be a number, true or false but for its quotes.
bool has_needless_quotes(const toml::node& node) {
  if (const toml::array* list = node.as_array()) {
    return std::any_of(list->begin(), list->end(), has_needless_quotes);
  }
  const std::string_view text = trim(node.value_or(std::string_view{}));
  if (text.empty()) return false;
  double number = 0;
  return text == "true" || text == "false" || read_only_number(text, number);
}

}  // namespace

Result<> TomlTable::read_file(const std::filesystem::path& file, const Reader& read) {
  REPNET_TRY(const std::string text, read_text_file(file));
  toml::table table;
  try {
    table = toml::parse(text);
  } catch (const toml::parse_error& error) {
    return Error{
        .code = Errc::malformed,
        .file = fmt::format("{}:{}", to_text(file), error.source().begin.line),
        .cause = fmt::format("this is not valid TOML ({})", error.description()),
        .remedy = "put text in straight quotes, and a path with backslashes in single ones"};
  }
  Faults faults{.file = to_text(file)};
  TomlTable root{table, faults};
  read(root);
  root.report_unknown_keys();
  if (faults.unknown_key) return *faults.unknown_key;
  if (faults.bad_value) return *faults.bad_value;
  return {};
}

std::string TomlTable::where(std::string_view key) const {
  const toml::node* node = table_->get(key);
  const auto line = (node != nullptr ? node : table_)->source().begin.line;
  return fmt::format("{}:{}", faults_->file, std::max(line, 1U));
}

void TomlTable::fail(std::string_view key, std::string cause, std::string remedy) {
  if (faults_->bad_value) return;
  faults_->bad_value = {Errc::invalid_argument, where(key), std::move(cause), std::move(remedy)};
}

void TomlTable::require(std::string_view key, std::string_view example) {
  if (table_->contains(key)) return;
  fail(key, fmt::format("the key '{}' is missing", key), fmt::format("add {}", example));
}

std::optional<std::string> TomlTable::text(std::string_view key) {
  const toml::node* node = find(key);
  return node == nullptr ? std::nullopt : as_text(key, *node);
}

std::vector<std::string> TomlTable::texts(std::string_view key) {
  const toml::node* node = find(key);
  if (node == nullptr) return {};
  if (!node->is_array()) return {as_text(key, *node).value_or("")};
  std::vector<std::string> items;
  for (const toml::node& item : *node->as_array()) items.push_back(as_text(key, item).value_or(""));
  return items;
}

std::optional<std::string> TomlTable::file_name(std::string_view key) {
  const toml::node* node = find(key);
  if (node == nullptr) return std::nullopt;
  if (!node->is_string()) fail(key, "a file's name must be text", "put it in quotes");
  // In double quotes, TOML takes the \t of "models\tank.flt" for a tab.
  constexpr std::string_view controls = "\b\t\n\f\r";
  std::string name;
  for (const char c : node->value_or(std::string_view{})) {
    const std::size_t control = controls.find(c);
    name += control == std::string_view::npos ? std::string{c} : std::string{'/', "btnfr"[control]};
  }
  return name;
}

std::optional<bool> TomlTable::flag(std::string_view key) {
  const toml::node* node = find(key);
  if (node == nullptr) return std::nullopt;
  return node->is_boolean() ? node->value<bool>() : wrong(key, "true or false");
}

std::optional<glm::dvec3> TomlTable::triple(std::string_view key) {
  const toml::node* node = find(key);
  if (node == nullptr) return std::nullopt;
  const std::optional<glm::dvec3> value = as_triple(*node);
  return value ? value : wrong(key, "three numbers, as in [0, 1.5, 0.25]");
}

std::optional<glm::dvec3> TomlTable::direction(std::string_view key) {
  const std::optional<glm::dvec3> value = triple(key);
  if (value && !(glm::length(*value) > 0)) return wrong(key, "a direction that is not zero");
  return value;
}

std::vector<glm::dvec3> TomlTable::triples(std::string_view key) {
  const toml::node* node = find(key);
  if (node == nullptr) return {};
  if (const std::optional<glm::dvec3> single = as_triple(*node)) return {*single};
  std::vector<glm::dvec3> values;
  if (const toml::array* list = node->as_array()) {
    for (const toml::node& item : *list) {
      if (const std::optional<glm::dvec3> value = as_triple(item)) values.push_back(*value);
    }
    if (values.size() == list->size()) return values;
  }
  wrong(key, "a list of points, as in [[0, 0, 0], [100, 50, 0]]");
  return {};
}

std::optional<std::string> TomlTable::word(std::string_view key) {
  const toml::node* node = table_->get(key);
  return node != nullptr && node->is_boolean() ? fmt::to_string(*flag(key)) : text(key);
}

void TomlTable::each(std::string_view key, const Reader& read) {
  each(key, read, {});
}

bool TomlTable::each(std::string_view key, const Reader& read,
                     const std::function<void(const std::string&)>& read_text) {
  const toml::node* node = find(key);
  const auto read_one = [&](const toml::node& item) {
    if (!item.is_table() && read_text) return read_text(as_text(key, item).value_or(""));
    if (!item.is_table()) {
      wrong(key, fmt::format("a table, headed [{}]", key));
      return;
    }
    TomlTable table{*item.as_table(), *faults_};
    read(table);
    table.report_unknown_keys();
  };
  if (node != nullptr && !node->is_array()) read_one(*node);
  if (node != nullptr && node->is_array()) std::ranges::for_each(*node->as_array(), read_one);
  return node != nullptr;
}

std::vector<std::string> TomlTable::keys() const {
  std::vector<std::string> all;
  for (const auto& [key, value] : *table_) all.emplace_back(key.str());
  return all;
}

const toml::node* TomlTable::find(std::string_view key) {
  known_.emplace_back(key);
  return table_->get(key);
}

void TomlTable::report_unknown_keys() {
  for (const auto& [key, value] : *table_) {
    if (faults_->unknown_key || std::ranges::count(known_, key.str()) > 0) continue;
    faults_->unknown_key =
        Error{.file = fmt::format("{}:{}", faults_->file, key.source().begin.line),
              .cause = fmt::format("unknown key '{}'", key.str()),
              .remedy = fmt::format("did you mean '{}'? The keys of this table are {}",
                                    nearest(key.str(), known_), fmt::join(known_, ", "))};
  }
}

std::nullopt_t TomlTable::wrong(std::string_view key, std::string_view wanted) {
  if (const toml::node* node = table_->get(key); node != nullptr && has_needless_quotes(*node)) {
    fail(key, fmt::format("the value of '{}' is in quotes, which make it text", key),
         fmt::format("give {}, with no quotes", wanted));
  } else {
    fail(key, fmt::format("the value of '{}' cannot be used", key), fmt::format("give {}", wanted));
  }
  return std::nullopt;
}

std::optional<std::string> TomlTable::as_text(std::string_view key, const toml::node& node) {
  if (node.is_string()) return std::string{trim(node.as_string()->get())};
  if (node.is_integer()) return fmt::to_string(node.as_integer()->get());
  if (node.is_floating_point()) return fmt::format("{:#}", node.as_floating_point()->get());
  return wrong(key, "text in quotes");
}

std::optional<double> TomlTable::number_within(std::string_view key, double min, double max,
                                               bool is_whole) {
  const toml::node* node = find(key);
  if (node == nullptr) return std::nullopt;
  const double value = node->value_or(std::nan(""));
  if (value >= min && value <= max && (!is_whole || node->is_integer())) return value;
  return wrong(key,
               fmt::format("a {}number from {:g} to {:g}", is_whole ? "whole " : "", min, max));
}

}  // namespace repnet
