#pragma once

#include "scene/scene.hpp"

namespace repnet::convert::flightgear {

/// Reads one of FlightGear's XML files with its model, sub-models and animations, or an AC3D model
/// with the XML beside it that describes it, if there is any.
Result<Scene> read(const std::filesystem::path& file, Workspace& workspace);

/// Gives `state`, if it is an AC3D model with no XML, the offsets that XML gave to `vehicle`. A
/// wreck must lie where the vehicle stood.
void share_offsets(const Scene& vehicle, Scene& state, const Workspace& workspace);

}  // namespace repnet::convert::flightgear
