#include "scene/scene.hpp"

namespace repnet::convert {

Result<Scene> read_gltf(const std::filesystem::path& file, Workspace& workspace) {
  return read_with_assimp(file, workspace);
}

}  // namespace repnet::convert
