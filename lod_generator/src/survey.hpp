#pragma once

#include <vector>

#include "raster.hpp"
#include "surface.hpp"

namespace repnet::lod {

/// What can be seen of a surface from all round it.
struct Survey {
  explicit Survey(const Surface& surface);

  /// Whether the surface covers this projected point in the view at this position.
  [[nodiscard]] bool covers(std::size_t view, const glm::vec3& projected) const {
    return outlines[view][views[view].pixel_at(projected)];
  }

  std::vector<View> views;
  std::vector<std::vector<bool>> outlines;
  /// For each face: 0 if no view shows it, up to 1 if it is in plain sight. Glass hides nothing,
  /// and one part never wholly hides another, since it may move away.
  std::vector<float> exposure;
};

}  // namespace repnet::lod
