#pragma once

#include "scene/scene.hpp"

namespace repnet::convert {

/// Gives the scene a livery for each other skin that lies beside its CDB textures.
void add_cdb_skins(Scene& scene, Workspace& workspace);

}  // namespace repnet::convert
