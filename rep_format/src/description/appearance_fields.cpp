#include "repnet/appearance_fields.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <ranges>

#include "repnet/detail/read_number.hpp"
#include "repnet/text.hpp"
#include "repnet/try.hpp"

namespace repnet::appearance {
namespace {

// The layouts of the word, each as one bit, so that a row of the table can name several.
constexpr unsigned land = 1U << 0;
constexpr unsigned air = 1U << 1;
constexpr unsigned surface = 1U << 2;
constexpr unsigned subsurface = 1U << 3;
constexpr unsigned space = 1U << 4;
constexpr unsigned munition = 1U << 5;
constexpr unsigned person = 1U << 6;
constexpr unsigned animal = 1U << 7;
constexpr unsigned feature = 1U << 8;
constexpr unsigned supply = 1U << 9;
constexpr unsigned expendable = 1U << 10;
constexpr unsigned sensor = 1U << 11;
constexpr unsigned other = 1U << 12;
constexpr unsigned platform = land | air | surface | subsurface | space;
constexpr unsigned any = 2 * other - 1;

constexpr std::array<std::string_view, 13> layout_names{
    "a land platform",       "an aircraft", "a surface ship", "a submarine",
    "a space platform",      "a munition",  "a person",       "an animal",
    "a cultural feature",    "a supply",    "an expendable",  "a sensor",
    "an entity of this kind"};

unsigned layout_of(const EntityType& type) {
  if (type.is_life_form()) return type.is_person() ? person : animal;
  if (type.kind == 1 && type.domain >= 2 && type.domain <= 5) return 1U << (type.domain - 1);
  constexpr std::array by_kind{land,    land,   munition, person,     other,
                               feature, supply, other,    expendable, sensor};
  return type.kind < by_kind.size() ? by_kind.at(type.kind) : other;
}

constexpr std::uint32_t bit(int first, int count = 1) {
  return ((1U << count) - 1) << first;
}

constexpr std::uint32_t trail_mask = bit(7, 2);

struct Row {
  unsigned layouts;
  std::string_view name;
  std::uint32_t mask;
  /// Names count from 0, unless they list their numbers in hex, the one to send first. "true" is
  /// any number but 0, unless it is listed.
  std::string_view values{};
};

constexpr std::string_view sizes = "none small medium large";
constexpr std::string_view weapon = "absent stowed deployed firing";
// A type of 0 means desert, so the type counts only beside the bit that says "camouflaged".
constexpr std::string_view schemes = "none=0246 desert=1 winter=3 forest=5 other=7 true=1357";
constexpr std::string_view scheme_types = "desert winter forest other";

/// Where rows of one layout share bits, the first is used to describe them.
constexpr auto table = std::to_array<Row>({
    {land | sensor, "camouflage", bit(0) | bit(17, 2), schemes},
    {person, "camouflage", bit(0) | bit(28, 2), schemes},
    {(platform & ~land) | supply, "camouflage", bit(0)},
    {platform | sensor | person | supply, "camouflage_paint", bit(0)},
    {land | sensor, "camouflage_type", bit(17, 2), scheme_types},
    {person, "camouflage_type", bit(28, 2), scheme_types},
    {feature, "damaged_area", bit(0, 3),
     "front right back left front_right back_right back_left front_left"},
    {platform | sensor, "mobility_kill", mobility_kill},
    {land, "firepower_kill", firepower_kill},
    {air, "covert_lights", bit(2)},
    {sensor, "mission_kill", bit(2)},
    {any & ~other, "damage", damage_mask, "none slight moderate destroyed"},
    {person | animal, "injury", damage_mask, "none slight moderate fatal"},
    {platform | munition | feature | expendable | sensor, "smoking", smoking},
    {platform | munition | sensor, "engine_smoke", bit(6)},
    {person, "compliance", bit(5, 4),
     "unspecified detained surrender fists verbal_abuse=456 passive_resistance=789 "
     "non_lethal_weapon=abcdef"},
    {land | sensor, "dust", trail_mask, sizes},
    {air, "contrail", trail_mask, sizes},
    {surface, "wake", trail_mask, sizes},
    {munition, "trail", trail_mask, sizes},
    {supply | expendable, "parachute", bit(7, 2), "none open collapsed streaming"},
    {land, "hatch", bit(9, 3),
     "closed=10 popped=23 popped_with_person=3 open=45 open_with_person=5 true=45"},
    {subsurface, "hatch", bit(9, 3), "closed=10 open=4 true=4"},
    {air, "canopy", bit(9, 3),
     "closed=102 open=4356 front_open=36 rear_open=56 both_open=6 true=4356"},
    {person, "clothing", bit(9, 2), "standard camouflage thermal_blanket other"},
    {expendable, "colour", bit(9, 3), "white red green infrared"},
    {person, "signal_smoke", bit(11)},
    {land, "head_lights", bit(12)},
    {air, "landing_lights", bit(12)},
    {surface | subsurface, "running_lights", bit(12)},
    {person, "flashlight", bit(12)},
    {sensor, "lights", bit(12)},
    {land, "tail_lights", bit(13)},
    {air, "navigation_lights", bit(13)},
    {person, "signal_mirror", bit(13)},
    {land, "brake_lights", bit(14)},
    {air, "anti_collision_lights", bit(14)},
    {person, "ir_strobe", bit(14)},
    {any & ~(person | animal | other), "flaming", flaming},
    {person, "ir_illuminator", bit(15)},
    {land, "launcher", bit(16)},
    {air, "afterburner", bit(16)},
    {surface, "ladder", bit(16)},
    {subsurface, "periscope", bit(16)},
    {munition | expendable, "launch_flash", bit(16)},
    {sensor, "antenna", bit(16)},
    {person, "posture", posture_mask,
     "unspecified stand walk run kneel prone crawl swim parachute jump sit squat crouch wade "
     "surrender detained"},
    {air, "lower_anti_collision_light", bit(17)},
    {surface, "helideck_fence", bit(17)},
    {subsurface, "snorkel", bit(17)},
    {expendable, "burn", bit(17, 2), "unlit burning spent"},
    {air, "upper_anti_collision_light", bit(18)},
    {surface, "flag", bit(18)},
    {subsurface, "radar_mast", bit(18)},
    {land | sensor, "concealed", bit(19)},
    {air, "anti_collision_night_mode", bit(19)},
    {subsurface, "comms_mast", bit(19)},
    {air, "lights_blinking", bit(20)},
    {subsurface, "esm_mast", bit(20)},
    {person, "cigarette", bit(20)},
    {any, "frozen", frozen},
    {platform | munition | expendable | sensor, "running", power_plant_on},
    {person | animal, "mounted", bit(22)},
    {feature, "heated_inside", bit(22)},
    {any, "deactivated", deactivated},
    {land | sensor, "tent", bit(24)},
    {air, "formation_lights", bit(24)},
    {munition, "shroud", bit(24, 2), "closed opening blown_off open"},
    {person, "weapon_1", bit(24, 2), weapon},
    {supply, "deployment", bit(24, 2), "not_applicable stowed deployed active"},
    {expendable, "chaff", bit(24, 2), "none deployed failed"},
    {land, "ramp", bit(25)},
    {air, "gear_down", gear_down},
    {subsurface, "torpedo_tubes", bit(25)},
    {land | sensor, "blackout_lights", bit(26)},
    {air, "cargo_doors", bit(26)},
    {subsurface, "missile_hatches", bit(26)},
    {person, "weapon_2", bit(26, 2), weapon},
    {land, "blackout_brake_lights", bit(27)},
    {air, "navigation_lights_bright", bit(27)},
    {surface | subsurface, "towed_sonar", bit(27)},
    {land | air | surface, "spot_lights", bit(28)},
    {feature, "outside_lights", bit(28)},
    {land | air | surface | feature | sensor, "interior_lights", bit(29)},
    {land, "surrendered", bit(30)},
    {air, "reverse_thrust", bit(30)},
    {person, "concealed", bit(30)},
    {land | munition | feature | supply | expendable, "masked", bit(31)},
    {air, "weight_on_wheels", weight_on_wheels},
    {person, "moves_between_cover", bit(31)},
});

/// The number's bits, spread over those of the mask from the lowest up.
std::uint32_t pattern_of(std::uint32_t number, std::uint32_t mask) {
  std::uint32_t pattern = 0;
  for (; mask != 0; mask &= mask - 1, number >>= 1)
    pattern |= (number & 1) << std::countr_zero(mask);
  return pattern;
}

bool stands_for(const Field::Value& value, std::uint32_t pattern) {
  return std::ranges::count(value.patterns, pattern) > 0;
}

Field make_field(const Row& row) {
  Field field{std::string{row.name}, row.mask};
  Field::Value on{"true"};
  for (const auto item : std::views::split(row.values, ' ')) {
    const std::string_view text{item.begin(), item.end()};
    Field::Value value{std::string{text.substr(0, text.find('='))}};
    for (const char digit : text.substr(std::min(value.name.size() + 1, text.size())))
      value.patterns.push_back(pattern_of(digit - (digit < 'a' ? '0' : 'a' - 10), row.mask));
    if (value.patterns.empty())
      value.patterns = {pattern_of(static_cast<std::uint32_t>(field.values.size()), row.mask)};
    (value.name == on.name ? on : field.values.emplace_back()) = value;
  }

  Field::Value off{"false"};
  const bool lists_on = !on.patterns.empty();
  for (std::uint32_t number = 0; number < 1U << std::popcount(row.mask); ++number) {
    const std::uint32_t pattern = pattern_of(number, row.mask);
    if (!lists_on && number > 0) on.patterns.push_back(pattern);
    if (!stands_for(on, pattern)) off.patterns.push_back(pattern);
  }
  field.values.insert(field.values.end(), {off, on});
  return field;
}

struct Layout {
  std::vector<Field> fields;
  /// The bits that a land platform's names would misread.
  std::uint32_t misread = mobility_kill | firepower_kill | damage_mask | smoking | trail_mask |
                          flaming | power_plant_on;
};

const Layout& layout_for(const EntityType& type) {
  static const auto layouts = [] {
    std::array<Layout, layout_names.size()> all;
    for (const Row& row : table) {
      const bool is_as_on_land =
          row.values == sizes || std::ranges::any_of(table, [&](const Row& like) {
            return (like.layouts & land) != 0 && like.name == row.name && like.mask == row.mask;
          });
      for (std::size_t i = 0; i < all.size(); ++i) {
        if ((row.layouts >> i & 1) == 0) continue;
        all.at(i).fields.push_back(make_field(row));
        if (is_as_on_land) all.at(i).misread &= ~row.mask;
      }
    }
    return all;
  }();
  return layouts.at(std::countr_zero(layout_of(type)));
}

template <class Named>
std::string names_of(const std::vector<Named>& items) {
  return fmt::to_string(fmt::join(items | std::views::transform(&Named::name), ", "));
}

/// People also write "Head lights" and "head-lights".
std::string as_name(std::string_view text) {
  std::string name = to_lower(trim(text));
  std::ranges::replace_if(name, [](char c) { return c == ' ' || c == '-'; }, '_');
  return name;
}

Result<std::pair<std::uint32_t, std::vector<std::uint32_t>>> mask_and_patterns(
    const EntityType& type, std::string_view name, std::string_view value) {
  const Field* field = find_field(type, name);
  if (field == nullptr) {
    return Error{.code = Errc::not_found,
                 .cause = fmt::format("the appearance of {} has no field '{}'",
                                      layout_names.at(std::countr_zero(layout_of(type))), name),
                 .remedy = "give one of " + names_of(fields_of(type))};
  }
  std::string wanted = as_name(value);
  if (wanted == "on" || wanted == "off") wanted = wanted == "on" ? "true" : "false";
  const auto named = std::ranges::find(field->values, wanted, &Field::Value::name);
  if (named != field->values.end()) return std::pair{field->mask, named->patterns};

  std::uint32_t number = 0;
  if (read_only_number(value, number) && number < 1U << std::popcount(field->mask))
    return std::pair{field->mask, std::vector{pattern_of(number, field->mask)}};
  return Error{.cause = fmt::format("'{}' is not a value of '{}'", value, field->name),
               .remedy = "give one of " + names_of(field->values)};
}

/// Joins two that differ in one bit, and drops one that another covers, for as long as it can.
std::vector<Condition> simplified(std::vector<Condition> all) {
  for (std::size_t before = 0; std::exchange(before, all.size()) != all.size();) {
    for (std::size_t i = 0; i < all.size(); ++i) {
      for (std::size_t j = 0; j < all.size(); ++j) {
        Condition& kept = all[i];
        const std::uint32_t differ = (kept.value ^ all[j].value) & kept.mask;
        const bool joins = kept.mask == all[j].mask && std::has_single_bit(differ);
        if (i == j || !(joins || (differ == 0 && (kept.mask & ~all[j].mask) == 0))) continue;
        kept = {kept.mask & ~differ, kept.value & ~differ};
        all.erase(all.begin() + static_cast<std::ptrdiff_t>(j));
        break;
      }
    }
  }
  return all;
}

}  // namespace

const Field::Value& Field::value_in(std::uint32_t bits) const noexcept {
  const Value* closest = nullptr;
  for (const Value& value : values) {
    if (!stands_for(value, bits & mask)) continue;
    const bool is_named = &value < &values[values.size() - 2];
    if (closest == nullptr || (is_named && value.patterns.size() < closest->patterns.size()))
      closest = &value;
  }
  return closest != nullptr ? *closest : values.front();
}

const std::vector<Field>& fields_of(const EntityType& type) {
  return layout_for(type).fields;
}

const Field* find_field(const EntityType& type, std::string_view name) {
  const std::vector<Field>& fields = fields_of(type);
  const auto found = std::ranges::find(fields, as_name(name), &Field::name);
  return found == fields.end() ? nullptr : &*found;
}

Result<std::vector<Condition>> conditions_for(const EntityType& type, std::string_view field,
                                              std::string_view value) {
  REPNET_TRY(const auto found, mask_and_patterns(type, field, value));
  std::vector<Condition> conditions;
  conditions.reserve(found.second.size());
  for (const std::uint32_t pattern : found.second) conditions.push_back({found.first, pattern});
  return simplified(std::move(conditions));
}

Result<std::uint32_t> with(std::uint32_t bits, const EntityType& type, std::string_view field,
                           std::string_view value) {
  REPNET_TRY(const auto found, mask_and_patterns(type, field, value));
  return (bits & ~found.first) | found.second.front();
}

std::vector<Condition> both(std::span<const Condition> first, std::span<const Condition> second) {
  std::vector<Condition> all;
  for (const Condition& a : first) {
    for (const Condition& b : second) {
      if (((a.value ^ b.value) & a.mask & b.mask) == 0)
        all.push_back({a.mask | b.mask, a.value | b.value});
    }
  }
  return simplified(std::move(all));
}

std::string describe(const Condition& condition, const EntityType& type) {
  std::vector<std::string> terms;
  std::uint32_t left = condition.mask;
  for (const Field& field : fields_of(type)) {
    const std::uint32_t asked = left & field.mask;
    if (asked == 0) continue;
    // The value must hold however the bits that the condition leaves open are set.
    const auto fits = [&](std::uint32_t pattern) {
      return ((pattern ^ condition.value) & asked) == 0;
    };
    const Field::Value* value = nullptr;
    for (const Field::Value& one : field.values) {
      if (std::ranges::count_if(one.patterns, fits) != 1 << std::popcount(field.mask & ~asked))
        continue;
      if (value == nullptr || one.patterns.size() < value->patterns.size()) value = &one;
    }
    if (value == nullptr) continue;
    left &= ~asked;
    terms.push_back(value->name == "true"    ? field.name
                    : value->name == "false" ? "not " + field.name
                                             : field.name + " = " + value->name);
  }
  if (left != 0) terms.push_back(fmt::format("bits {:#x} = {:#x}", left, condition.value & left));
  return terms.empty() ? "always" : fmt::to_string(fmt::join(terms, ", "));
}

std::uint32_t at_rest(const EntityType& type) noexcept {
  return type.is_aircraft() ? gear_down : 0;
}

std::uint32_t as_platform(std::uint32_t bits, const EntityType& type) noexcept {
  return bits & ~layout_for(type).misread;
}

std::uint32_t translate(std::uint32_t bits, const EntityType& from, const EntityType& to) noexcept {
  if (layout_of(from) == layout_of(to)) return bits;
  std::uint32_t translated = at_rest(to);
  const std::vector<Field>& sources = fields_of(from);
  for (const Field& field : fields_of(to)) {
    const auto source = std::ranges::find(sources, field.name, &Field::name);
    if (source == sources.end()) continue;
    const auto value =
        std::ranges::find(field.values, source->value_in(bits).name, &Field::Value::name);
    if (value != field.values.end())
      translated = (translated & ~field.mask) | value->patterns.front();
  }
  return translated;
}

}  // namespace repnet::appearance
