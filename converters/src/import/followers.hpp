#pragma once

#include <span>

#include "import/parts.hpp"

// Parts that move with no record of their own.
namespace repnet::convert {

/// Has gear, hatches, canopies, ramps and launchers follow the appearance, and wheels roll, where
/// vehicle.toml does not say otherwise.
void add_followers(std::span<FoundPart> parts, const EntityType& type, Workspace& workspace);

/// Has a wheel that was modelled steered roll about its own axle, since it would wobble otherwise.
void align_axles(std::span<const FoundPart> found, const Mesh& finest, std::span<Part> parts);

/// Sets the `scroll` of each part that vehicle.toml calls a track, by the UVs along its ground run.
Result<> add_scrolling(std::span<const FoundPart> found, const Mesh& finest, std::span<Part> parts);

}  // namespace repnet::convert
