#include "convert/progress_line.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>

namespace repnet::cli {
namespace {

constexpr const char* clear_line = "\r\x1b[K";
constexpr std::chrono::seconds quiet_time{3};

}  // namespace

ProgressLine::ProgressLine() : is_terminal_{::isatty(STDERR_FILENO) != 0} {}

ProgressLine::~ProgressLine() {
  if (is_terminal_) static_cast<void>(std::fputs(clear_line, stderr));
}

void ProgressLine::show(std::string_view step) const {
  const auto elapsed =
      std::chrono::duration_cast<std::chrono::seconds>(std::chrono::steady_clock::now() - start_);
  if (is_terminal_) {
    fmt::print(stderr, "{}[{} s] {:.66}", clear_line, elapsed.count(), step);
  } else if (elapsed >= quiet_time) {
    fmt::print(stderr, "[{} s] {}\n", elapsed.count(), step);
  }
}

}  // namespace repnet::cli
