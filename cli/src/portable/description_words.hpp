#pragma once

// A description's joints and conditions, in words for people.

#include <string>

#include "repnet/appearance.hpp"
#include "repnet/part.hpp"

namespace repnet::cli {

/// "elevation: turns about (-1, 0, 0), from -5 to 20 degrees"
[[nodiscard]] std::string in_words(const Joint& joint);

/// "destroyed (0x18 under mask 0x18)"
[[nodiscard]] std::string in_words(const Condition& condition);

/// "(0, 1.413, -0.2)"
[[nodiscard]] std::string in_words(const glm::vec3& vector);

}  // namespace repnet::cli
