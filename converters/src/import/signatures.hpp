#pragma once

#include "import/parts.hpp"
#include "repnet/convert/vehicle.hpp"

namespace repnet::convert {

/// What the settings of signatures refer to.
struct ImportedModel {
  std::vector<const Scene*> scenes;
  std::span<const FoundPart> parts;
  Frame frame;
};

/// Gives the vehicle its zones and their channels, and its sounds, effects and reflectors. An error
/// names the line of vehicle.toml.
/// @pre The vehicle has its states and its own channels.
Result<> add_signatures(const SignatureSettings& settings, const ImportedModel& model,
                        Workspace& workspace, Vehicle& vehicle);

}  // namespace repnet::convert
