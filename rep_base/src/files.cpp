#include "repnet/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <random>

#include "repnet/detail/file_system.hpp"
#include "repnet/detail/option_name.hpp"
#include "repnet/try.hpp"

namespace repnet {
namespace fs = std::filesystem;
namespace {

fs::path folder_of(const fs::path& file) {
  return file.has_parent_path() ? file.parent_path() : ".";
}

fs::path draft_name(const fs::path& destination) {
  std::random_device entropy;
  return folder_of(destination) / fmt::format(".draft-{:08x}{:08x}", entropy(), entropy());
}

std::string_view remedy_for(int error_number) {
  switch (error_number) {
    case ENOENT:
    case ENOTDIR:
      return "check the path, and that its folder exists";
    case EISDIR:
      return "name a file, not a folder";
    case EEXIST:
      return "choose another name, or remove what is there";
    case EACCES:
    case EPERM:
    case EROFS:
      return "check its permissions, or choose another place";
    case ENOSPC:
    case EDQUOT:
    case EFBIG:
      return "free some disk space, or choose another place";
    default:
      return "check the disk and try again";
  }
}

}  // namespace

Error file_error(const fs::path& path, std::string_view action, int error_number) {
  return {
      .code = error_number == ENOENT ? Errc::not_found : Errc::io,
      .file = path,
      .cause = fmt::format("cannot {} ({})", action, std::generic_category().message(error_number)),
      .remedy = std::string{remedy_for(error_number)}};
}

Result<Bytes> read_file(const fs::path& path, std::uint64_t max_bytes) {
  REPNET_TRY(InputFile file, InputFile::open(path));
  const std::uint64_t size = file.size();
  if (size > max_bytes) {
    return Error{
        Errc::limit_exceeded, path,
        fmt::format("it has {} bytes, and at most {} are allowed", size, max_bytes),
        "check that it is the right file, or raise the limit with " + option_name("limit")};
  }
  Bytes bytes(size);
  REPNET_CHECK(file.read(bytes));
  return bytes;
}

Result<> make_folder(const fs::path& folder) {
  std::error_code failure;
  if (folder.empty() || fs::is_directory(folder, failure)) return {};
  if (folder.parent_path() != folder) REPNET_CHECK(make_folder(folder.parent_path()));
  if (::mkdir(folder.c_str(), 0777) != 0) {
    const int error_number = errno;
    if (!fs::is_directory(folder, failure))
      return file_error(folder, "make this folder", error_number);
  }
  return sync_folder(folder_of(folder));
}

AtomicFile::AtomicFile(fs::path destination, int descriptor, fs::path draft)
    : destination_{std::move(destination)}, descriptor_{descriptor}, draft_{std::move(draft)} {}

AtomicFile::AtomicFile(AtomicFile&& other) noexcept
    : destination_{std::move(other.destination_)},
      descriptor_{std::exchange(other.descriptor_, -1)},
      draft_{std::exchange(other.draft_, {})} {}

AtomicFile::~AtomicFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
  if (!draft_.empty()) ::unlink(draft_.c_str());
}

Result<AtomicFile> AtomicFile::create(const fs::path& destination, Readers readers) {
  const mode_t file_mode = readers == Readers::owner ? 0600 : 0666;
  std::error_code ignored;
  if (fs::is_other(destination, ignored)) {
    return Error{Errc::io, destination, "it is a pipe or a device", "name an ordinary file"};
  }
  // An unnamed file can be given a name only through /proc.
  if (::access("/proc/self/fd", F_OK) == 0) {
    const int unnamed =
        ::open(folder_of(destination).c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, file_mode);
    if (unnamed >= 0) return AtomicFile{destination, unnamed, {}};
  }
  fs::path draft = draft_name(destination);
  const int named = ::open(draft.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, file_mode);
  if (named < 0) return file_error(destination, "write it", errno);
  return AtomicFile{destination, named, std::move(draft)};
}

Result<> AtomicFile::append(ByteView bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return file_error(destination_, "write it", errno);
    if (written > 0) bytes = bytes.subspan(written);
  }
  return {};
}

Result<> AtomicFile::commit() {
  REPNET_TRY(const bool was_absent, commit_if_absent());
  if (was_absent) return {};
  if (draft_.empty()) {
    const fs::path draft = draft_name(destination_);
    REPNET_CHECK(link_as(draft));
    draft_ = draft;
  }
  if (::rename(draft_.c_str(), destination_.c_str()) != 0) {
    return file_error(destination_, "replace it", errno);
  }
  draft_.clear();
  return sync_folder(folder_of(destination_));
}

Result<bool> AtomicFile::commit_if_absent() {
  if (::fsync(descriptor_) != 0) return file_error(destination_, "flush it to disk", errno);
  REPNET_TRY(const bool linked, link_as(destination_));
  if (linked) REPNET_CHECK(sync_folder(folder_of(destination_)));
  return linked;
}

Result<bool> AtomicFile::link_as(const fs::path& name) const {
  const fs::path source =
      draft_.empty() ? fmt::format("/proc/self/fd/{}", descriptor_) : draft_.string();
  if (::linkat(AT_FDCWD, source.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0)
    return true;
  // FAT and some network file systems have no hard links.
  if (errno != EEXIST && !draft_.empty() &&
      ::renameat2(AT_FDCWD, source.c_str(), AT_FDCWD, name.c_str(), RENAME_NOREPLACE) == 0) {
    return true;
  }
  if (errno == EEXIST) return false;
  return file_error(destination_, "write it", errno);
}

Result<> write_file(const fs::path& path, ByteView bytes) {
  REPNET_TRY(AtomicFile file, AtomicFile::create(path));
  REPNET_CHECK(file.append(bytes));
  return file.commit();
}

Result<ScratchFolder> ScratchFolder::create() {
  std::error_code unusable;
  const fs::path parent = fs::temp_directory_path(unusable);
  std::string name = (unusable ? "/tmp" : parent) / "repnet-XXXXXX";
  if (::mkdtemp(name.data()) == nullptr) return file_error(name, "make this folder", errno);
  return ScratchFolder{name};
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  if (!path_.empty()) fs::remove_all(path_, ignored);
}

}  // namespace repnet
