#include "common/stop_signal.hpp"

#include <atomic>
#include <csignal>

namespace repnet::cli {
namespace {

std::atomic<bool> is_stopping = false;

}  // namespace

void catch_stop_signals() {
  struct sigaction action{};
  action.sa_handler = [](int) { is_stopping = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  for (const int signal : {SIGINT, SIGTERM}) ::sigaction(signal, &action, nullptr);
}

bool stop_requested() noexcept {
  return is_stopping;
}

}  // namespace repnet::cli
