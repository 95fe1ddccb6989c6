#include "repnet/typical_effects.hpp"

#include <algorithm>
#include <array>

namespace repnet {
namespace {

using Trigger = Effect::Trigger;

struct Typical {
  std::string_view kind;
  Trigger trigger;
  std::uint32_t bits;  ///< Any one of these sets it off.
  std::array<float, 3> colour;
  float size_m;
  float duration_s;
  float temperature_k;
};

/// Any size of a land platform's dust trail (SISO-REF-010).
constexpr std::uint32_t trailing = 3U << 7;

constexpr std::array<Typical, 6> typical{{
    {"flash", Trigger::fire, 0, {1, 0.75, 0.3F}, 3, 0.15F, 1500},
    {"tracer", Trigger::fire, 0, {1, 0.25, 0.08F}, 0.4F, 3, 1200},
    {"impact", Trigger::detonation, 0, {1, 0.45F, 0.1F}, 6, 1.5, 1000},
    {"dust", Trigger::appearance, trailing, {0.5, 0.42F, 0.3F}, 3, 2.5, 0},
    {"smoke",
     Trigger::appearance,
     appearance::smoking | appearance::flaming,
     {0.04F, 0.04F, 0.04F},
     4,
     6,
     330},
    {"flame", Trigger::appearance, appearance::flaming, {1, 0.4F, 0.06F}, 2, 0.9F, 1000},
}};

Effect make(const Typical& row) {
  Effect effect{.name = std::string{row.kind},
                .kind = std::string{row.kind},
                .trigger = row.trigger,
                .colour = {row.colour[0], row.colour[1], row.colour[2]},
                .size_m = row.size_m,
                .duration_s = row.duration_s,
                .temperature_k = row.temperature_k};
  for (std::uint32_t bit = 1; bit != 0; bit <<= 1) {
    if ((row.bits & bit) != 0) effect.when.push_back({bit, bit});
  }
  return effect;
}

}  // namespace

std::optional<Effect> typical_effect(std::string_view kind) {
  const auto* row = std::ranges::find(typical, kind, &Typical::kind);
  return row == typical.end() ? std::nullopt : std::optional{make(*row)};
}

std::vector<Effect> effects_of(const Description& description) {
  constexpr float usual_width_m = 3.5;
  const Bounds& bounds = description.bounds;
  const bool is_on_land =
      description.entity_types.empty() || description.entity_types[0].domain == 1;
  const bool is_life_form = description.conditions_type().is_life_form();
  std::vector<Effect> effects = description.effects;
  for (const Typical& row : typical) {
    if (std::ranges::count(description.effects, row.trigger, &Effect::trigger) > 0) continue;
    if (row.bits == trailing && !is_on_land) continue;
    if (row.trigger == Trigger::appearance && is_life_form) continue;
    Effect& effect = effects.emplace_back(make(row));
    effect.derived = true;
    constexpr float small_arms_share = 0.15F;
    if (is_life_form) effect.size_m *= small_arms_share;
    if (row.trigger != Trigger::appearance) continue;
    effect.size_m *= std::clamp(bounds.size().x / usual_width_m, 0.2F, 2.5F);
    effect.place.position = row.bits == trailing
                                ? glm::vec3{bounds.centre().x, bounds.min.y, bounds.min.z}
                                : bounds.centre();
  }
  return effects;
}

}  // namespace repnet
