#pragma once

#include "repnet/log.hpp"

namespace repnet::cli {

/// Writes to standard error, with the time of day. SPDLOG_LEVEL=debug or =warn sets how much.
[[nodiscard]] Log console_log();

}  // namespace repnet::cli
