#pragma once

#include <vector>

#include "repnet/mesh.hpp"

namespace repnet {

/// Gives normals to the primitives that have none, splitting vertices along hard edges. Faces of
/// one part that touch at a position are smoothed together, across UV seams and primitives, unless
/// they meet at more than the mesh's crease angle. Triangles keep their order.
/// @pre Positions are finite and indices are in range.
void rebuild_normals(Mesh& mesh);

/// For each primitive, how far the normals rebuilt at this crease angle would be from its own: the
/// root mean square angle over its surface, or 0 if it has none. Where that is small, clear them
/// before encoding. A primitive's result does not depend on which others keep theirs.
/// @pre Positions are finite and indices are in range.
[[nodiscard]] std::vector<float> rebuilt_normal_errors_deg(const Mesh& mesh,
                                                           float crease_angle_deg);

}  // namespace repnet
