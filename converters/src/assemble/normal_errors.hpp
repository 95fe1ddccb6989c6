#pragma once

#include "repnet/mesh.hpp"

namespace repnet::convert {

/// As rebuilt_normal_errors_deg(), but a large hull does not hide that a small faceted drum has
/// been smoothed. Each result is at least the error that flat faces reach over a hundredth of the
/// primitive's area.
[[nodiscard]] std::vector<float> normal_errors_deg(const Mesh& mesh, float crease_angle_deg);

}  // namespace repnet::convert
