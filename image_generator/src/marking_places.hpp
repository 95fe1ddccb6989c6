#pragma once

#include <vector>

#include "repnet/emissions.hpp"
#include "repnet/mesh.hpp"

namespace repnet::ig {

/// The length of a guessed place, over its height.
inline constexpr int guessed_patch_aspect = 3;

/// For a vehicle whose description names no place for its marking: the flattest patch on each side
/// of the hull. A side with none is left out.
[[nodiscard]] std::vector<Marking> guess_marking_places(const Mesh& mesh);

}  // namespace repnet::ig
