#include "repnet/detail/platform/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>

#include "repnet/path_text.hpp"

namespace repnet {

std::string to_text(const std::filesystem::path& path) {
  return path.native();
}

std::filesystem::path to_path(std::string_view text) {
  return text;
}

Descriptor::~Descriptor() {
  if (number_ >= 0) ::close(number_);
}

}  // namespace repnet

namespace repnet::platform {
namespace {

int failure_of(long status) {
  return status < 0 ? errno : 0;
}

Outcome<Descriptor> opened(int number) {
  return {Descriptor{number}, failure_of(number)};
}

template <class Call>
Outcome<std::size_t> until_not_interrupted(Call call) {
  while (true) {
    const long count = call();
    if (count >= 0) return {static_cast<std::size_t>(count)};
    if (errno != EINTR) return {0, errno};
  }
}

FileFacts facts_in(const struct stat& status) {
  FileFacts facts{.size = static_cast<std::uint64_t>(status.st_size)};
  if (S_ISREG(status.st_mode)) facts.kind = FileFacts::Kind::regular;
  if (S_ISDIR(status.st_mode)) facts.kind = FileFacts::Kind::folder;
  facts.written += std::chrono::seconds{status.st_mtim.tv_sec};
  facts.written += std::chrono::nanoseconds{status.st_mtim.tv_nsec};
  return facts;
}

Outcome<Descriptor> open_folder(const std::filesystem::path& path) {
  return opened(::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
}

}  // namespace

bool is_for_want_of_room(int failure) {
  return failure == ENOSPC || failure == EDQUOT || failure == EFBIG;
}

Outcome<Descriptor> open_to_read(const std::filesystem::path& path) {
  return opened(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
}

Outcome<std::FILE*> open_stream(const std::filesystem::path& path) {
  std::FILE* stream = std::fopen(path.c_str(), "rbe");
  return {stream, stream == nullptr ? errno : 0};
}

Outcome<Descriptor> create_temporary(const std::filesystem::path& folder) {
  std::string name = folder / ".spool-XXXXXX";
  Outcome<Descriptor> file = opened(::mkostemp(name.data(), O_CLOEXEC));
  if (file.value) ::unlink(name.c_str());
  return file;
}

Outcome<std::size_t> read_at(int file, std::uint64_t offset, std::span<std::uint8_t> out) {
  return until_not_interrupted(
      [&] { return ::pread(file, out.data(), out.size(), static_cast<off_t>(offset)); });
}

Outcome<std::size_t> append(int file, ByteView bytes) {
  return until_not_interrupted([&] { return ::write(file, bytes.data(), bytes.size()); });
}

int flush(int file) {
  return failure_of(::fsync(file));
}

Outcome<FileFacts> facts_of(int file) {
  struct stat status{};
  const int failure = failure_of(::fstat(file, &status));
  return {facts_in(status), failure};
}

Outcome<FileFacts> facts_of(const std::filesystem::path& path) {
  struct stat status{};
  const int failure = failure_of(::stat(path.c_str(), &status));
  return {facts_in(status), failure};
}

int set_write_time(const std::filesystem::path& path, FileTime time) {
  const auto seconds = std::chrono::floor<std::chrono::seconds>(time);
  const std::array<timespec, 2> times{
      {{0, UTIME_OMIT}, {seconds.time_since_epoch().count(), (time - seconds).count()}}};
  return failure_of(::utimensat(AT_FDCWD, path.c_str(), times.data(), 0));
}

Outcome<Descriptor> create_draft(std::filesystem::path& name, Access access) {
  const mode_t mode = access == Access::owner ? 0600 : 0666;
  // An unnamed file can be given a name only through /proc.
  if (::access("/proc/self/fd", F_OK) == 0) {
    const int unnamed = ::open(name.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
    if (unnamed >= 0) {
      name.clear();
      return opened(unnamed);
    }
  }
  return opened(::open(name.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode));
}

int place_draft(int file, const std::filesystem::path& name,
                const std::filesystem::path& destination) {
  const std::string source = name.empty() ? "/proc/self/fd/" + std::to_string(file) : name.native();
  const int failure = failure_of(
      ::linkat(AT_FDCWD, source.c_str(), AT_FDCWD, destination.c_str(), AT_SYMLINK_FOLLOW));
  if (failure == 0 || failure == EEXIST || name.empty()) return failure;
  // FAT and some network file systems have no hard links.
  return failure_of(
      ::renameat2(AT_FDCWD, source.c_str(), AT_FDCWD, destination.c_str(), RENAME_NOREPLACE));
}

int replace_with_draft(int /*file*/, const std::filesystem::path& name,
                       const std::filesystem::path& destination) {
  return failure_of(::rename(name.c_str(), destination.c_str()));
}

int unlink_file(const std::filesystem::path& path) {
  return failure_of(::unlink(path.c_str()));
}

int create_folder(const std::filesystem::path& path, Access access) {
  return failure_of(::mkdir(path.c_str(), access == Access::owner ? 0700 : 0777));
}

int flush_folder(const std::filesystem::path& path) {
  // We may write to a drop box but not read it, and some file systems cannot flush a folder.
  const Outcome<Descriptor> folder = open_folder(path);
  if (!folder.value) return folder.failure == EACCES ? 0 : folder.failure;
  const int failure = flush(folder.value.number());
  return failure == EINVAL ? 0 : failure;
}

Outcome<Descriptor> lock_folder(const std::filesystem::path& path, bool is_shared) {
  Outcome<Descriptor> folder = open_folder(path);
  if (folder.value) {
    until_not_interrupted(
        [&] { return ::flock(folder.value.number(), is_shared ? LOCK_SH : LOCK_EX); });
  }
  return folder;
}

}  // namespace repnet::platform
