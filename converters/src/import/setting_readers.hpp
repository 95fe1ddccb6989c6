#pragma once

// What the readers of vehicle.toml's tables share.

#include <fmt/format.h>

#include <algorithm>

#include "import/feature_settings.hpp"
#include "import/settings.hpp"
#include "import/when.hpp"
#include "repnet/toml_table.hpp"

namespace repnet::convert {

[[nodiscard]] Names read_names(TomlTable& table, std::string_view key);
[[nodiscard]] Names read_one_name(TomlTable& table, std::string_view key);
[[nodiscard]] std::optional<FileSetting> read_file_name(TomlTable& table, std::string_view key);
[[nodiscard]] std::string read_name(TomlTable& table);
[[nodiscard]] glm::vec3 read_colour(TomlTable& table, const glm::vec3& usual,
                                    std::string_view key = "colour");

/// Sets `value` if the key is there.
void read_into(TomlTable& table, std::string_view key, float& value, double min, double max);

/// Reads [[zone]], [[sound]], [[effect]], [[reflector]] and [[reflection]].
[[nodiscard]] SignatureSettings read_signatures(TomlTable& root, WhenReader& when);

/// Reads [[switch]], [[livery]], [[light]], [[station]], [[clip]] and [[posture]].
[[nodiscard]] FeatureSettings read_features(TomlTable& root, WhenReader& when);

/// For what is looked up by name, where a second of one name would be ignored.
template <class Setting>
void add_unique(TomlTable& table, Setting setting, std::vector<Setting>& list) {
  if (std::ranges::count(list, setting.name, &Setting::name) > 0) {
    table.fail("name", fmt::format("'{}' is given twice", setting.name), "merge the two tables");
  }
  list.push_back(std::move(setting));
}

}  // namespace repnet::convert
