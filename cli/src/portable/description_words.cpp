#include "portable/description_words.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <glm/trigonometric.hpp>
#include <vector>

#include "portable/json.hpp"
#include "repnet/detail/metric_name.hpp"

namespace repnet::cli {
namespace {

constexpr std::array<std::pair<std::uint32_t, std::string_view>, 7> appearance_flags{{
    {appearance::mobility_kill, "mobility killed"},
    {appearance::firepower_kill, "firepower killed"},
    {appearance::smoking, "smoking"},
    {appearance::flaming, "flaming"},
    {appearance::frozen, "frozen"},
    {appearance::power_plant_on, "power plant on"},
    {appearance::deactivated, "deactivated"},
}};

/// Adding zero turns -0 into 0.
double tidy(double value, int decimals = 3) {
  return rounded(value, decimals) + 0.0;
}

}  // namespace

std::string in_words(const glm::vec3& vector) {
  return fmt::format("({:g}, {:g}, {:g})", tidy(vector.x), tidy(vector.y), tidy(vector.z));
}

std::string in_words(const Joint& joint) {
  const bool turns = joint.kind == Joint::Kind::turn;
  const bool is_angle = joint.metric >= Metric::azimuth;
  const bool is_position = joint.metric == Metric::position;
  const auto amount = [](float value, bool in_degrees) {
    return in_degrees ? tidy(glm::degrees(value), 1) : tidy(value);
  };
  const std::string_view unit = is_angle ? " degrees" : is_position ? "" : " m";
  std::string text = fmt::format("{}: {} {}", metric_name(joint.metric),
                                 turns ? "turns about" : "slides along", in_words(joint.axis));
  if (joint.clip) {
    text = "position: follows a clip";
  } else if (!joint.curve.empty()) {
    text += " along a curve";
  } else if (is_position) {
    text += fmt::format(" by {:g} {}", amount(joint.scale, turns), turns ? "degrees" : "m");
  } else if (joint.scale != 1) {
    text += fmt::format(", scaled by {:g}", tidy(joint.scale));
  }
  if (joint.limits) {
    text += fmt::format(", from {:g} to {:g}{}", amount(joint.limits->min, is_angle),
                        amount(joint.limits->max, is_angle), unit);
  }
  if (joint.rest != 0)
    text += fmt::format(", at rest at {:g}{}", amount(joint.rest, is_angle), unit);
  if (joint.idle_rate != 0) {
    text += fmt::format(", idling at {:g}{} a second", amount(joint.idle_rate, is_angle), unit);
  }
  if (joint.per_metre != 0)
    text += fmt::format(", moving {:g}{} for each metre driven", amount(joint.per_metre, is_angle),
                        unit);
  return text;
}

std::string in_words(const Condition& condition) {
  if (condition.mask == 0) return condition.value == 0 ? "always" : "never";
  std::vector<std::string> terms;
  std::uint32_t unnamed = condition.mask;
  if ((unnamed & appearance::damage_mask) == appearance::damage_mask) {
    constexpr std::array levels{"no damage", "slight damage", "moderate damage", "destroyed"};
    terms.emplace_back(
        levels.at((condition.value & appearance::damage_mask) / appearance::slight_damage));
    unnamed &= ~appearance::damage_mask;
  }
  for (const auto& [bit, name] : appearance_flags) {
    if ((unnamed & bit) == 0) continue;
    terms.push_back(fmt::format("{}{}", (condition.value & bit) != 0 ? "" : "not ", name));
    unnamed &= ~bit;
  }
  const std::string bits = fmt::format("{:#x} under mask {:#x}", condition.value, condition.mask);
  return unnamed != 0 ? bits : fmt::format("{} ({})", fmt::join(terms, " and "), bits);
}

}  // namespace repnet::cli
