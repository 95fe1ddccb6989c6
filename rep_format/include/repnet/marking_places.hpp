#pragma once

#include <span>
#include <vector>

#include "repnet/emissions.hpp"
#include "repnet/mesh.hpp"

namespace repnet {

/// The length of a guessed place, over its height.
inline constexpr int guessed_patch_aspect = 3;

/// For a vehicle whose description names no place for its marking: the flattest patch on each side
/// of the hull, or of a part that DIS does not move, such as a chassis. A side with none is left
/// out.
[[nodiscard]] std::vector<Marking> guess_marking_places(const Mesh& mesh,
                                                        std::span<const Part> parts);

}  // namespace repnet
