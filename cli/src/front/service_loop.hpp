#pragma once

#include "common/run_time.hpp"
#include "repnet/log.hpp"

namespace repnet::cli {

/// From now on SIGINT and SIGTERM ask for a clean stop, and SIGHUP for a reload.
void catch_service_signals();

/// Returns when the time is over. Until then it calls `reload` at each SIGHUP, and logs how it
/// went.
void run_service(RunTime& run_time, const std::function<Result<>()>& reload, const Log& log);

}  // namespace repnet::cli
