#pragma once

#include <vector>

#include "surface.hpp"

namespace repnet::lod {

/// Each point's piece, named by its lowest point. A piece is all that edges join.
[[nodiscard]] std::vector<std::uint32_t> find_pieces(const Shape& shape);

/// Each point's island, named by its lowest point. An island is all the pieces that touch or
/// cross, to within about a hundredth of the frame's radius.
[[nodiscard]] std::vector<std::uint32_t> find_islands(const Shape& shape);

/// The area of each piece or island, by its name.
[[nodiscard]] std::vector<float> areas_of(const std::vector<std::uint32_t>& groups,
                                          const Shape& shape);

}  // namespace repnet::lod
