#pragma once

#include "repnet/image.hpp"

namespace repnet::convert {

/// How many times to halve an image for a level. A level is shown once its error fits in a pixel,
/// so a texel may be a fair share of that error. Sizes go by quarters of a side, to keep them few.
[[nodiscard]] int halvings_for(const Image& image, float metres_per_uv, float error_m);

/// Each pixel is the mean of those it covers, in linear light, with clear ones counting least.
[[nodiscard]] Image shrink(const Image& image, int halvings);

/// The same for a map whose channels are numbers, and not colours.
[[nodiscard]] Image shrink_numbers(const Image& image, int halvings);

}  // namespace repnet::convert
