#pragma once

#include <map>
#include <mutex>
#include <optional>

#include "repnet/representation.hpp"

namespace repnet::server {

/// The roots that were read lately. Safe from any thread.
class RootCache {
 public:
  [[nodiscard]] std::optional<Root> find(Checksum checksum) const {
    const std::lock_guard lock{mutex_};
    const auto found = roots_.find(checksum);
    return found == roots_.end() ? std::nullopt : std::optional{found->second};
  }

  void keep(const Root& root) {
    const std::lock_guard lock{mutex_};
    if (roots_.size() >= max_roots) roots_.clear();
    roots_.insert_or_assign(root.checksum(), root);
  }

  void clear() {
    const std::lock_guard lock{mutex_};
    roots_.clear();
  }

 private:
  static constexpr std::size_t max_roots = 256;

  mutable std::mutex mutex_;
  std::map<Checksum, Root> roots_;
};

}  // namespace repnet::server
