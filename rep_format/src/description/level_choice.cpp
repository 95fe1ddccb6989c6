#include "repnet/level_choice.hpp"

#include <cmath>
#include <numbers>

namespace repnet {

double pixel_size_m(const Optics& optics, double range_m) noexcept {
  const double half_angle = optics.field_of_view_deg * std::numbers::pi / 360;
  return 2 * range_m * std::tan(half_angle) / optics.pixels;
}

std::size_t choose_level(std::span<const Level> levels, const Optics& optics, double range_m,
                         std::optional<std::size_t> on_show) noexcept {
  constexpr double share_allowed_when_coarsening = 0.8;
  const double allowed_m = optics.tolerance_pixels * pixel_size_m(optics, range_m);
  for (std::size_t level = levels.size() - 1; level > 0; --level) {
    const double share = on_show && level > *on_show ? share_allowed_when_coarsening : 1;
    if (levels[level].error_m <= share * allowed_m) return level;
  }
  return 0;
}

}  // namespace repnet
