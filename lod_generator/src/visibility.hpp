#pragma once

#include <vector>

#include "raster.hpp"
#include "surface.hpp"

namespace repnet::lod {

/// What can be seen of a surface from all round it.
struct Visibility {
  /// How near the surface comes to the eye at each pixel of a view.
  struct DepthMap {
    View view;
    std::vector<float> nearness;
  };

  /// With `thorough` it takes more views, of more pixels.
  Visibility(const Surface& surface, bool thorough);

  std::vector<View> views;
  std::vector<Outline> outlines;     ///< For each view.
  std::vector<DepthMap> depth_maps;  ///< For some of the views.
  /// For each face: 0 if no view shows it, up to 1 if it is in plain sight. Glass hides nothing,
  /// and one part never wholly hides another, since it may move away.
  std::vector<float> exposure;
};

}  // namespace repnet::lod
