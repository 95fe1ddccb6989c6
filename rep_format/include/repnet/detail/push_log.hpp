#pragma once

#include "repnet/detail/store_layout.hpp"

namespace repnet::store_layout {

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
  struct Tags {
    std::vector<Tag> readable;
    std::vector<Error> faults;  ///< One for each of the other files.
  };

  explicit PushLog(std::filesystem::path store) : store_{std::move(store)} {}

  Result<> record(Checksum checksum, const Blob& manifest, std::uint64_t rank) const;
  Result<> record(const Tag& tag) const;
  /// Forgets that these were pushed. Their tags mean nothing from then on.
  Result<> forget(const std::set<Checksum>& checksums) const;
  /// Removes the tags and pushes of models that have been removed, which release 1 could leave
  /// behind. A model that has lost only its manifest keeps them, since it can be mended.
  Result<> drop_leftovers() const;

  /// In no order.
  Result<std::vector<Push>> pushes() const;
  /// One for each representation that was pushed, lowest rank first.
  Result<std::vector<Choice>> choices() const;
  Result<Tags> tags() const;
  Result<Blob> manifest(const Push& push) const;

  [[nodiscard]] std::filesystem::path path_of(const Push& push) const;
  [[nodiscard]] std::filesystem::path path_of(const std::string& tag_name) const;

 private:
  [[nodiscard]] std::filesystem::path rank_path(Checksum checksum) const;

  std::filesystem::path store_;
};

}  // namespace repnet::store_layout
