#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "repnet/text_file.hpp"
#include "repnet/words.hpp"

namespace repnet::convert {

/// The value of text that is all decimal digits.
[[nodiscard]] std::optional<unsigned> whole_number(std::string_view text);

/// Matches all of `name`, in any case. * stands for any text and ? for any one byte.
[[nodiscard]] bool glob_match(std::string_view pattern, std::string_view name);

/// "'a', 'b', 'c' and 4 more"
[[nodiscard]] std::string quoted_list(std::span<const std::string> names);

/// The appearance fields, parted by spaces, that modellers mean by a name such as "sw_HeadLights".
/// A type has at most one of the same meaning. Empty if the name suggests none.
[[nodiscard]] std::string_view fields_for_name(std::string_view name);

/// The state that modellers mean by a word such as "good", "dmg" or "wreck".
[[nodiscard]] std::optional<std::string_view> state_for_word(std::string_view word);

}  // namespace repnet::convert
