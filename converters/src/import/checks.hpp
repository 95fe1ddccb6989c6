#pragma once

#include "import/frame.hpp"
#include "import/view.hpp"

namespace repnet::convert {

/// Warns if level 0 is too large or too small for its type, or if one node dwarfs the rest.
void check_size(const View& view, const Frame& frame, std::span<const EntityType> types,
                Workspace& workspace);

/// Warns of a ship that seems to face backwards. Formats have customs, but no file states its bow.
void check_heading(const View& view, const Frame& frame, std::span<const EntityType> types,
                   Workspace& workspace);

/// Warns of all that the scene holds and no state shows, and of what no mesh can hold.
/// @param shown The nodes that some state shows, at whatever distance.
/// @param moving The nodes that are parts, or lie in one that spins.
void check_losses(const Scene& scene, const NodeSet& shown, const NodeSet& moving,
                  Workspace& workspace);

/// Sets the report's counts of triangles.
void count_triangles(const View& view, const Mesh& mesh, PackReport& report);

}  // namespace repnet::convert
