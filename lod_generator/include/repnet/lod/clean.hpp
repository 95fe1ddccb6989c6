#pragma once

#include "repnet/error.hpp"
#include "repnet/mesh.hpp"

namespace repnet::lod {

/// The same picture from the least data. Triangles without area and exact repeats go; equal
/// materials, primitives and vertices are joined; unused ones go, as do UVs that no texture reads
/// and normals that are not directions. A second face with another winding, material or UVs stays.
///
/// Fails on a number that is not finite, an index out of range, or a mesh with no area at all.
Result<Mesh> clean(const Mesh& mesh);

}  // namespace repnet::lod
