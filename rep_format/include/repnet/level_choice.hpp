#pragma once

#include <optional>
#include <span>

#include "repnet/description.hpp"

namespace repnet {

/// How finely a display or a sensor resolves the scene.
struct Optics {
  double field_of_view_deg = 45;  ///< Vertical.
  double pixels = 1080;           ///< Across that field of view.
  double tolerance_pixels = 1;    ///< The error that a level may show.
};

/// The size of one pixel at `range_m`, in metres.
[[nodiscard]] double pixel_size_m(const Optics& optics, double range_m) noexcept;

/// The coarsest level whose error is within the tolerance at `range_m`. Given the level on show,
/// it moves to a coarser one only with a fifth of the tolerance to spare, so that a vehicle at
/// the threshold does not flicker.
/// @pre `levels` is not empty, and is finest first.
[[nodiscard]] std::size_t choose_level(std::span<const Level> levels, const Optics& optics,
                                       double range_m,
                                       std::optional<std::size_t> on_show = {}) noexcept;

}  // namespace repnet
