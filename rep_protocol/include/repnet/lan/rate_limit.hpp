#pragma once

#include <algorithm>
#include <cstdint>

#include "repnet/time.hpp"

namespace repnet::lan {

/// Admits events at a steady rate, with bursts of up to `burst`'s worth.
class RateLimit {
 public:
  explicit RateLimit(std::uint64_t per_second, Duration burst = std::chrono::seconds{1}) noexcept
      : burst_{burst},
        interval_{Duration{std::chrono::seconds{1}} /
                  static_cast<Duration::rep>(std::max<std::uint64_t>(per_second, 1))} {}

  [[nodiscard]] bool admit(Time now) noexcept {
    if (now < next_admission()) return false;
    paid_until_ = std::max(paid_until_, now) + interval_;
    return true;
  }

  [[nodiscard]] Time next_admission() const noexcept { return paid_until_ + interval_ - burst_; }
  [[nodiscard]] bool is_idle(Time now) const noexcept { return paid_until_ <= now; }

 private:
  Duration burst_;
  Duration interval_;
  Time paid_until_ = long_ago;
};

}  // namespace repnet::lan
