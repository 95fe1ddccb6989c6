#include "repnet/detail/file_system.hpp"

#include <cerrno>

#include "repnet/detail/platform/files.hpp"
#include "repnet/files.hpp"

namespace repnet {
namespace fs = std::filesystem;

Result<InputFile> InputFile::open(const fs::path& path) {
  using Kind = platform::FileFacts::Kind;
  auto [file, refusal] = platform::open_to_read(path);
  if (!file) return file_error(path, "read it", refusal);
  const auto [facts, failure] = platform::facts_of(file.number());
  if (failure != 0) return file_error(path, "read it", failure);
  if (facts.kind == Kind::folder) return file_error(path, "read it", EISDIR);
  if (facts.kind != Kind::regular) {
    return Error{Errc::io, to_text(path), "it is a pipe or a device",
                 "save its content as a file first"};
  }
  return InputFile{path, std::move(file), facts.size};
}

Result<> InputFile::read(std::span<std::uint8_t> out) {
  return read_at(std::exchange(position_, position_ + out.size()), out);
}

Result<> InputFile::read_at(std::uint64_t offset, std::span<std::uint8_t> out) const {
  const std::uint64_t end = offset + out.size();
  while (!out.empty()) {
    const auto [count, failure] = platform::read_at(file_.number(), end - out.size(), out);
    if (failure != 0) return file_error(path_, "read it", failure);
    if (count == 0) {
      return Error{Errc::io, to_text(path_), "it ended before all of it had been read",
                   "check the disk, and that nothing is writing to it, and try again"};
    }
    out = out.subspan(count);
  }
  return {};
}

Result<FileStatus> status_of(const fs::path& path) {
  const auto [facts, failure] = platform::facts_of(path);
  if (failure != 0) return file_error(path, "read it", failure);
  return FileStatus{facts.size, facts.written};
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
    names.push_back(to_text(next->path().filename()));
  }
  if (failure && failure != std::errc::no_such_file_or_directory) {
    return file_error(folder, "list it", failure.default_error_condition().value());
  }
  return names;
}

Result<> remove_file(const fs::path& path) {
  const int failure = platform::unlink_file(path);
  if (failure == 0) return sync_folder(path.parent_path());
  return failure == ENOENT ? Result<>{} : file_error(path, "remove it", failure);
}

Result<FolderLock> FolderLock::take(const fs::path& folder, Mode mode) {
  auto [lock, failure] = platform::lock_folder(folder, mode == Mode::shared);
  if (!lock) return file_error(folder, "lock it", failure);
  return FolderLock{std::move(lock)};
}

Result<> sync_folder(const fs::path& folder) {
  const int failure = platform::flush_folder(folder);
  return failure == 0 ? Result<>{} : file_error(folder, "flush it to disk", failure);
}

}  // namespace repnet
