#include "common/run_time.hpp"

#include <thread>

#include "common/network_options.hpp"
#include "common/stop_signal.hpp"

namespace repnet::cli {

void RunTime::add_option(Command& command) {
  command.option("--seconds", "S", into_seconds(limit_), "Stop after this long");
}

bool RunTime::is_over() const {
  return stop_requested() || Clock::now() - start_ >= limit_;
}

bool RunTime::sleep(Duration pause) const {
  if (is_over()) return false;
  std::this_thread::sleep_for(pause);
  return true;
}

}  // namespace repnet::cli
