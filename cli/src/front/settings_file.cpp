#include "front/settings_file.hpp"

#include <algorithm>

#include "repnet/toml_table.hpp"

namespace repnet::cli {
namespace {

bool is_positional(const Option& option) {
  return !option.names.starts_with('-');
}

bool takes_path(const Option& option) {
  const std::string& kind = option.value_name;
  return is_positional(option) || kind == "FILE" || kind == "DIR" || kind == "KEYS";
}

std::string key_of(const Option& option) {
  if (is_positional(option)) return "files";
  std::string key = option.names.substr(option.names.rfind("--") + 2);
  std::ranges::replace(key, '-', '_');
  return key;
}

/// As they would be typed on the command line.
std::vector<std::string> values_of(const Option& option, TomlTable& table) {
  const std::string key = key_of(option);
  if (option.is_flag) return std::vector<std::string>(table.flag(key).value_or(false) ? 1 : 0);
  if (option.is_repeatable) return table.texts(key);
  const std::optional<std::string> value =
      takes_path(option) ? table.file_name(key) : table.text(key);
  return value ? std::vector{*value} : std::vector<std::string>{};
}

Result<> read_settings(const std::filesystem::path& file, const std::list<Option>& options) {
  return TomlTable::read_file(file, [&](TomlTable& table) {
    for (const Option& option : options) {
      for (const std::string& value : values_of(option, table)) {
        const Result<> set =
            option.set(takes_path(option) ? (file.parent_path() / value).string() : value);
        if (set) continue;
        const Error& error = set.error();
        table.fail(key_of(option),
                   error.file.empty() ? error.cause : error.file + ": " + error.cause,
                   error.remedy);
      }
    }
  });
}

}  // namespace

void add_settings_option(Command& command) {
  const auto read = [options = command.options](const std::string& file) {
    return read_settings(file, options);
  };
  // Options are set in this order, wherever they stand on the command line.
  command.options.push_front({"--settings", "FILE", "Take options from this TOML file", read});
}

}  // namespace repnet::cli
