#pragma once

// File operations that tell "it is not there" from "we could not find out".

#include <chrono>
#include <filesystem>
#include <vector>

#include "repnet/bytes.hpp"
#include "repnet/detail/descriptor.hpp"
#include "repnet/error.hpp"
#include "repnet/path_text.hpp"

namespace repnet {

/// A regular file, read from its start.
class InputFile {
 public:
  static Result<InputFile> open(const std::filesystem::path& path);
  InputFile(std::filesystem::path path, Descriptor file, std::uint64_t size)
      : path_{std::move(path)}, file_{std::move(file)}, size_{size} {}

  [[nodiscard]] const std::filesystem::path& path() const noexcept { return path_; }
  /// As it was when opened.
  [[nodiscard]] std::uint64_t size() const noexcept { return size_; }
  /// Fills `out`. A file that ends early is an error, so that a bad read never passes for content.
  Result<> read(std::span<std::uint8_t> out);
  /// The same from any place, and on any thread.
  Result<> read_at(std::uint64_t offset, std::span<std::uint8_t> out) const;

 private:
  std::filesystem::path path_;
  Descriptor file_;
  std::uint64_t size_;
  std::uint64_t position_ = 0;
};

struct FileStatus {
  std::uint64_t size = 0;
  std::chrono::sys_time<std::chrono::nanoseconds> written;
};

/// Fails with Errc::not_found if there is no such file.
Result<FileStatus> status_of(const std::filesystem::path& path);
Result<bool> is_present(const std::filesystem::path& path);

/// In no order. A folder that does not exist is empty.
Result<std::vector<std::string>> names_in(const std::filesystem::path& folder);

/// Removes the file if it is there. On success it stays gone after a power cut.
Result<> remove_file(const std::filesystem::path& path);

/// A lock that other threads and processes respect. It does nothing where locks are not supported.
class FolderLock {
 public:
  enum class Mode : std::uint8_t { shared, exclusive };

  /// Waits for the lock.
  static Result<FolderLock> take(const std::filesystem::path& folder, Mode mode = Mode::exclusive);

 private:
  explicit FolderLock(Descriptor folder) : folder_{std::move(folder)} {}
  Descriptor folder_;
};

/// A change to a folder's names is durable only after this.
Result<> sync_folder(const std::filesystem::path& folder);

}  // namespace repnet
