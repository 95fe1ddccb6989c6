#pragma once

#include "scene/flightgear/piece.hpp"

namespace repnet::convert::flightgear {

/// Applies the effects and animations of one XML file to the tree of its model and sub-models.
/// @param livery The folder in which the images that it names are looked for first.
void animate(Piece& model, const Property& list, const std::filesystem::path& file,
             const std::filesystem::path& livery, Workspace& workspace);

}  // namespace repnet::convert::flightgear
