#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "repnet/description.hpp"

namespace repnet {

/// A plausible "flash", "tracer", "impact", "dust", "smoke" or "flame", with its usual trigger.
[[nodiscard]] std::optional<Effect> typical_effect(std::string_view kind);

/// The description's effects, and derived ones for each trigger for which it has none.
[[nodiscard]] std::vector<Effect> effects_of(const Description& description);

}  // namespace repnet
