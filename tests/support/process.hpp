#pragma once

#include <sys/types.h>

#include <chrono>
#include <csignal>
#include <optional>
#include <string>
#include <vector>

#include "support/paths.hpp"

namespace repnet::test {

using Arguments = std::vector<std::string>;

/// A child process, run without a shell, and killed when this object or the test ends.
class Process {
 public:
  explicit Process(const Arguments& command);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// The exit status, or 128 plus the signal. Kills the process if it outlasts `patience`.
  int wait(std::chrono::seconds patience = std::chrono::seconds{120});

  void send(int signal);
  /// Sends the signal and waits.
  int stop(int signal = SIGTERM);

  /// Whether `text` appears on either stream before the process ends or patience does.
  [[nodiscard]] bool wait_for(std::string_view text,
                              std::chrono::seconds patience = std::chrono::seconds{60});

  [[nodiscard]] bool running();
  [[nodiscard]] std::string out() const { return read_text(folder_ / "out"); }
  [[nodiscard]] std::string err() const { return read_text(folder_ / "err"); }

 private:
  TempFolder folder_;
  pid_t pid_ = -1;
  std::optional<int> status_;
};

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

[[nodiscard]] Outcome run(const Arguments& command);

/// The command line of a program in build/bin.
[[nodiscard]] Arguments program(std::string_view name, const Arguments& arguments);

[[nodiscard]] bool is_installed(std::string_view tool);

}  // namespace repnet::test
