#include "import/when.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "repnet/appearance_fields.hpp"
#include "source/names.hpp"

namespace repnet::convert {

Result<std::vector<Condition>> WhenReader::term(const std::string& field,
                                                const std::string& value) const {
  const std::string name = to_lower(field);
  if (const std::optional<unsigned> bit = whole_number(name);
      bit && *bit < 32 && among(value, "true false"))
    return std::vector<Condition>{{1U << *bit, value == "true" ? 1U << *bit : 0}};
  if (among(name, "slight_damage moderate_damage destroyed") && value == "true")
    return appearance::conditions_for(type_, "damage", name.substr(0, name.find('_')));

  Result<std::vector<Condition>> conditions = appearance::conditions_for(type_, field, value);
  if (conditions || type_ != EntityType{} || conditions.error().code != Errc::not_found)
    return conditions;
  Error error = conditions.error();
  error.remedy += ", or give the vehicle an entity_type if it is something else";
  return error;
}

std::optional<std::vector<Condition>> WhenReader::parse(TomlTable& table) const {
  constexpr std::size_t most_conditions = 256;
  const std::vector<Condition> always{{}};
  std::vector<Condition> any;
  const auto add = [&](const std::vector<Condition>& more) {
    if (any.size() <= most_conditions) any.insert(any.end(), more.begin(), more.end());
  };
  const auto read_fields = [&](TomlTable& fields) {
    std::vector<Condition> all = always;
    for (const std::string& field : fields.keys()) {
      const auto one = fields.checked(field, term(field, fields.word(field).value_or("")));
      if (one && all.size() <= most_conditions) all = appearance::both(all, *one);
    }
    if (all.empty())
      table.fail("when", "these fields can never all hold",
                 "put them in a list, of which any will do");
    add(all);
  };
  const auto read_name = [&](const std::string& name) {
    add(to_lower(name) == "always" ? always
                                   : table.checked("when", term(name, "true")).value_or(always));
  };
  if (!table.each("when", read_fields, read_name) || any.empty()) return std::nullopt;
  if (any.size() > most_conditions)
    table.fail("when", fmt::format("it has over {} alternatives", most_conditions),
               "name fewer fields");
  return any;
}

std::optional<std::vector<Condition>> WhenReader::read(TomlTable& table) {
  std::optional<std::vector<Condition>> when = parse(table);
  is_used_ = is_used_ || when;
  return when;
}

std::vector<Condition> WhenReader::require(TomlTable& table) {
  std::optional<std::vector<Condition>> when = read(table);
  if (!when)
    table.fail("when", "it has no condition",
               "add a line such as when = \"head_lights\", or when = \"always\"");
  return when.value_or(std::vector<Condition>{});
}

std::optional<std::vector<Condition>> WhenReader::read_for_platform(TomlTable& table) {
  const std::optional<std::vector<Condition>> when = parse(table);
  for (const Condition& condition : when.value_or(std::vector<Condition>{})) {
    if (appearance::as_platform(condition.mask, type_) == condition.mask) continue;
    table.fail(
        "when",
        fmt::format("a state or an effect cannot follow '{}', whose bits mean harm or a running "
                    "engine on a land platform",
                    appearance::describe(condition, type_)),
        "use a [[switch]] or a [[light]]");
  }
  return when;
}

}  // namespace repnet::convert
