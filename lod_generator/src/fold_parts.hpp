#pragma once

#include <span>

#include "repnet/mesh.hpp"
#include "repnet/part.hpp"

namespace repnet::lod {

/// Keeps the `count` parts whose movement shows most, and fixes each other to its nearest kept
/// ancestor, or to the hull.
/// @pre The mesh names only these parts, and each part's parent comes before it.
[[nodiscard]] Mesh fold_parts(Mesh mesh, std::span<const Part> parts, std::size_t count);

}  // namespace repnet::lod
