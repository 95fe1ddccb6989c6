#pragma once

#include <deque>
#include <mutex>
#include <string>

namespace repnet::c {

/// Holds warnings from any thread until the caller asks for them.
class WarningQueue {
 public:
  void add(std::string_view warning) {
    constexpr std::size_t max_warnings = 100;
    const std::lock_guard lock{mutex_};
    if (warnings_.size() == max_warnings) warnings_.pop_front();
    warnings_.emplace_back(warning);
  }

  /// Empty if there is none. It lasts until the next call.
  [[nodiscard]] const std::string& take() {
    const std::lock_guard lock{mutex_};
    taken_.clear();
    if (warnings_.empty()) return taken_;
    taken_ = std::move(warnings_.front());
    warnings_.pop_front();
    return taken_;
  }

 private:
  std::mutex mutex_;
  std::deque<std::string> warnings_;
  std::string taken_;
};

}  // namespace repnet::c
