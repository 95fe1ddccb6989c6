#pragma once

#include <set>

#include "index.hpp"

namespace repnet::server {

/// A file's time is coarse, so another change may follow unseen until this is true of it.
[[nodiscard]] bool is_settled(std::filesystem::file_time_type written);

[[nodiscard]] Blob manifest_of(const Root& root);
/// As if it were whole and merely cached.
[[nodiscard]] CatalogueEntry entry_of(const Root& root);

/// Finds out what a store holds, which other processes may change. It reads only the descriptions
/// that are new to it and to the index. For one thread at a time.
class StoreScanner {
 public:
  struct Scan {
    std::vector<CatalogueEntry> entries;  ///< Least recently used first.
    std::vector<Checksum> pins;           ///< Oldest first.
    std::vector<Checksum> removed;        ///< Since the last scan.
    bool is_complete = true;              ///< False if a file failed to be read.
  };

  StoreScanner(Store store, const Log& log);

  /// Whether a root or a pin may have come or gone since the last scan.
  [[nodiscard]] bool is_out_of_date() const { return store_.listing_times() != scanned_at_; }
  /// Those in `suspects` are read again in any case. One that cannot be read is logged and left
  /// out.
  Result<Scan> scan(const std::set<Checksum>& suspects);
  [[nodiscard]] const Index& index() const noexcept { return index_; }

 private:
  Result<Record> read_record(Checksum checksum, FileStamp stamp) const;

  Store store_;
  Log log_;
  Index index_;
  std::map<Checksum, Record> records_;
  std::set<Checksum> unreadable_;  ///< Already logged.
  std::optional<std::array<std::filesystem::file_time_type, 2>> scanned_at_;
};

}  // namespace repnet::server
