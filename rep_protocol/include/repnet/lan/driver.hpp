#pragma once

#include <memory>

#include "repnet/error.hpp"
#include "repnet/lan/machine.hpp"

namespace repnet::lan {

/// Runs one Machine on real sockets, on a thread of its own, with a further thread for each Lane.
class Driver : public Environment {
 public:
  /// Opens the sockets. Datagrams queue from this moment.
  static Result<std::unique_ptr<Driver>> open(const NetworkOptions& options);

  /// The machine must outlive stop().
  virtual void start(Machine& machine) = 0;

  /// Runs `task` on the machine's thread. Safe from any thread.
  virtual void post(Continuation task) = 0;

  /// Runs what has been posted, finishes pending writes, and joins the threads.
  virtual void stop() = 0;

  /// The options, with the default addresses filled in.
  [[nodiscard]] virtual const NetworkOptions& network() const = 0;
  [[nodiscard]] virtual std::uint64_t send_failures() const = 0;
};

}  // namespace repnet::lan
