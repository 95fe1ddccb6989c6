#pragma once

#include <set>
#include <string>

namespace repnet::convert {

/// Assimp skips what it cannot read, says so only in its log, and reports success. This hears that
/// log while it lasts. The log is the process's, so only one may exist at a time.
class AssimpLog {
 public:
  AssimpLog();
  AssimpLog(const AssimpLog&) = delete;
  AssimpLog& operator=(const AssimpLog&) = delete;
  ~AssimpLog();

  /// The first few messages that tell of a loss.
  [[nodiscard]] const std::set<std::string>& losses() const { return losses_; }

 private:
  std::set<std::string> losses_;
};

}  // namespace repnet::convert
