#pragma once

// What stands for an entity until its model comes.

#include "repnet/entity_type.hpp"
#include "repnet/model.hpp"

namespace repnet::ig {

/// Linear, and as on a military map: friendly blue, opposing red, neutral green, others yellow.
[[nodiscard]] glm::vec3 force_colour(std::uint8_t force) noexcept;

/// The rough size of such a thing, in model axes.
[[nodiscard]] Bounds placeholder_bounds(const EntityType& type) noexcept;

[[nodiscard]] Model make_placeholder(const Bounds& bounds, std::uint8_t force);

}  // namespace repnet::ig
