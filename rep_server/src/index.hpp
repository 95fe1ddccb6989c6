#pragma once

#include <filesystem>
#include <map>
#include <span>

#include "repnet/inventory.hpp"

namespace repnet::server {

/// Tells one writing of a file from another. Not its time, which records use.
struct FileStamp {
  std::uint64_t inode = 0;
  std::uint64_t size = 0;
  bool operator==(const FileStamp&) const = default;
};

/// A representation, as it was when its manifest had this stamp.
struct Record {
  CatalogueEntry entry;
  FileStamp stamp;
};

/// An SQLite file that saves a server from reading every description as it starts. It holds
/// nothing that the store's other files do not, so losing it costs only time.
class Index {
 public:
  Index(std::filesystem::path file, Log log) : file_{std::move(file)}, log_{std::move(log)} {}

  /// A damaged index is logged and removed, and gives no records.
  [[nodiscard]] std::map<Checksum, Record> read() const;
  /// A failure is only logged.
  void update(std::span<const Record> fresh, std::span<const Checksum> gone) const;

  /// The representations that have been found to decode, which saves doing it at each start.
  [[nodiscard]] std::vector<Checksum> read_decoded() const;
  void update_decoded(std::span<const Checksum> fresh, std::span<const Checksum> gone) const;

 private:
  /// Runs `write`, which says whether it worked, in one transaction.
  template <class Write>
  void transact(const char* create_table, Write write) const;
  void discard(std::string_view reason) const;

  std::filesystem::path file_;
  Log log_;
};

}  // namespace repnet::server
