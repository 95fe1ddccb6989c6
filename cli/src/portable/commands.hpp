#pragma once

// The commands that need no server, importer or OpenGL, and so are built for every system.

#include "common/command.hpp"

namespace repnet::cli {

[[nodiscard]] Command announce_command();
[[nodiscard]] Command diff_command();
[[nodiscard]] Command doctor_command();
[[nodiscard]] Command host_command();
[[nodiscard]] Command inspect_command();
[[nodiscard]] Command verify_command();
[[nodiscard]] Command watch_command();

}  // namespace repnet::cli
