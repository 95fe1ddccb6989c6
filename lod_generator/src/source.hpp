#pragma once

#include <vector>

#include "triangle_tree.hpp"
#include "visibility.hpp"

namespace repnet::lod {

/// All that is known of a mesh from which levels are made, or against which they are measured.
struct Source {
  /// @pre The surface has a face.
  Source(Surface welded, bool thorough);

  /// The piece and the island that a face, or the face that it was simplified from, belongs to.
  [[nodiscard]] std::uint32_t piece_of(const Face& face) const {
    return pieces[surface.wedge_points[face.wedges[0]]];
  }
  [[nodiscard]] std::uint32_t island_of(const Face& face) const {
    return islands[surface.wedge_points[face.wedges[0]]];
  }

  Surface surface;
  Visibility visibility;
  TriangleTree tree;  ///< Of the surface's faces.
  std::vector<std::uint32_t> pieces;
  std::vector<std::uint32_t> islands;
  std::vector<float> piece_areas;
};

}  // namespace repnet::lod
