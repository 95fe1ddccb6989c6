#pragma once

#include <assimp/scene.h>

#include "scene/scene.hpp"

namespace repnet::convert {

/// Gives the builder's open node one of the source's meshes.
Result<> add_assimp_mesh(const aiScene& source, const aiMesh& mesh, Scene& scene,
                         SceneBuilder& builder);

}  // namespace repnet::convert
