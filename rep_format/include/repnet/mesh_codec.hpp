#pragma once

#include "repnet/bytes.hpp"
#include "repnet/error.hpp"
#include "repnet/limits.hpp"
#include "repnet/mesh.hpp"

namespace repnet {

/// How coarsely a mesh blob may round its attributes.
struct Quantisation {
  float position_step_m = 0.001F;  ///< The grid; coarser if 16 bits cannot span the mesh.
  float uv_step = 1.0F / 4096;
  int normal_bits = 8;
  int colour_bits = 8;
};

/// A mesh blob: a quantised, meshopt-coded GLB in a zstd frame. Every triangle is kept.
/// @pre Numbers are finite and indices are in range.
[[nodiscard]] Bytes encode_mesh(const Mesh& mesh, const Quantisation& quantisation = {});

/// The same, but to release 1 the untextured materials have this texture slot: see Level::soot.
[[nodiscard]] Bytes encode_mesh(const Mesh& mesh, const Quantisation& quantisation,
                                std::optional<std::uint32_t> soot_slot);

/// Safe on any bytes. Every primitive comes back with normals, rebuilt where none were stored.
Result<Mesh> decode_mesh(ByteView blob, const Limits& limits = {});

}  // namespace repnet
