#pragma once

#include <set>

#include "repnet/detail/mappings.hpp"
#include "repnet/log.hpp"

namespace repnet::server {

/// Follows a store's mappings, which other processes change. For one thread at a time.
class MappingWatch {
 public:
  MappingWatch(std::filesystem::path store, Log log)
      : store_{std::move(store)}, log_{std::move(log)} {}

  /// Reads them if their file has changed, and says whether they have. If it cannot be read, the
  /// last ones stay and the log says why.
  bool refresh();
  /// Tells the log, once, of each mapped model that `is_usable` denies.
  void warn_of_missing(const std::function<bool(Checksum)>& is_usable);

  [[nodiscard]] const store_layout::Mappings& mappings() const noexcept { return mappings_; }

 private:
  std::filesystem::path store_;
  Log log_;
  store_layout::Mappings mappings_;
  std::optional<std::filesystem::file_time_type> settled_at_;  ///< The file's time, when read.
  bool has_failed_ = false;
  std::set<Checksum> missing_;
};

}  // namespace repnet::server
