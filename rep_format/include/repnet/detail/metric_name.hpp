#pragma once

#include <array>
#include <string_view>

#include "repnet/part.hpp"

namespace repnet {

/// As a description and the command line spell it: "azimuth".
[[nodiscard]] inline std::string_view metric_name(Metric metric) {
  constexpr std::array<std::string_view, 8> names{"position", "extension", "x",         "y",
                                                  "z",        "azimuth",   "elevation", "rotation"};
  return names.at(static_cast<std::size_t>(metric) / 2);  // Metrics are the odd numbers.
}

}  // namespace repnet
