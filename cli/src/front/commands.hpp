#pragma once

#include "common/command.hpp"

namespace repnet::cli {

[[nodiscard]] Command demo_command();
[[nodiscard]] Command diff_command();
[[nodiscard]] Command gateway_command();
[[nodiscard]] Command gc_command();
[[nodiscard]] Command host_command();
[[nodiscard]] Command inspect_command();
[[nodiscard]] Command keygen_command();
[[nodiscard]] Command ls_command();
[[nodiscard]] Command pin_command();
[[nodiscard]] Command pull_command();
[[nodiscard]] Command push_command();
[[nodiscard]] Command rm_command();
[[nodiscard]] Command serve_command();
[[nodiscard]] Command sign_command();
[[nodiscard]] Command verify_command();
[[nodiscard]] Command watch_command();

}  // namespace repnet::cli
