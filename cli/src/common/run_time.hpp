#pragma once

#include "common/command.hpp"
#include "repnet/time.hpp"

namespace repnet::cli {

/// How long a command runs: until SIGINT or SIGTERM, or for --seconds.
class RunTime {
 public:
  void add_option(Command& command);

  void start() { start_ = Clock::now(); }
  [[nodiscard]] bool is_limited() const noexcept { return limit_ != Duration::max(); }
  [[nodiscard]] bool is_over() const;

  /// False, at once, if the time is over.
  [[nodiscard]] bool sleep(Duration pause) const;

 private:
  Duration limit_ = Duration::max();
  Time start_{};
};

}  // namespace repnet::cli
