#pragma once

#include <glm/mat4x4.hpp>
#include <span>
#include <vector>

#include "repnet/ig/portrait.hpp"

namespace repnet::ig {

/// Takes the settings of appearance fields out of the list, and returns `bits` with those set. A
/// number is for a part or a channel, if there is one of that name.
Result<std::optional<std::uint32_t>> take_appearance(const Description& description,
                                                     std::optional<std::uint32_t> bits,
                                                     std::vector<Setting>& settings);

/// Where the settings put each part, as pose_parts() gives it. `rest` moves the others. The error
/// lists the usable names.
Result<std::vector<glm::mat4>> pose_by_name(const Description& description,
                                            std::span<const Setting> settings,
                                            const PartInputs& rest = {});

}  // namespace repnet::ig
