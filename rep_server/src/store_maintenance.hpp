#pragma once

#include <condition_variable>
#include <thread>

#include "server_context.hpp"

namespace repnet::server {

/// Looks after the store in the background: it follows what other processes do to it, keeps it
/// within its quota, and scrubs it for damage.
class StoreMaintenance {
 public:
  explicit StoreMaintenance(ServerContext& context);

 private:
  /// False, at once, if this is being destroyed.
  bool rest(const std::stop_token& stop, Duration duration);

  void maintain(const std::stop_token& stop);
  /// Clears up after clients that gave up, and after release 1.
  Result<> tidy();
  Result<> follow_store();
  Result<> keep_within_quota();
  Result<> sweep();

  void scrub_regularly(const std::stop_token& stop);
  void scrub(const std::stop_token& stop);
  bool is_sound(const BlobEntry& entry, Checksum owner, const std::stop_token& stop);
  [[nodiscard]] bool is_listed(Checksum checksum) const;
  void note_damage(const Error& error);

  ServerContext& context_;
  std::optional<std::filesystem::file_time_type> measured_at_;  ///< The blob folder's time.
  bool is_over_quota_ = false;
  bool has_warned_of_quota_ = false;
  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::jthread maintainer_;
  std::jthread scrubber_;
};

}  // namespace repnet::server
