#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace repnet {

using Words = std::vector<std::string>;

/// A name's words and numbers, in lower case: "DOF_leftWheel01" gives dof, left, wheel and 01.
[[nodiscard]] Words words_of(std::string_view name);

/// Whether `word` is in `list`, whose items are parted by spaces.
[[nodiscard]] bool among(std::string_view word, std::string_view list);
[[nodiscard]] bool any_among(const Words& words, std::string_view list);

}  // namespace repnet
