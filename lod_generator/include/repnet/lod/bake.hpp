#pragma once

#include <span>

#include "repnet/image.hpp"
#include "repnet/mesh.hpp"

namespace repnet::lod {

/// `coarse` with vertex colours in place of its textures and materials. Each corner takes the
/// colour that `reference` shows there, as seen from all round.
/// @pre Both meshes are clean, and `images` has an image with pixels for each of their slots.
[[nodiscard]] Mesh bake_colours(const Mesh& coarse, const Mesh& reference,
                                std::span<const Image* const> images);

}  // namespace repnet::lod
