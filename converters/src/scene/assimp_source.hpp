#pragma once

#include <set>

#include "scene/mtl.hpp"
#include "scene/node_details.hpp"
#include "scene/obj_text.hpp"

namespace repnet::convert {

/// A model file made ready for Assimp, with all that Assimp would not pass on.
struct AssimpSource {
  std::string format;  ///< Its extension.
  std::string content;
  /// For AC3D and FBX: each node before its children.
  std::vector<NodeDetails> nodes;
  /// For OBJ: what each of Assimp's numbered materials stands for.
  std::vector<ObjPaint> paints;
  std::vector<MtlMaterial> materials;
  /// Its structure was checked, so if Assimp refuses it, that is not for damage.
  bool is_sound = false;
};

/// Reads the file of `scene`, and sets what its text says of the scene's units, axes and count.
Result<AssimpSource> prepare_for_assimp(Scene& scene, Workspace& workspace);

}  // namespace repnet::convert
