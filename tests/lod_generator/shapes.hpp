#pragma once

#include <cstdint>

#include "repnet/mesh.hpp"

namespace repnet::test {

/// A closed ball of about 4 x rings x rings triangles, with UVs that wrap once round it.
[[nodiscard]] Primitive ball(glm::vec3 centre, float radius, int rings);

/// A flat sheet of 2 x cells x cells triangles that faces along `across` x `up`. UVs span 0 to 1.
[[nodiscard]] Primitive sheet(glm::vec3 corner, glm::vec3 across, glm::vec3 up, int cells);

/// An open tube of 16 x `lengths` triangles along +Y.
[[nodiscard]] Primitive pole(glm::vec3 foot, float radius, float height, int lengths);

/// Random triangles over a few shared points: every kind of edge and fan that is not manifold.
[[nodiscard]] Primitive tangle(std::uint32_t seed, int points, int triangles);

/// With default materials enough for the primitives.
[[nodiscard]] Mesh mesh_of(std::vector<Primitive> primitives);

}  // namespace repnet::test
