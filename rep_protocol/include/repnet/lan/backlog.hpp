#pragma once

#include <algorithm>
#include <map>

#include "repnet/digest.hpp"
#include "repnet/time.hpp"

namespace repnet::lan {

/// How much the LAN's senders have promised us and not yet sent.
///
/// A sender with hundreds of models queued is alive, however late its offers are, and each request
/// takes time from its sending. So the longer the backlog, the longer we wait for everything. What
/// nobody has offered does not count, so a flood of made-up checksums slows nothing down.
class Backlog {
 public:
  void on_promised(Checksum checksum, Time now) { promised_[checksum] = now; }
  void erase(Checksum checksum) { promised_.erase(checksum); }

  /// Cheap enough to call often.
  void expire(Time now) {
    if (now < next_expiry_) return;
    next_expiry_ = now + std::chrono::seconds{1};
    std::erase_if(promised_, [now](const auto& entry) { return now - entry.second > lifetime; });
  }

  /// The least time to allow for an answer.
  [[nodiscard]] Duration patience() const noexcept {
    const auto count = static_cast<int>(promised_.size());
    return std::clamp<Duration>(per_model * (count - free_models), {}, longest_patience);
  }

 private:
  static constexpr int free_models = 16;
  static constexpr Duration per_model = std::chrono::milliseconds{10};
  static constexpr Duration longest_patience = std::chrono::seconds{3};
  static constexpr Duration lifetime = std::chrono::seconds{15};

  std::map<Checksum, Time> promised_;
  Time next_expiry_ = long_ago;
};

}  // namespace repnet::lan
