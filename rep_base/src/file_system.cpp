#include "repnet/detail/file_system.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "repnet/files.hpp"

namespace repnet {
namespace fs = std::filesystem;

Result<InputFile> InputFile::open(const fs::path& path) {
  // Without O_NONBLOCK, opening a pipe would wait for a writer.
  Descriptor file{::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC)};
  struct stat status{};
  if (!file || ::fstat(file.number(), &status) != 0) return file_error(path, "read it", errno);
  if (S_ISDIR(status.st_mode)) return file_error(path, "read it", EISDIR);
  if (!S_ISREG(status.st_mode)) {
    return Error{Errc::io, path, "it is a pipe or a device", "save its content as a file first"};
  }
  return InputFile{path, std::move(file), static_cast<std::uint64_t>(status.st_size)};
}

Result<> InputFile::read(std::span<std::uint8_t> out) {
  return read_at(std::exchange(position_, position_ + out.size()), out);
}

Result<> InputFile::read_at(std::uint64_t offset, std::span<std::uint8_t> out) const {
  const std::uint64_t end = offset + out.size();
  while (!out.empty()) {
    const ssize_t count =
        ::pread(file_.number(), out.data(), out.size(), static_cast<off_t>(end - out.size()));
    if (count < 0 && errno != EINTR) return file_error(path_, "read it", errno);
    if (count == 0) {
      return Error{Errc::io, path_, "it ended before all of it had been read",
                   "check the disk, and that nothing is writing to it, and try again"};
    }
    if (count > 0) out = out.subspan(count);
  }
  return {};
}

Result<FileStatus> status_of(const fs::path& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0) return file_error(path, "read it", errno);
  FileStatus found{static_cast<std::uint64_t>(status.st_size)};
  found.written += std::chrono::seconds{status.st_mtim.tv_sec};
  found.written += std::chrono::nanoseconds{status.st_mtim.tv_nsec};
  return found;
}

Result<bool> is_present(const fs::path& path) {
  const Result<FileStatus> status = status_of(path);
  if (!status && status.error().code != Errc::not_found) return status.error();
  return static_cast<bool>(status);
}

Result<std::vector<std::string>> names_in(const fs::path& folder) {
  std::vector<std::string> names;
  std::error_code failure;
  for (fs::directory_iterator next{folder, failure}; !failure && next != fs::directory_iterator{};
       next.increment(failure)) {
    names.push_back(next->path().filename());
  }
  if (failure && failure != std::errc::no_such_file_or_directory) {
    return file_error(folder, "list it", failure.value());
  }
  return names;
}

Result<> remove_file(const fs::path& path) {
  if (::unlink(path.c_str()) == 0) return sync_folder(path.parent_path());
  return errno == ENOENT ? Result<>{} : file_error(path, "remove it", errno);
}

Result<FolderLock> FolderLock::take(const fs::path& folder, Mode mode) {
  Descriptor opened{::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)};
  if (!opened) return file_error(folder, "lock it", errno);
  while (::flock(opened.number(), mode == Mode::shared ? LOCK_SH : LOCK_EX) != 0 &&
         errno == EINTR) {
  }
  return FolderLock{std::move(opened)};
}

Result<> sync_folder(const fs::path& folder) {
  const Descriptor opened{::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)};
  // We may write to a drop box but not read it, and some file systems cannot flush a folder.
  if (opened ? ::fsync(opened.number()) == 0 || errno == EINVAL : errno == EACCES) return {};
  return file_error(folder, "flush it to disk", errno);
}

}  // namespace repnet
