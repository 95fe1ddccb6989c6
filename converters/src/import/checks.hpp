#pragma once

#include <set>
#include "import/frame.hpp"
#include "import/parts.hpp"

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

/// Says which of the scene's clips nothing plays, and what is lost of those that are.
void check_clips(const Scene& scene, const std::set<const SourceClip*>& played, bool is_rigged,
                 Workspace& workspace);

/// Warns of joints that contradict their part's class, and of landing gear that no position moves.
void check_joints(std::span<const FoundPart> parts, const std::filesystem::path& model,
                  Workspace& workspace);

/// The error for a state that shows no triangles, which says what its file has instead.
[[nodiscard]] Error no_triangles(const Scene& scene, std::string_view state);

/// Sets the report's counts of triangles.
void count_triangles(const View& view, const Mesh& mesh, PackReport& report);

}  // namespace repnet::convert
