#pragma once

#include <assimp/scene.h>

#include "scene/assimp_source.hpp"

namespace repnet::convert {

/// What a material decides about the faces that it is on.
struct SourcePaint {
  Material material;  ///< With no texture and no maps.
  std::vector<SourceMap> maps;
  std::vector<std::string> dropped;  ///< As in Node.
  bool flat = false;
  bool infer_alpha = true;
};

/// Reads one of Assimp's materials, and adds its images to the scene's textures.
[[nodiscard]] SourcePaint read_assimp_material(const aiScene& imported, unsigned index,
                                               const AssimpSource& source, Scene& scene,
                                               SceneBuilder& builder);

}  // namespace repnet::convert
