#pragma once

#include <memory>
#include <mutex>

namespace repnet {

/// A setting that one thread may replace while others use it. Each keeps the value that it took.
template <class Value>
class Replaceable {
 public:
  explicit Replaceable(Value value = {}) { set(std::move(value)); }

  [[nodiscard]] std::shared_ptr<const Value> get() const {
    const std::lock_guard lock{mutex_};
    return value_;
  }

  void set(Value value) {
    auto next = std::make_shared<const Value>(std::move(value));
    const std::lock_guard lock{mutex_};
    value_.swap(next);
  }

 private:
  mutable std::mutex mutex_;
  std::shared_ptr<const Value> value_;
};

}  // namespace repnet
