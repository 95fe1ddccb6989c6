#pragma once

#include "scene/scene.hpp"

namespace repnet::convert {

/// Reads a PLY file. Assimp 5.2 keeps one texture coordinate for each vertex, and so loses seams,
/// and it overruns its memory on triangle strips.
Result<Scene> read_ply(ByteView bytes, const std::filesystem::path& file, Workspace& workspace);

}  // namespace repnet::convert
