#pragma once

#include "import/part_kinds.hpp"
#include "import/view.hpp"

namespace repnet::convert {

/// Where a part of this kind would turn, for a file that does not say.
/// @param mount The pivot of what carries it.
[[nodiscard]] glm::vec3 guess_pivot(const View& view, std::size_t node, const PartKind* kind,
                                    const glm::vec3& mount);

/// Gives each of a file's joints the DIS metric and sense that its axis suggests. A part for which
/// the file gives no turn gets those of its class.
/// @param bounds Of the part's geometry.
[[nodiscard]] std::vector<Joint> settle_joints(const Part& part, const Bounds& bounds);

}  // namespace repnet::convert
