#pragma once

#include <glm/geometric.hpp>
#include <glm/mat4x4.hpp>

#include "repnet/entity.hpp"

namespace repnet::ig {

/// The domains of a DIS platform (SISO-REF-010).
enum class Domain : std::uint8_t { other, land, air, surface, subsurface, space };

[[nodiscard]] inline bool is_munition(const EntityType& type) noexcept {
  return type.kind == 2;
}

/// A munition's domain field names what it is aimed at, not where it is.
[[nodiscard]] inline Domain domain_of(const EntityType& type) noexcept {
  return is_munition(type) || type.domain > 5 ? Domain::other : Domain{type.domain};
}

/// One entity, as this frame draws it.
struct DrawnEntity {
  const Entity* entity = nullptr;
  const Drawable* shown = nullptr;  ///< Null while it is a box.
  Time time{};                      ///< What it is dead-reckoned to.
  glm::dmat4 to_world{1};           ///< From model axes.
  Bounds bounds;                    ///< In model axes.

  [[nodiscard]] glm::dvec3 origin() const { return to_world[3]; }
  [[nodiscard]] glm::dvec3 centre() const { return to_world * glm::dvec4{bounds.centre(), 1}; }
  [[nodiscard]] double radius_m() const { return glm::max(glm::length(bounds.size()) / 2.0, 0.05); }
  [[nodiscard]] Domain domain() const { return domain_of(entity->guise.value_or(entity->type)); }
};

}  // namespace repnet::ig
