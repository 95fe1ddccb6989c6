#pragma once

#include <string>
#include <string_view>

namespace repnet {

/// How a message refers to an option: "the option 'interface'" for a library's caller, and
/// "--interface" in repnet's own programs.
[[nodiscard]] std::string option_name(std::string_view name);

/// The remedy for input that is over the limit of this name.
[[nodiscard]] std::string how_to_raise(std::string_view limit);

/// For a program whose flags are the options' names. Call it before starting a thread.
void name_options_as_flags() noexcept;

}  // namespace repnet
