#pragma once

#include <span>

#include "surface.hpp"

namespace repnet::lod {

/// Turns a simplified shape back into a mesh. Each face keeps its material, and each corner takes
/// its UV and colour from the nearest point of its own piece of the texture map, so it never
/// strays into another picture of an atlas.
[[nodiscard]] Mesh transfer_attributes(const Shape& shape, const Surface& source,
                                       std::span<const std::uint32_t> merged_wedges);

}  // namespace repnet::lod
