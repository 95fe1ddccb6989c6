#pragma once

#include <toml++/toml.h>

#include <filesystem>
#include <functional>
#include <glm/vec3.hpp>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "repnet/error.hpp"
#include "repnet/text.hpp"

namespace repnet {

/// Reads one table of a TOML file, and knows its keys by those that it was asked for. A fault is
/// recorded and reading goes on, so that callers need no check after each key.
class TomlTable {
 public:
  using Reader = std::function<void(TomlTable&)>;

  /// Calls `read` on the root table. Returns the first unknown key, or else the first bad value.
  static Result<> read_file(const std::filesystem::path& file, const Reader& read);

  [[nodiscard]] const std::string& file() const { return faults_->file; }

  /// "FILE:LINE" of the key's value, or of the table if it has no such key.
  [[nodiscard]] std::string where(std::string_view key = {}) const;

  void fail(std::string_view key, std::string cause, std::string remedy);
  void require(std::string_view key, std::string_view example);

  /// A string, or a number as it would be typed in one.
  std::optional<std::string> text(std::string_view key);

  /// As text(), but "true" or "false" for a flag.
  std::optional<std::string> word(std::string_view key);

  /// A list, or a single item without its brackets.
  std::vector<std::string> texts(std::string_view key);

  /// A file's name. Mends the escapes that a backslash makes inside double quotes.
  std::optional<std::string> file_name(std::string_view key);

  std::optional<bool> flag(std::string_view key);
  std::optional<glm::dvec3> triple(std::string_view key);
  std::optional<glm::dvec3> direction(std::string_view key);
  std::vector<glm::dvec3> triples(std::string_view key);

  template <class T>
  std::optional<T> number(std::string_view key, double min = -1e9, double max = 1e9) {
    const std::optional<double> value = number_within(key, min, max, std::is_integral_v<T>);
    return value ? std::optional{static_cast<T>(*value)} : std::nullopt;
  }

  template <class T>
  std::optional<T> checked(std::string_view key, Result<T> value) {
    if (value) return *std::move(value);
    fail(key, value.error().cause, value.error().remedy);
    return std::nullopt;
  }

  template <class T>
  std::optional<T> parsed(std::string_view key, Result<T> (*parse)(std::string_view)) {
    const std::optional<std::string> given = text(key);
    return given ? checked(key, parse(*given)) : std::nullopt;
  }

  /// Calls `read` on the table, or each of the tables, under `key`.
  void each(std::string_view key, const Reader& read);

  /// The same, for a key whose items may also be text. False if the key is not there.
  bool each(std::string_view key, const Reader& read,
            const std::function<void(const std::string&)>& read_text);

  /// All the table's keys, for one whose keys are the user's own names.
  [[nodiscard]] std::vector<std::string> keys() const;

 private:
  struct Faults {
    std::string file;
    std::optional<Error> unknown_key;  ///< Reported first: it explains a missing one.
    std::optional<Error> bad_value;
  };

  TomlTable(const toml::table& table, Faults& faults) : table_{&table}, faults_{&faults} {}

  const toml::node* find(std::string_view key);
  void report_unknown_keys();
  std::nullopt_t wrong(std::string_view key, std::string_view wanted);
  std::optional<std::string> as_text(std::string_view key, const toml::node& node);
  std::optional<double> number_within(std::string_view key, double min, double max, bool is_whole);

  const toml::table* table_;
  Faults* faults_;
  std::vector<std::string> known_;
};

/// The value that `text` names, in any case.
template <class T>
Result<T> choose(std::string_view text,
                 std::initializer_list<std::pair<std::string_view, T>> choices) {
  std::string names;
  for (const auto& [name, value] : choices) {
    if (name == to_lower(text)) return value;
    names.append(names.empty() ? "" : ", ").append(name);
  }
  return Error{.cause = "'" + std::string{text} + "' is not known here",
               .remedy = "give one of " + names};
}

}  // namespace repnet
