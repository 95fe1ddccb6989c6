#pragma once

#include <span>

#include "repnet/image.hpp"
#include "repnet/mesh.hpp"

namespace repnet::lod {

/// `coarse` with vertex colours in place of its textures and materials. Each corner takes the
/// colour that `reference` shows there, as seen from all round. Faces are two-sided, and turned to
/// show their fronts.
/// @pre Both meshes are clean, and `images` has an image with pixels for each of their slots.
[[nodiscard]] Mesh bake_colours(const Mesh& coarse, const Mesh& reference,
                                std::span<const Image* const> images);

/// The size that a pixel must have to hide the colours that baking has lost, or 0 if none are
/// missed. It is at most a thirtieth of the model.
/// @pre As for `bake_colours`.
[[nodiscard]] float colour_error_m(const Mesh& baked, const Mesh& reference,
                                   std::span<const Image* const> images);

}  // namespace repnet::lod
