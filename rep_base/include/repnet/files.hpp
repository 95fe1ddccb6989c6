#pragma once

#include <filesystem>
#include <limits>

#include "repnet/bytes.hpp"
#include "repnet/error.hpp"
#include "repnet/path_text.hpp"

namespace repnet {

/// The error for a failed system call on `path`, with a remedy that suits `error_number`.
/// `action` completes "cannot ...", as in "read it".
[[nodiscard]] Error file_error(const std::filesystem::path& path, std::string_view action,
                               int error_number);

/// The whole of a regular file. One larger than `max_bytes` is refused before it is read.
Result<Bytes> read_file(const std::filesystem::path& path,
                        std::uint64_t max_bytes = std::numeric_limits<std::uint64_t>::max());

/// Creates `folder` and its parents, unless they exist.
Result<> make_folder(const std::filesystem::path& folder);

/// A file that appears whole or not at all. Until commit() it has no name, where the file system
/// allows that, so even a killed process leaves nothing behind.
class AtomicFile {
 public:
  enum class Readers : std::uint8_t { anyone, owner };  ///< Anyone, as far as the umask allows.

  static Result<AtomicFile> create(const std::filesystem::path& destination,
                                   Readers readers = Readers::anyone);
  AtomicFile(AtomicFile&& other) noexcept;
  AtomicFile& operator=(AtomicFile&&) = delete;
  ~AtomicFile();

  Result<> append(ByteView bytes);

  /// Puts the file in place of any other. On success it survives a power cut.
  Result<> commit();

  /// As commit(), but leaves an existing file as it is, and then returns false.
  Result<bool> commit_if_absent();

 private:
  AtomicFile(std::filesystem::path destination, int descriptor, std::filesystem::path draft);
  Result<bool> link_as(const std::filesystem::path& name) const;

  std::filesystem::path destination_;
  int descriptor_;
  std::filesystem::path draft_;  ///< Empty while the file has no name.
};

/// Writes a whole AtomicFile.
Result<> write_file(const std::filesystem::path& path, ByteView bytes);

/// A new private folder under the system's temporary one, removed with all that it holds.
class ScratchFolder {
 public:
  static Result<ScratchFolder> create();
  ScratchFolder(ScratchFolder&& other) noexcept : path_{std::exchange(other.path_, {})} {}
  ScratchFolder& operator=(ScratchFolder&&) = delete;
  ~ScratchFolder();

  [[nodiscard]] const std::filesystem::path& path() const noexcept { return path_; }

 private:
  explicit ScratchFolder(std::filesystem::path path) : path_{std::move(path)} {}
  std::filesystem::path path_;
};

}  // namespace repnet
