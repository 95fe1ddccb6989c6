#pragma once

namespace repnet::cli {

/// From now on SIGINT and SIGTERM ask for a clean stop. A second one ends the process at once.
void catch_stop_signals();

[[nodiscard]] bool stop_requested() noexcept;

}  // namespace repnet::cli
