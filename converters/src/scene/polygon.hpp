#pragma once

#include <cstdint>
#include <glm/vec3.hpp>
#include <span>
#include <vector>

namespace repnet::convert {

/// Cuts a face into triangles that cover it once and wind as it does. It may be concave.
/// @param corners The outline, followed by each hole.
/// @param hole_starts Where each hole begins in `corners`, in rising order.
/// @return Three positions in `corners` for each triangle. An outline of n corners with no hole
///         always gives n - 2 triangles, of which some may have no area.
[[nodiscard]] std::vector<std::uint32_t> triangulate(std::span<const glm::vec3> corners,
                                                     std::span<const std::size_t> hole_starts = {});

/// Appends the triangles of a face whose corners are positions in `positions`. A corner that is
/// out of range is passed on, for SceneBuilder::add() to refuse.
void append_face(std::span<const glm::vec3> positions, std::span<const std::uint32_t> face,
                 std::vector<std::uint32_t>& indices);

}  // namespace repnet::convert
