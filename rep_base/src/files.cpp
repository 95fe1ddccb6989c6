#include "repnet/files.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <random>

#include "repnet/detail/file_system.hpp"
#include "repnet/detail/option_name.hpp"
#include "repnet/detail/platform/files.hpp"
#include "repnet/try.hpp"

namespace repnet {
namespace fs = std::filesystem;
namespace {

fs::path folder_of(const fs::path& file) {
  return file.has_parent_path() ? file.parent_path() : ".";
}

std::string random_name(std::string_view prefix) {
  std::random_device entropy;
  return fmt::format("{}{:08x}{:08x}", prefix, entropy(), entropy());
}

fs::path draft_name(const fs::path& destination) {
  return folder_of(destination) / random_name(".draft-");
}

bool is_folder(const fs::path& path) {
  return platform::facts_of(path).value.kind == platform::FileFacts::Kind::folder;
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
    case EBUSY:
      return "close the program that has it open";
    default:
      return platform::is_for_want_of_room(error_number)
                 ? "free some disk space, or choose another place"
                 : "check the disk and try again";
  }
}

}  // namespace

Error file_error(const fs::path& path, std::string_view action, int error_number) {
  return {
      .code = error_number == ENOENT ? Errc::not_found : Errc::io,
      .file = to_text(path),
      .cause = fmt::format("cannot {} ({})", action, std::generic_category().message(error_number)),
      .remedy = std::string{remedy_for(error_number)}};
}

Result<Bytes> read_file(const fs::path& path, std::uint64_t max_bytes) {
  REPNET_TRY(InputFile file, InputFile::open(path));
  const std::uint64_t size = file.size();
  if (size > max_bytes) {
    return Error{
        Errc::limit_exceeded, to_text(path),
        fmt::format("it has {} bytes, and at most {} are allowed", size, max_bytes),
        "check that it is the right file, or raise the limit with " + option_name("limit")};
  }
  Bytes bytes(size);
  REPNET_CHECK(file.read(bytes));
  return bytes;
}

Result<> make_folder(const fs::path& folder) {
  if (folder.empty() || is_folder(folder)) return {};
  if (folder.parent_path() != folder) REPNET_CHECK(make_folder(folder.parent_path()));
  const int failure = platform::create_folder(folder, platform::Access::anyone);
  if (failure != 0 && !is_folder(folder)) return file_error(folder, "make this folder", failure);
  return sync_folder(folder_of(folder));
}

AtomicFile::AtomicFile(fs::path destination, int descriptor, fs::path draft)
    : destination_{std::move(destination)}, descriptor_{descriptor}, draft_{std::move(draft)} {}

AtomicFile::AtomicFile(AtomicFile&& other) noexcept
    : destination_{std::move(other.destination_)},
      descriptor_{std::exchange(other.descriptor_, -1)},
      draft_{std::exchange(other.draft_, {})} {}

AtomicFile::~AtomicFile() {
  static_cast<void>(Descriptor{descriptor_});
  if (!draft_.empty()) platform::unlink_file(draft_);
}

Result<AtomicFile> AtomicFile::create(const fs::path& destination, Readers readers) {
  std::error_code ignored;
  if (fs::is_other(destination, ignored)) {
    return Error{Errc::io, to_text(destination), "it is a pipe or a device",
                 "name an ordinary file"};
  }
  fs::path draft = draft_name(destination);
  auto [file, failure] = platform::create_draft(
      draft, readers == Readers::owner ? platform::Access::owner : platform::Access::anyone);
  if (!file) return file_error(destination, "write it", failure);
  return AtomicFile{destination, file.release(), std::move(draft)};
}

Result<> AtomicFile::append(ByteView bytes) {
  while (!bytes.empty()) {
    const auto [written, failure] = platform::append(descriptor_, bytes);
    if (failure != 0) return file_error(destination_, "write it", failure);
    bytes = bytes.subspan(written);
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
  if (const int failure = platform::replace_with_draft(descriptor_, draft_, destination_);
      failure != 0)
    return file_error(destination_, "replace it", failure);
  draft_.clear();
  return sync_folder(folder_of(destination_));
}

Result<bool> AtomicFile::commit_if_absent() {
  if (const int failure = platform::flush(descriptor_); failure != 0)
    return file_error(destination_, "flush it to disk", failure);
  REPNET_TRY(const bool linked, link_as(destination_));
  if (linked) REPNET_CHECK(sync_folder(folder_of(destination_)));
  return linked;
}

Result<bool> AtomicFile::link_as(const fs::path& name) const {
  const int failure = platform::place_draft(descriptor_, draft_, name);
  if (failure != 0 && failure != EEXIST) return file_error(destination_, "write it", failure);
  return failure == 0;
}

Result<> write_file(const fs::path& path, ByteView bytes) {
  REPNET_TRY(AtomicFile file, AtomicFile::create(path));
  REPNET_CHECK(file.append(bytes));
  return file.commit();
}

Result<ScratchFolder> ScratchFolder::create() {
  std::error_code unusable;
  const fs::path parent = fs::temp_directory_path(unusable);
  const fs::path path = (unusable ? "/tmp" : parent) / random_name("repnet-");
  if (const int failure = platform::create_folder(path, platform::Access::owner); failure != 0)
    return file_error(path, "make this folder", failure);
  return ScratchFolder{path};
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  if (!path_.empty()) fs::remove_all(path_, ignored);
}

}  // namespace repnet
