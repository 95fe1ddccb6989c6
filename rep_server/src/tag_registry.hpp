#pragma once

#include <map>
#include <mutex>
#include <set>

#include "repnet/detail/push_log.hpp"

namespace repnet::server {

using store_layout::PushLog;

/// Finds a push by the tag that someone chose for it, or by the digest of its manifest. Safe from
/// any thread.
class TagRegistry {
 public:
  using Push = PushLog::Push;

  /// `tag` is "REPOSITORY:TAG", or empty.
  void add(const Push& push, const std::string& tag);
  void replace(std::span<const Push> pushes, std::span<const PushLog::Tag> tags);

  /// `reference` is a tag or a digest.
  [[nodiscard]] std::optional<Push> find(const std::string& repository,
                                         const std::string& reference) const;
  [[nodiscard]] std::set<std::string> tags_in(const std::string& repository) const;
  [[nodiscard]] std::set<std::string> repositories() const;

 private:
  mutable std::mutex mutex_;
  std::map<std::string, Push> by_tag_;
  std::map<Digest, Push> by_manifest_;
};

}  // namespace repnet::server
