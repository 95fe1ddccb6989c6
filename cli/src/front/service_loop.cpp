#include "front/service_loop.hpp"

#include <atomic>
#include <csignal>

#include "common/stop_signal.hpp"
#include "repnet/detail/catching.hpp"

namespace repnet::cli {
namespace {

std::atomic<bool> is_reload_due = false;

}  // namespace

void catch_service_signals() {
  catch_stop_signals();
  struct sigaction action{};
  action.sa_handler = [](int) { is_reload_due = true; };
  action.sa_flags = SA_RESTART;
  ::sigaction(SIGHUP, &action, nullptr);
}

void run_service(RunTime& run_time, const std::function<Result<>()>& reload, const Log& log) {
  run_time.start();
  while (run_time.sleep(std::chrono::milliseconds{50})) {
    if (!is_reload_due.exchange(false)) continue;
    if (const Result<> reloaded = catching(reload)) {
      log(Severity::info, "reloaded the tokens, keys, certificate and type names");
    } else {
      log(Severity::warning, "nothing was reloaded: " + reloaded.error().message());
    }
  }
}

}  // namespace repnet::cli
