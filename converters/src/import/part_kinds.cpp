#include "import/part_kinds.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "source/names.hpp"

namespace repnet::convert {
namespace {

using namespace part_class;
using enum PartKind::Pivot;

constexpr std::uint32_t class_step = 32;

constexpr std::array<PartKind, 16> kinds{{
    {"turret", "turret tur gunturret mainturret", primary_turret, 10, base},
    {"gun", "gun cannon barrel maingun gunbarrel turretgun", primary_gun, 10, breech},
    {"secondary_turret", "secondaryturret cupola", secondary_turret, 10, base},
    {"secondary_gun", "secondarygun machinegun mg", secondary_gun, 10, breech},
    {"launcher", "launcher missilelauncher", primary_launcher, 10, base},
    {"radar", "radar rotodome radardish radarantenna", primary_radar, 10, base},
    {"main_rotor", "rotor mainrotor toprotor rotorblades", main_rotor, 1, centre},
    {"tail_rotor", "tailrotor rotortail rearrotor", tail_rotor, 1, centre},
    {"propeller", "propeller propellor prop prplr", propeller, 4, centre},
    {"wheel", "wheel roadwheel tire tyre", left_wheel, 10, centre, true},
    {"steering_wheel", "steeringwheel", steering_wheel, 1},
    {"rudder", "rudder", rudder, 1},
    {"flap", "flap", left_flap, 1, unknown, true},
    {"aileron", "aileron", left_aileron, 1, unknown, true},
    {"landing_gear", "landinggear undercarriage", landing_gear, 1},
    {"hatch", "hatch", hatch, 1},
}};

/// Words that say where a part is or what sort of node holds it, and not what it is.
constexpr std::string_view filler =
    "dof art part grp group node obj object mesh geo geom pivot main primary "
    "lod xhigh high medium low xlow "
    "left right l r lt rt lh rh port starboard front rear back fwd aft mid middle f b "
    "fl fr rl rr bl br lf rf lr chin belly dorsal ventral bow stern";

const PartKind* kind_with_noun(std::string_view noun) {
  const auto* const found =
      std::ranges::find_if(kinds, [&](const PartKind& kind) { return among(noun, kind.nouns); });
  return found == kinds.end() ? nullptr : found;
}

}  // namespace

std::uint32_t PartKind::dis_class(std::uint32_t position, bool right) const {
  if (count == 1) position = 0;
  if (position >= count) return none;
  return first_class + class_step * (sided ? 2 * position + (right ? 1 : 0) : position);
}

const PartKind* kind_named(std::string_view name) {
  std::string noun;
  for (const std::string& word : words_of(name)) {
    if (!whole_number(word) && !among(word, filler)) noun += word;
  }
  return kind_with_noun(noun);
}

const PartKind* kind_mentioned(std::string_view name) {
  if (const PartKind* kind = kind_named(name)) return kind;
  const Words words = words_of(name);
  for (std::size_t i = words.size(); i-- > 0;) {
    const PartKind* kind = i > 0 ? kind_with_noun(words[i - 1] + words[i]) : nullptr;
    // A plain antenna is a whip; one that moves is a radar's.
    if (kind == nullptr) kind = kind_with_noun(words[i] == "antenna" ? "radar" : words[i]);
    if (kind != nullptr) return kind;
  }
  return nullptr;
}

const PartKind* kind_of_class(std::uint32_t dis_class) {
  const auto* const found = std::ranges::find_if(kinds, [&](const PartKind& kind) {
    return dis_class >= kind.first_class && dis_class <= kind.dis_class(kind.count - 1, true);
  });
  return found == kinds.end() ? nullptr : found;
}

Result<std::uint32_t> parse_part_class(std::string_view text) {
  if (text == "none") return none;
  if (const std::optional<unsigned> number = whole_number(text)) {
    if (*number % class_step == 0) return *number;
    return Error{.cause = fmt::format("{} is not a DIS part class", *number),
                 .remedy = fmt::format("leave out the metric, which makes it {}",
                                       *number - *number % class_step)};
  }
  const Words words = words_of(text);
  if (const PartKind* kind = kind_named(text)) {
    const unsigned position = whole_number(words.back()).value_or(1) - 1;
    const std::uint32_t found = kind->dis_class(position, any_among(words, "right r rt"));
    if (found != none) return found;
  }
  Words names;
  for (const PartKind& kind : kinds) names.emplace_back(kind.name);
  return Error{.cause = fmt::format("'{}' is not a DIS part class", text),
               .remedy = fmt::format("give its number, or one of {}", fmt::join(names, ", "))};
}

}  // namespace repnet::convert
