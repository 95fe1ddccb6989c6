#include "scene/flightgear/situation.hpp"

#include <algorithm>
#include <cmath>
#include <compare>
#include <functional>
#include <glm/trigonometric.hpp>
#include <numeric>

#include <set>
#include "source/names.hpp"

namespace repnet::convert::flightgear {
namespace {

using Table = std::vector<std::pair<double, double>>;

Table entries_of(const Property& table) {
  Table entries;
  for (const Property* entry : table.all("entry")) {
    entries.emplace_back(entry->number("ind"), entry->number("dep"));
  }
  std::ranges::sort(entries);
  return entries;
}

double look_up(const Table& table, double input) {
  if (table.empty()) return 0;
  const auto above = std::ranges::upper_bound(table, input, {}, &Table::value_type::first);
  if (above == table.begin()) return above->second;
  const auto& [from, low] = *std::prev(above);
  if (above == table.end()) return low;
  return std::lerp(low, above->second, (input - from) / (above->first - from));
}

double apply_function(std::string_view name, double x) {
  if (name == "abs") return std::abs(x);
  if (name == "sin") return std::sin(x);
  if (name == "cos") return std::cos(x);
  if (name == "tan") return std::tan(x);
  if (name == "asin") return std::asin(x);
  if (name == "acos") return std::acos(x);
  if (name == "atan") return std::atan(x);
  if (name == "sqr") return x * x;
  if (name == "sqrt") return std::sqrt(x);
  if (name == "exp") return std::exp(x);
  if (name == "log") return std::log(x);
  if (name == "log10") return std::log10(x);
  if (name == "floor") return std::floor(x);
  if (name == "ceil") return std::ceil(x);
  if (name == "deg2rad") return glm::radians(x);
  return name == "rad2deg" ? glm::degrees(x) : x;
}

double combine(std::string_view name, double a, double b) {
  if (name == "sum") return a + b;
  if (among(name, "difference dif")) return a - b;
  if (among(name, "product prod")) return a * b;
  if (name == "div") return a / b;
  if (name == "mod") return std::fmod(a, b);
  if (name == "pow") return std::pow(a, b);
  if (name == "atan2") return std::atan2(a, b);
  if (name == "min") return std::min(a, b);
  return name == "max" ? std::max(a, b) : a;
}

double evaluate(const Property& term, const Situation& situation) {
  if (term.name == "property") return situation.value_of(term.value);
  if (term.children.empty()) return to_number(term.value).value_or(0);
  std::optional<double> result;
  for (const Property& operand : term.children) {
    if (among(operand.name, "entry clipMin clipMax")) continue;
    const double value = evaluate(operand, situation);
    result = result ? combine(term.name, *result, value) : value;
  }
  const double x = result.value_or(0);
  if (term.name == "table") return look_up(entries_of(term), x);
  return std::min(std::max(apply_function(term.name, x), term.number("clipMin", -HUGE_VAL)),
                  term.number("clipMax", HUGE_VAL));
}

std::partial_ordering compare(const Property& comparison, const Situation& situation) {
  std::vector<const Property*> sides = comparison.all("property");
  for (const char* kind : {"expression", "value"}) {
    std::ranges::copy(comparison.all(kind), std::back_inserter(sides));
  }
  if (sides.size() < 2) return std::partial_ordering::unordered;
  // No property here has text, and empty text comes before any other.
  const Property& right = *sides[1];
  if (right.name == "value" && !right.value.empty() && !to_number(right.value)) {
    return std::partial_ordering::less;
  }
  return evaluate(*sides[0], situation) <=> evaluate(right, situation);
}

bool is_sun_angle(std::string_view path) {
  return path.ends_with("sun-angle-rad");
}

void gather_fields(const Property& test, std::set<std::string_view>& fields) {
  if (test.name == "property") fields.insert(fields_for_property(test.value));
  for (const Property& child : test.children) gather_fields(child, fields);
}

bool is_true(const Property& test, const Situation& situation) {
  const std::string& name = test.name;
  if (among(name, "property expression")) return evaluate(test, situation) != 0;
  if (name == "and") return situation.holds(test);
  if (name == "not") return !situation.holds(test);
  if (name == "or") {
    return std::ranges::any_of(test.children,
                               [&](const Property& each) { return is_true(each, situation); });
  }
  const std::partial_ordering order = compare(test, situation);
  if (name == "equals") return std::is_eq(order);
  if (name == "not-equals") return std::is_neq(order);
  if (name == "less-than") return std::is_lt(order);
  if (name == "less-than-equals") return std::is_lteq(order);
  if (name == "greater-than") return std::is_gt(order);
  if (name == "greater-than-equals") return std::is_gteq(order);
  return name != "false";
}

}  // namespace

bool is_gear_position(std::string_view path) {
  return path.find("gear/gear") != std::string_view::npos && path.ends_with("position-norm");
}

bool is_airspeed(std::string_view path) {
  return path.ends_with("airspeed-kt");
}

bool is_opaque(std::string_view path) {
  return path.find("multiplay/generic/") != std::string_view::npos;
}

std::string_view fields_for_property(std::string_view path) {
  // FlightGear's traffic has no gear property, so its models go by airspeed.
  if (is_gear_position(path) || is_airspeed(path) || path.ends_with("gear/gear-down"))
    return "gear_down";
  if (is_sun_angle(path) || path.find("ext-lighting") != std::string_view::npos)
    return fields_for_name("navigation");
  if (path.find("engine") != std::string_view::npos && path.ends_with("/running")) return "running";
  const std::string_view fields = fields_for_name(path);
  return fields == "gear_down" ? "" : fields;  // Its springs, its steering or its wheels.
}

std::optional<Rule> rule_for(const Property& condition) {
  constexpr std::size_t most_fields = 6;
  constexpr double flying_kt = 250;
  std::set<std::string_view> read;
  gather_fields(condition, read);
  read.erase("");
  if (read.size() > most_fields) return std::nullopt;

  Rule rule;
  const std::size_t situations = std::size_t{1} << read.size();
  for (std::size_t bits = 0; bits < situations; ++bits) {
    Situation situation;
    std::vector<FieldTest> row;
    for (const std::string_view fields : read) {
      const bool is_on = (bits >> row.size() & 1) != 0;
      row.push_back({std::string{fields}, is_on ? "true" : "false"});
      if (is_on) situation.switched_on.push_back(fields);
      if (is_on || fields != "gear_down") continue;
      situation.gear_position = 0;
      situation.airspeed_kt = flying_kt;
    }
    if (situation.holds(condition)) rule.push_back(std::move(row));
  }
  return rule.empty() || rule.size() == situations ? std::nullopt : std::optional{rule};
}

double Situation::value_of(std::string_view path) const {
  if (!varied.empty() && path == varied) return varied_value;
  if (is_gear_position(path) || path.ends_with("gear/gear-down")) return gear_position;
  if (is_airspeed(path)) return airspeed_kt;
  // The sun's angle from overhead is 2 radians well after dusk.
  if (!switched_on.empty() && std::ranges::count(switched_on, fields_for_property(path)) > 0)
    return is_sun_angle(path) ? 2 : 1;
  // View 0 is the cockpit, and "wow" is weight on wheels.
  for (const char* ending : {"fdm-initialized", "current-view/view-number", "/wow"}) {
    if (path.ends_with(ending)) return 1;
  }
  return 0;
}

bool Situation::holds(const Property& condition) const {
  return std::ranges::all_of(condition.children,
                             [&](const Property& test) { return is_true(test, *this); });
}

double Situation::output_of(const Property& animation, const std::string& unit) const {
  double value = animation.has("property") ? value_of(animation["property"].value)
                                           : animation.number("starting-position" + unit);
  if (animation.has("expression")) {
    value = evaluate(animation["expression"], *this);
  } else if (const Table table = table_of(animation); !table.empty()) {
    value = look_up(table, value);
  } else {
    // An offset with no unit is added before the factor, unless the output has none either.
    if (!unit.empty()) value += animation.number("offset");
    value = value * animation.number("factor", 1) + animation.number("offset" + unit);
    value = std::min(std::max(value, animation.number("min" + unit, -HUGE_VAL)),
                     animation.number("max" + unit, HUGE_VAL));
  }
  return std::isfinite(value) ? value : 0;
}

Table table_of(const Property& animation) {
  return entries_of(animation["interpolation"]);
}

}  // namespace repnet::convert::flightgear
