#pragma once

#include <algorithm>
#include <glm/geometric.hpp>
#include <span>

#include "repnet/entity.hpp"

namespace repnet {

/// Where a Place on an entity is, in world axes.
struct Placed {
  glm::dvec3 position{0};
  glm::dvec3 direction{0};
  glm::dvec3 velocity{0};  ///< The entity's.
};

[[nodiscard]] inline glm::dvec3 unit_or_zero(const glm::dvec3& vector) {
  const double length = glm::length(vector);
  return length > 0 ? vector / length : glm::dvec3{0};
}

/// @pre The entity has assets, and the place is from their description.
[[nodiscard]] inline Placed locate(const Place& place, const Entity& entity, Time time) {
  glm::dmat4 to_world = dis::model_to_world(entity.pose_at(time));
  if (place.part) {
    thread_local std::vector<glm::mat4> transforms;
    entity.pose_parts_at(time, entity.assets->description(), transforms);
    to_world *= glm::dmat4{transforms[at(*place.part)]};
  }
  return {to_world * glm::dvec4{place.position, 1},
          unit_or_zero(to_world * glm::dvec4{place.direction, 0}), entity.velocity_at(time)};
}

/// Null if the shooter is unknown, or its representation is.
[[nodiscard]] inline const Entity* find_shooter(const dis::EntityId& id,
                                                std::span<const Entity> entities) {
  const auto found = std::ranges::find(entities, id, &Entity::id);
  return found != entities.end() && found->assets ? &*found : nullptr;
}

}  // namespace repnet
