#pragma once

#include "portable/commands.hpp"

namespace repnet::cli {

[[nodiscard]] Command demo_command();
[[nodiscard]] Command gateway_command();
[[nodiscard]] Command gc_command();
[[nodiscard]] Command keygen_command();
[[nodiscard]] Command load_command();
[[nodiscard]] Command ls_command();
[[nodiscard]] Command map_command();
[[nodiscard]] Command pin_command();
[[nodiscard]] Command pull_command();
[[nodiscard]] Command push_command();
[[nodiscard]] Command rm_command();
[[nodiscard]] Command save_command();
[[nodiscard]] Command serve_command();
[[nodiscard]] Command sign_command();
[[nodiscard]] Command types_command();

}  // namespace repnet::cli
