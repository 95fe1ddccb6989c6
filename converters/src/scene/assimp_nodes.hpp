#pragma once

#include <assimp/scene.h>

#include "scene/assimp_source.hpp"

namespace repnet::convert {

/// Gives `scene` the nodes that Assimp read from `source`, with their surfaces.
/// @param root_transform Goes before that of Assimp's root.
Result<> add_assimp_nodes(const aiScene& imported, const AssimpSource& source,
                          const glm::dmat4& root_transform, Scene& scene, const Limits& limits);

}  // namespace repnet::convert
