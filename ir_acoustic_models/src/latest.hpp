#pragma once

#include <array>
#include <atomic>

namespace repnet::sound {

/// Passes the newest value from one thread to one other, with neither ever waiting. Of its three
/// buffers each thread owns one, and swaps it for the spare.
template <class T>
class Latest {
 public:
  void write(const T& value) noexcept {
    buffers_[writing_] = value;
    writing_ = spare_.exchange(writing_ | fresh, std::memory_order_acq_rel) & ~fresh;
  }

  /// Null if nothing has been written since the last call.
  [[nodiscard]] const T* read() noexcept {
    if ((spare_.load(std::memory_order_relaxed) & fresh) == 0) return nullptr;
    reading_ = spare_.exchange(reading_, std::memory_order_acq_rel) & ~fresh;
    return &buffers_[reading_];
  }

 private:
  static constexpr unsigned fresh = 4;
  static_assert(std::atomic<unsigned>::is_always_lock_free);

  std::array<T, 3> buffers_{};
  unsigned writing_ = 0;
  std::atomic<unsigned> spare_{1};
  unsigned reading_ = 2;
};

}  // namespace repnet::sound
