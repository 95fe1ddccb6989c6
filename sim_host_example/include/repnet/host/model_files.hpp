#pragma once

#include <filesystem>
#include <map>

#include "repnet/log.hpp"
#include "repnet/publisher.hpp"

namespace repnet::host {

/// Keeps .rep files published as they change on disk.
class ModelFiles {
 public:
  /// Reads the file, unless it has been added before.
  Result<> add(const std::filesystem::path& file, const Limits& limits);

  void publish_all(Publisher& publisher) const;
  /// A file that can no longer be read is logged, and its last good model stays published.
  void republish_changed(Publisher& publisher, const Limits& limits, const Log& log);

  /// @pre The file has been added.
  [[nodiscard]] const StreamedRepresentation& at(const std::filesystem::path& file) const {
    return files_.at(file).representation;
  }

 private:
  using Stamp = std::pair<std::filesystem::file_time_type, std::uintmax_t>;
  struct File {
    Stamp stamp;
    StreamedRepresentation representation;
  };

  [[nodiscard]] static Stamp stamp_of(const std::filesystem::path& file);
  [[nodiscard]] bool holds(Checksum checksum) const;

  std::map<std::filesystem::path, File> files_;
};

}  // namespace repnet::host
