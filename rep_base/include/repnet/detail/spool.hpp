#pragma once

#include "repnet/blob_handle.hpp"
#include "repnet/detail/file_system.hpp"

namespace repnet {

/// Bytes that are gathered in a file with no name, to keep them out of memory. From the first write
/// that the disk refuses they are kept in memory after all, so nothing is lost. Use it from one
/// thread at a time.
class Spool {
 public:
  /// Touches no disk.
  explicit Spool(std::filesystem::path folder) : folder_{std::move(folder)} {}

  [[nodiscard]] const std::filesystem::path& folder() const noexcept { return folder_; }

  /// Null until it has been made. Any thread may read its first written() bytes.
  [[nodiscard]] const std::shared_ptr<const InputFile>& file() const noexcept { return file_; }
  [[nodiscard]] std::uint64_t written() const noexcept { return written_; }

  void append(ByteView bytes);
  /// @pre These bytes have been appended.
  Result<> read_at(std::uint64_t offset, std::span<std::uint8_t> out) const;
  /// All that has been appended. The spool is of no more use.
  Result<BlobHandle> finish();

 private:
  void open();

  std::filesystem::path folder_;
  std::shared_ptr<const InputFile> file_;
  int descriptor_ = -1;  ///< Of `file_`.
  std::uint64_t written_ = 0;
  Bytes refused_;
};

}  // namespace repnet
