#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "repnet/registry.hpp"

namespace repnet::server {

/// What was pushed, in two folders of the store. `pushes` holds each manifest byte for byte, since
/// a registry must return it by its digest, and `tags` holds the tags that people chose.
class PushLog {
 public:
  struct Push {
    Checksum checksum;
    Digest manifest;
  };
  struct Tag {
    std::string name;  ///< "REPOSITORY:TAG"
    Push push;
  };

  explicit PushLog(const std::filesystem::path& store)
      : pushes_{store / "pushes"}, tags_{store / "tags"} {}

  Result<> record(const WrappedRoot& pushed) const;
  Result<> record(const Tag& tag) const;
  /// Forgets all that concerns representations for which `is_gone` holds.
  void forget(const std::function<bool(Checksum)>& is_gone) const;

  /// Oldest first.
  [[nodiscard]] std::vector<Push> pushes() const;
  [[nodiscard]] std::vector<Tag> tags() const;
  Result<Blob> manifest(const Push& push) const;

 private:
  [[nodiscard]] std::filesystem::path path_of(const std::string& tag_name) const;

  std::filesystem::path pushes_;
  std::filesystem::path tags_;
};

}  // namespace repnet::server
