#pragma once

#include <vector>

#include "repnet/appearance_fields.hpp"
#include "repnet/description.hpp"

namespace repnet {

/// The appearance fields that change its switches, liveries, lights, parts or posture.
[[nodiscard]] std::vector<const appearance::Field*> followed_fields(const Description& description);

}  // namespace repnet
