#pragma once

#include <span>
#include <string>
#include <string_view>

namespace repnet::convert {

/// An SVG plot of decibels at evenly spaced azimuths, clockwise from dead ahead, which is up.
/// @pre There is at least one value, and all are finite.
[[nodiscard]] std::string polar_plot(std::span<const double> decibels, std::string_view unit,
                                     std::string_view title, std::string_view subtitle);

}  // namespace repnet::convert
