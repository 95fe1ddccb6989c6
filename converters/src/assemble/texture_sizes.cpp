#include "assemble/texture_sizes.hpp"

#include <cmath>

namespace repnet::convert {
namespace {

/// Below this a blob's row in the description outweighs what shrinking saves.
constexpr std::uint32_t least_side = 32;
/// Filtering blurs over two texels, and some faces have larger texels than the average.
constexpr double texels_within_error = 3;

}  // namespace

int halvings_for(const Image& image, float metres_per_uv, float error_m) {
  const double side = std::sqrt(static_cast<double>(image.width) * image.height);
  const double texel_m = metres_per_uv / side;
  int halvings = 0;
  while (std::ldexp(texel_m, halvings + 2) * texels_within_error <= error_m &&
         std::ldexp(side, -halvings - 2) >= least_side) {
    halvings += 2;
  }
  return halvings;
}

}  // namespace repnet::convert
