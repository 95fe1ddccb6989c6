#pragma once

#include <algorithm>

#include "repnet/events.hpp"

namespace repnet::ig {

/// A shot straight ahead, of the munition that the entity's first effect of firing is for.
/// @pre The entity has assets.
[[nodiscard]] inline dis::Fire trial_shot(const Entity& entity, Time now) {
  constexpr double round_speed = 900;  // m/s
  const std::vector<Effect>& effects = entity.assets->effects;
  const auto effect = std::ranges::find(effects, Effect::Trigger::fire, &Effect::trigger);
  const Bounds& bounds = entity.assets->description().bounds;
  const glm::dmat4 to_world = dis::model_to_world(entity.pose_at(now));
  return {.shot = {.shooter = entity.id,
                   .munition = {.type = effect->munition.value_or(EntityType{2})},
                   .position = to_world * glm::dvec4{0, bounds.centre().y, bounds.max.z, 1},
                   .velocity = glm::dvec3{to_world[2]} * round_speed}};
}

}  // namespace repnet::ig
