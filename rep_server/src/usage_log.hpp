#pragma once

#include <mutex>
#include <set>
#include <utility>

#include "repnet/store.hpp"

namespace repnet::server {

/// Gathers which representations were used, for eviction to go by, so that answering a request
/// writes nothing. Safe from any thread.
class UsageLog {
 public:
  /// @pre The store lists it, which bounds what a flood of requests can add.
  void note(Checksum checksum) {
    const std::lock_guard lock{mutex_};
    used_.insert(checksum);
  }

  void flush(const Store& store) {
    std::unique_lock lock{mutex_};
    const std::set<Checksum> used = std::exchange(used_, {});
    lock.unlock();
    for (const Checksum checksum : used) store.touch(checksum);
  }

 private:
  std::mutex mutex_;
  std::set<Checksum> used_;
};

}  // namespace repnet::server
