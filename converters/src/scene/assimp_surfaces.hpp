#pragma once

#include "scene/assimp_materials.hpp"

namespace repnet::convert {

[[nodiscard]] glm::dmat4 matrix_of(const aiMatrix4x4& matrix);

/// Gives the builder's open node one of the meshes of `holder`.
Result<> add_assimp_mesh(const aiNode& holder, const aiMesh& mesh, const SourcePaint& paint,
                         std::string_view format, SceneBuilder& builder);

}  // namespace repnet::convert
