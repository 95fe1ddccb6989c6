#pragma once

#include <future>
#include <memory>
#include <utility>

#include "repnet/error.hpp"
#include "repnet/lan/machine.hpp"

namespace repnet::lan {

/// Runs one Machine on real sockets, on a thread of its own, with more for each WorkQueue in use.
/// It follows its interface through a change of address, and through being deleted and made again.
class Driver : public Environment {
 public:
  /// Opens the sockets. Datagrams queue from this moment.
  static Result<std::unique_ptr<Driver>> open(const NetworkOptions& options);

  /// The machine must outlive stop().
  virtual void start(Machine& machine) = 0;

  /// Runs `task` on the machine's thread. Safe from any thread.
  virtual void post(Continuation task) = 0;

  /// Runs `task` on the machine's thread, and waits for its result. Not from that thread.
  template <class Task>
  auto call(Task task) {
    std::packaged_task<decltype(task(Time{}))(Time)> packaged{std::move(task)};
    auto result = packaged.get_future();
    post([&packaged](Time now) { std::exchange(packaged, {})(now); });
    return result.get();
  }

  /// Runs what has been posted, finishes pending writes, and joins the threads.
  virtual void stop() = 0;

  /// The options as they were at the start, with the default addresses filled in.
  [[nodiscard]] virtual const NetworkOptions& network() const = 0;
};

}  // namespace repnet::lan
