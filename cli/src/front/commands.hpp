#pragma once

#include "common/command.hpp"

namespace repnet::cli {

[[nodiscard]] Command demo_command();
[[nodiscard]] Command gateway_command();
[[nodiscard]] Command host_command();
[[nodiscard]] Command inspect_command();
[[nodiscard]] Command serve_command();
[[nodiscard]] Command verify_command();
[[nodiscard]] Command watch_command();

}  // namespace repnet::cli
