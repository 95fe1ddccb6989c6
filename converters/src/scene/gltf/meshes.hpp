#pragma once

#include "scene/gltf/accessors.hpp"
#include "scene/gltf/materials.hpp"

namespace repnet::convert::gltf_file {

/// A primitive in its default pose.
struct Piece {
  Surface surface;
  std::optional<std::size_t> bone;  ///< The place among the skin's joints of its only one.
};

struct MeshPieces {
  std::vector<Piece> pieces;
  std::size_t lines_and_points = 0;
};

/// The mesh of a node, shaped by its morph weights. With `joints`, which take the mesh to the
/// file's coordinates, it is skinned, and whatever is rigidly bound to one of them is a piece of
/// its own.
[[nodiscard]] MeshPieces read_mesh(Document& document, Materials& materials, const Json& node,
                                   std::span<const glm::dmat4> joints);

/// By its accessors' counts alone.
[[nodiscard]] std::uint64_t count_triangles(const Document& document, const Json& node);

}  // namespace repnet::convert::gltf_file
