#pragma once

#include "import/part_names.hpp"

namespace repnet::convert {

/// Where a part of this kind would turn, for a file that does not say.
/// @param mount The pivot of what carries it.
[[nodiscard]] glm::vec3 guess_pivot(const View& view, const PartNames& names, std::size_t node,
                                    const PartKind* kind, const glm::vec3& mount);

}  // namespace repnet::convert
