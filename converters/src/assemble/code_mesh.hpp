#pragma once

#include "repnet/bytes.hpp"
#include "repnet/mesh.hpp"

namespace repnet::convert {

struct CodedMesh {
  Bytes blob;
  std::uint32_t triangles = 0;
  float error_m = 0;  ///< The level's own, and what rounding has added to it.
  std::uint64_t decoded_bytes = 0;
};

/// Codes a level as coarsely as its error allows, leaving out the normals that a crease angle
/// rebuilds. Level 0 has an error of 0. The result states an error of at least `least_error_m`.
[[nodiscard]] CodedMesh code_mesh(Mesh mesh, float error_m, float least_error_m = 0);

/// The same for a piece of a vehicle of these bounds, which needs no finer a grid than the whole.
/// encode_mesh() says what the slot is for.
[[nodiscard]] CodedMesh code_piece(Mesh mesh, float error_m, const Bounds& whole,
                                   std::optional<std::uint32_t> soot_slot);

/// For each texture slot, the metres of surface that one unit of UV spans, on average over the
/// surface. Infinite if the UVs span nothing.
[[nodiscard]] std::vector<float> metres_per_uv(const Mesh& mesh);

/// The same for each map slot, by the units of its image.
[[nodiscard]] std::vector<float> metres_per_map_uv(const Mesh& mesh);

}  // namespace repnet::convert
