#pragma once

#include <chrono>
#include <string_view>

namespace repnet::cli {

/// Shows the steps of a long job on standard error. On a terminal each replaces the last, and the
/// line is cleared at the end. Elsewhere each has a line, once the job has proved slow.
class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  void show(std::string_view step) const;

 private:
  bool is_terminal_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace repnet::cli
