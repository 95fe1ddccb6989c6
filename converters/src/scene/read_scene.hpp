#pragma once

#include "scene/scene.hpp"

namespace repnet::convert {

/// Reads one model file as it stands: read_scene() without FlightGear's XML.
Result<Scene> read_model_file(const std::filesystem::path& file, Workspace& workspace);

}  // namespace repnet::convert
