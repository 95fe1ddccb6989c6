#pragma once

// Boost 1.74 uses std::exchange without including it.
#include <utility>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <thread>
#include <vector>

#include "repnet/detail/catching.hpp"

namespace repnet::lan {

/// Threads that start at first need. Asio's own pool hangs if the system refuses one of them.
class WorkerPool {
 public:
  /// False if there is no thread to run it. `task` must not throw.
  bool post(std::size_t thread_count, const std::function<void()>& task) {
    while (threads_.size() < thread_count &&
           catching([this] { threads_.emplace_back([this] { run(); }); })) {
    }
    if (!threads_.empty()) boost::asio::post(context_, task);
    return !threads_.empty();
  }

  /// Waits for the tasks under way, and with `finishes_all` for those that are waiting too.
  void join(bool finishes_all) {
    work_.reset();
    if (!finishes_all) context_.stop();
    threads_.clear();
  }

 private:
  void run() noexcept {
    while (!catching([this] { context_.run(); })) {
    }
  }

  boost::asio::io_context context_;
  boost::asio::executor_work_guard<boost::asio::io_context::executor_type> work_{
      context_.get_executor()};
  std::vector<std::jthread> threads_;
};

}  // namespace repnet::lan
