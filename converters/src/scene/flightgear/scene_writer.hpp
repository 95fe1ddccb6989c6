#pragma once

#include "scene/flightgear/piece.hpp"

namespace repnet::convert::flightgear {

/// The scene that a tree of pieces draws. Warns, in the name of `xml`, of the lights, animations
/// and effects that it lacks: once for each of the three.
/// @param file The file that the scene is to be known by.
Result<Scene> write_scene(const Piece& root, const std::filesystem::path& file,
                          const std::filesystem::path& xml, Workspace& workspace);

/// Adds `name` unless it is there.
void add_once(Words& names, std::string name);

}  // namespace repnet::convert::flightgear
