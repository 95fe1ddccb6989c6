#pragma once

#include <vector>

#include "quadric.hpp"
#include "visibility.hpp"

namespace repnet::lod {

/// For each point, what it costs to move: planes that hold the visible surface, its rims, its
/// seams and its outlines in place.
[[nodiscard]] std::vector<Quadric> point_quadrics(const Surface& surface,
                                                  const Visibility& visibility);

}  // namespace repnet::lod
