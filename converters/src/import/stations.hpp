#pragma once

#include "import/lights.hpp"
#include "import/settings.hpp"

namespace repnet::convert {

/// Gives the description its stations and its anchor: those of vehicle.toml, or else CDB's points.
/// @param levels Of the first state, finest first.
Result<> add_stations(const Settings& settings, std::span<const PartedView> levels,
                      std::span<const FoundPart> parts, const Frame& frame, Workspace& workspace,
                      Description& description);

}  // namespace repnet::convert
