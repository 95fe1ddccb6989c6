#pragma once

#include <optional>
#include <vector>

#include "repnet/appearance.hpp"
#include "repnet/entity_type.hpp"
#include "repnet/toml_table.hpp"

namespace repnet::convert {

/// Reads the key `when` of vehicle.toml's tables: a field's name, a table of fields that must all
/// hold, or a list of either, of which any will do.
class WhenReader {
 public:
  /// @param type Whose fields it names. It is all zeros if the vehicle has none.
  explicit WhenReader(const EntityType& type) : type_{type} {}

  /// Nothing if the table has no such key.
  std::optional<std::vector<Condition>> read(TomlTable& table);
  std::vector<Condition> require(TomlTable& table);

  /// For states and effects, which are chosen by appearance::as_platform().
  std::optional<std::vector<Condition>> read_for_platform(TomlTable& table);

  [[nodiscard]] const EntityType& type() const noexcept { return type_; }

  /// Whether read() or require() has met a condition.
  [[nodiscard]] bool is_used() const noexcept { return is_used_; }

 private:
  [[nodiscard]] std::optional<std::vector<Condition>> parse(TomlTable& table) const;
  [[nodiscard]] Result<std::vector<Condition>> term(const std::string& field,
                                                    const std::string& value) const;

  EntityType type_;
  bool is_used_ = false;
};

}  // namespace repnet::convert
