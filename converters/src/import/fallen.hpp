#pragma once

#include <optional>

#include "import/rig.hpp"
#include "repnet/convert/vehicle.hpp"

namespace repnet::convert {

/// The first state of a life form, as it lies when its fall has ended.
[[nodiscard]] SourceState fallen_state(const SourceState& intact, const std::optional<Rig>& rig);

}  // namespace repnet::convert
