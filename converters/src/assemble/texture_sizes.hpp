#pragma once

#include "repnet/image.hpp"

namespace repnet::convert {

/// How many times to halve an image for a level. A level is shown once its error fits in a pixel,
/// so a texel may be a fair share of that error. Sizes go by quarters of a side, to keep them few.
[[nodiscard]] int halvings_for(const Image& image, float metres_per_uv, float error_m);

}  // namespace repnet::convert
