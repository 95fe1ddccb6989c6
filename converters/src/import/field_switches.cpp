#include "import/field_switches.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "import/comments.hpp"
#include "import/switches.hpp"
#include "repnet/text_file.hpp"
#include "source/names.hpp"

namespace repnet::convert {
namespace {

const std::vector<Condition> always_holds{{}};

/// The value of a field that the name of a choice means: "open", "true" or "false".
std::optional<std::string> value_named(std::string_view name, const appearance::Field& field) {
  const Words words = words_of(name);
  for (const appearance::Field::Value& value : field.values) {
    if (any_among(words, value.name)) return value.name;
  }
  const bool lowers = among(field.name, "gear_down ramp cargo_doors");
  if (any_among(words, lowers ? "down lowered" : "up raised")) return "true";
  if (any_among(words, lowers ? "up raised" : "down lowered")) return "false";
  if (any_among(words, "off closed shut stowed retracted unlit none ok good intact healthy"))
    return "false";
  if (any_among(words, "on open opened lit deployed extended thrown broken damaged killed"))
    return "true";
  return std::nullopt;
}

/// The rule for each child of a switch, if all can be told. One with no row is never shown.
std::optional<std::vector<Rule>> rules_for_choices(const Scene& scene, std::size_t index,
                                                   const appearance::Field& field,
                                                   const EntityType& type) {
  const std::vector<std::size_t> children = scene.children(index);
  std::vector<Rule> rules(children.size());
  const auto add = [&](std::size_t child, const std::string& value) {
    rules[child].push_back({{field.name, value}});
  };
  const auto is_told = [&] { return std::ranges::none_of(rules, &Rule::empty); };

  for (std::size_t i = 0; i < children.size(); ++i) {
    const Node& child = scene.nodes[children[i]];
    for (const unsigned value : read_annotation(child.comment).state_values)
      add(i, std::to_string(value));
    const std::optional<std::string> named =
        value_named(child.name.substr(child.name.rfind('#') + 1), field);
    if (rules[i].empty() && named) add(i, *named);
  }
  if (is_told()) return rules;

  // Failing that, its masks may be named. Of two that are not, the one that it was saved with is
  // its look at rest.
  std::vector<SwitchMask> masks = scene.nodes[index].masks;
  std::vector<bool> saved;
  saved.reserve(children.size());
  for (const std::size_t child : children) saved.push_back(scene.nodes[child].shown);
  const bool rests_on = (appearance::at_rest(type) & field.mask) != 0;
  if (children.size() == 1) masks = {{"on", {true}}};
  if (children.size() == 2 && masks.size() < 2 && saved[0] != saved[1])
    masks = {{"", saved}, {"", {saved[1], saved[0]}}};
  std::ranges::fill(rules, Rule{});
  for (SwitchMask& mask : masks) {
    mask.children.resize(children.size());
    std::optional<std::string> value = value_named(mask.name, field);
    if (!value && masks.size() == 2)
      value = (mask.children == saved) == rests_on ? "true" : "false";
    for (std::size_t i = 0; i < children.size() && value; ++i) {
      if (mask.children[i]) add(i, *value);
    }
  }
  return is_told() ? std::optional{rules} : std::nullopt;
}

void read_named_switches(Scene& scene, const EntityType& type, Workspace& workspace) {
  for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
    const Node& node = scene.nodes[i];
    if (node.kind != Node::Kind::choice || node.excluded) continue;
    const std::string stated{trim(read_annotation(node.comment).switch_name)};
    const appearance::Field* field = appearance::find_field(type, stated);
    if (field == nullptr) field = first_field(type, fields_for_name(stated + " " + node.name));
    if (field == nullptr || field->mask == appearance::damage_mask) continue;
    if (!field->name.ends_with("_kill") && is_damage_switch(scene, i)) continue;

    const std::optional<std::vector<Rule>> rules = rules_for_choices(scene, i, *field, type);
    if (!rules) continue;
    for (std::size_t position = 0; const std::size_t child : scene.children(i)) {
      scene.nodes[child].rules = {(*rules)[position++]};
      scene.nodes[child].shown = true;
    }
    workspace.note(
        fmt::format("the switch '{}' follows the field {}", scene.label(i), field->name));
  }
}

/// A field that the type lacks keeps its value at rest.
std::vector<Condition> conditions_of(const FieldTest& test, const EntityType& type) {
  const appearance::Field* field = first_field(type, test.fields);
  if (field == nullptr)
    return (test.value == "true") == (test.fields == "gear_down") ? always_holds
                                                                  : std::vector<Condition>{};
  const Result<std::vector<Condition>> conditions =
      appearance::conditions_for(type, field->name, test.value);
  if (!conditions) return {};
  // A hatch or a canopy whose host says nothing of it is shut.
  const auto shut = std::ranges::find(field->values, "closed", &appearance::Field::Value::name);
  const bool is_shut =
      shut != field->values.end() && any_holds(*conditions, shut->patterns.front());
  return is_shut ? *appearance::conditions_for(type, field->name, shut->name) : *conditions;
}

std::vector<Condition> conditions_of(const Rule& rule, const EntityType& type) {
  std::vector<Condition> any;
  for (const std::vector<FieldTest>& row : rule) {
    std::vector<Condition> all = always_holds;
    for (const FieldTest& test : row) all = appearance::both(all, conditions_of(test, type));
    any.insert(any.end(), all.begin(), all.end());
  }
  return any;
}

}  // namespace

const appearance::Field* first_field(const EntityType& type, std::string_view fields) {
  for (const std::string_view name : split(fields, " ")) {
    if (const appearance::Field* field = appearance::find_field(type, name)) return field;
  }
  return nullptr;
}

std::vector<Condition> while_on(const EntityType& type, std::string_view fields) {
  const appearance::Field* field = first_field(type, fields);
  return field != nullptr ? *appearance::conditions_for(type, field->name)
                          : std::vector<Condition>{};
}

EntityType presumed_type(const Scene& scene) {
  constexpr EntityType aircraft{.kind = 1, .domain = 2};
  const auto is_of_the_air = [&](std::string_view fields) {
    const std::string_view first = fields.substr(0, fields.find(' '));
    return appearance::find_field(aircraft, first) != nullptr &&
           appearance::find_field({}, first) == nullptr;
  };
  for (const Node& node : scene.nodes) {
    if (node.motion &&
        std::ranges::count(node.motion->joints, Metric::position, &Joint::metric) > 0)
      return aircraft;
    if (node.kind == Node::Kind::choice && is_of_the_air(fields_for_name(node.name)))
      return aircraft;
    for (const Rule& rule : node.rules) {
      if (std::ranges::any_of(rule.front(), is_of_the_air, &FieldTest::fields)) return aircraft;
    }
  }
  return std::ranges::any_of(
             scene.clips,
             [](const SourceClip& clip) { return fields_for_name(clip.name) == "gear_down"; })
             ? aircraft
             : EntityType{};
}

void assign_switches(Scene& scene, std::span<const SwitchSetting> settings, const EntityType& type,
                     Workspace& workspace) {
  read_named_switches(scene, type, workspace);
  std::multimap<std::size_t, const SwitchSetting*> named;
  for (const SwitchSetting& setting : settings) {
    for (const std::string& pattern : setting.nodes.list) {
      for (const std::size_t node : scene.matching(pattern)) {
        if (!scene.borrows_its_name(node)) named.emplace(node, &setting);
      }
    }
  }

  for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
    Node& node = scene.nodes[i];
    if (i > 0) node.shown_by = scene.nodes[node.parent].shown_by;
    const auto [first, last] = named.equal_range(i);
    if (first == last && node.rules.empty()) continue;

    Switch own{.when = node.shown_by ? node.shown_by->when : always_holds};
    for (auto setting = first; setting != last; ++setting) {
      own = {setting->second->name, appearance::both(own.when, setting->second->when)};
      node.shown = true;
      node.rules = {Rule{{}}};  // So that the switch above it is not taken for one of damage.
    }
    for (const Rule& rule : node.rules)
      own.when = appearance::both(own.when, conditions_of(rule, type));
    if (own.when.empty()) node.shown = false;
    if (own.when.empty() || own.when == always_holds) continue;
    if (own.name.empty()) own.name = appearance::describe(own.when.front(), type);
    node.shown_by = std::move(own);
  }
}

}  // namespace repnet::convert
