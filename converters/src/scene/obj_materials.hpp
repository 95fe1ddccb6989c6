#pragma once

#include "scene/mtl.hpp"
#include "scene/obj_text.hpp"
#include "source/workspace.hpp"

namespace repnet::convert {

/// The material of each of the model's paints, from the libraries that it names. Warns of a
/// library or a material that is missing, and of one that cannot be seen.
[[nodiscard]] std::vector<MtlMaterial> load_obj_materials(const TidyObj& obj,
                                                          const std::filesystem::path& model,
                                                          Workspace& workspace);

}  // namespace repnet::convert
