#pragma once

#include <array>
#include <mutex>
#include <set>
#include <vector>

#include "repnet/audit_log.hpp"
#include "repnet/log.hpp"
#include "repnet/time.hpp"

namespace repnet::server {

/// A server's records on their way to the audit log, so that no request waits for its disk. Safe
/// from any thread.
///
/// A pull or a crossing that repeats an earlier one within the hour is left out. Records that find
/// the queue full are counted, and the count is recorded in their place.
class AuditQueue {
 public:
  AuditQueue(const std::filesystem::path& store, Log log)
      : file_{store}, is_enabled_{file_.is_enabled()}, log_{std::move(log)} {}

  [[nodiscard]] bool is_enabled() const noexcept { return is_enabled_; }
  void add(AuditRecord record);
  /// What the disk refuses is kept for the next call, and the first refusal is logged.
  void flush();

 private:
  struct Waiting {
    std::vector<AuditRecord> records;
    std::uint64_t dropped = 0;
  };

  AuditLog file_;
  bool is_enabled_;
  Log log_;

  std::mutex mutex_;
  std::array<Waiting, 3> waiting_;  ///< By topic.
  std::set<Digest> recent_;
  Time recent_until_ = long_ago;

  std::mutex flushing_;  ///< Keeps the lines in order, and guards the next.
  bool has_failed_ = false;
};

}  // namespace repnet::server
