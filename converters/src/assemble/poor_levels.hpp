#pragma once

#include "repnet/convert/vehicle.hpp"

namespace repnet::convert {

/// Takes out those of the modeller's coarser levels that generated ones clearly better, and returns
/// a note for each state or skin that has lost some.
[[nodiscard]] std::vector<std::string> drop_poor_levels(Vehicle& vehicle);

}  // namespace repnet::convert
