#pragma once

#include "scene/flightgear/piece.hpp"

namespace repnet::convert::flightgear {

/// The texture that each livery file gives the property of a material animation, by the livery's
/// name. The files are those of the folder Liveries, beside `file` or beside its folder.
[[nodiscard]] std::vector<std::pair<std::string, Texture>> livery_textures(
    const Property& animation, const std::filesystem::path& file, Workspace& workspace);

}  // namespace repnet::convert::flightgear
