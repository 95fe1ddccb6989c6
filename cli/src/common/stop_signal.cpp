#include "common/stop_signal.hpp"

#include <atomic>

#include "repnet/detail/platform/process.hpp"

namespace repnet::cli {
namespace {

std::atomic<bool> is_stopping = false;

}  // namespace

void catch_stop_signals() {
  platform::on_stop_request([](int) { is_stopping = true; });
}

bool stop_requested() noexcept {
  return is_stopping;
}

}  // namespace repnet::cli
