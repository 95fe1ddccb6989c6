#include "store_faults/faulty_disk.hpp"

#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstdarg>
#include <mutex>

namespace repnet::test {
namespace {

struct Plan {
  std::mutex mutex;
  std::string folder;
  int failing = -1;
  int error = 0;
  int operations = 0;
  bool is_full = false;
};

/// Never destroyed, since files are used until the very end.
Plan& plan() {
  static Plan& one = *new Plan;
  return one;
}

enum class Kind : std::uint8_t { read, write, other };

/// The error that this operation is to have, or 0.
int fault_at(std::string_view path, Kind kind = Kind::other) {
  Plan& now = plan();
  const std::lock_guard lock{now.mutex};
  if (now.folder.empty() || !path.starts_with(now.folder)) return 0;
  if (now.is_full && kind == Kind::write) return ENOSPC;
  if (now.error == FaultyDisk::short_transfer && kind == Kind::other) return 0;
  return now.operations++ == now.failing ? now.error : 0;
}

int fault_at(int descriptor, Kind kind = Kind::other) {
  std::array<char, 512> path{};
  const std::string link = "/proc/self/fd/" + std::to_string(descriptor);
  return ::readlink(link.c_str(), path.data(), path.size() - 1) > 0 ? fault_at(path.data(), kind)
                                                                    : 0;
}

template <class Function, class... Arguments>
auto call(int fault, Function* /*ours*/, const char* name, Arguments... arguments) {
  auto* real = reinterpret_cast<Function*>(::dlsym(RTLD_NEXT, name));
  using Returned = decltype(real(arguments...));
  if (fault == 0) return real(arguments...);
  errno = fault;
  if constexpr (std::is_pointer_v<Returned>) {
    return Returned{};
  } else {
    return Returned{-1};
  }
}

}  // namespace

FaultyDisk::FaultyDisk(const std::filesystem::path& folder) {
  fail(-1, 0);
  const std::lock_guard lock{plan().mutex};
  plan().folder = folder;
}

FaultyDisk::~FaultyDisk() {
  const std::lock_guard lock{plan().mutex};
  plan().folder.clear();
  plan().is_full = false;
}

void FaultyDisk::fail(int operation, int error) {
  const std::lock_guard lock{plan().mutex};
  plan().failing = operation;
  plan().error = error;
  plan().operations = 0;
}

void FaultyDisk::set_full(bool is_full) {
  const std::lock_guard lock{plan().mutex};
  plan().is_full = is_full;
}

int FaultyDisk::operations() {
  const std::lock_guard lock{plan().mutex};
  return plan().operations;
}

}  // namespace repnet::test

using repnet::test::call;
using repnet::test::fault_at;
using repnet::test::FaultyDisk;
using repnet::test::Kind;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the library's are reserved.
extern "C" {

int open(const char* path, int flags, ...) {
  std::va_list rest;
  va_start(rest, flags);
  const bool creates = (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE;
  const mode_t mode = creates ? va_arg(rest, mode_t) : 0;
  va_end(rest);
  return call(fault_at(path), open, "open", path, flags, mode);
}

ssize_t read(int descriptor, void* bytes, size_t count) {
  const int fault = fault_at(descriptor, Kind::read);
  if (fault == FaultyDisk::short_transfer) return 0;
  return call(fault, read, "read", descriptor, bytes, count);
}

ssize_t pread(int descriptor, void* bytes, size_t count, off_t offset) {
  const int fault = fault_at(descriptor, Kind::read);
  if (fault == FaultyDisk::short_transfer) return 0;
  return call(fault, pread, "pread", descriptor, bytes, count, offset);
}

ssize_t write(int descriptor, const void* bytes, size_t count) {
  const int fault = fault_at(descriptor, Kind::write);
  const bool is_short = fault == FaultyDisk::short_transfer;
  return call(is_short ? 0 : fault, write, "write", descriptor, bytes,
              is_short ? (count + 1) / 2 : count);
}

// Nothing here cuts the power, so the wait for the disk is left out.
int fsync(int descriptor) {
  errno = fault_at(descriptor);
  return errno == 0 ? 0 : -1;
}

int stat(const char* path, struct stat* status) noexcept {
  return call(fault_at(path), stat, "stat", path, status);
}

int fstat(int descriptor, struct stat* status) noexcept {
  return call(fault_at(descriptor), fstat, "fstat", descriptor, status);
}

int linkat(int from_folder, const char* from, int to_folder, const char* to, int flags) noexcept {
  return call(fault_at(to), linkat, "linkat", from_folder, from, to_folder, to, flags);
}

int rename(const char* from, const char* to) noexcept {
  return call(fault_at(to), rename, "rename", from, to);
}

int unlink(const char* path) noexcept {
  return call(fault_at(path), unlink, "unlink", path);
}

int mkdir(const char* path, mode_t mode) noexcept {
  return call(fault_at(path), mkdir, "mkdir", path, mode);
}

int utimensat(int folder, const char* path, const timespec times[2], int flags) noexcept {
  return call(fault_at(path), utimensat, "utimensat", folder, path, times, flags);
}

DIR* fdopendir(int descriptor) {
  return call(fault_at(descriptor), fdopendir, "fdopendir", descriptor);
}

dirent* readdir(DIR* folder) {
  const int before = errno;  // By which the caller tells the end from a failure.
  const int fault = fault_at(::dirfd(folder));
  errno = before;
  return call(fault, readdir, "readdir", folder);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
