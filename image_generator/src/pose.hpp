#pragma once

#include <glm/mat4x4.hpp>
#include <span>
#include <vector>

#include "repnet/ig/portrait.hpp"

namespace repnet::ig {

/// Where the settings put each part, as pose_parts() gives it. The error lists the usable names.
Result<std::vector<glm::mat4>> pose_by_name(const Description& description,
                                            std::span<const Setting> settings);

}  // namespace repnet::ig
