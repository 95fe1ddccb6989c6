#include "folder.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>

#include "repnet/detail/file_system.hpp"
#include "repnet/detail/platform/files.hpp"
#include "repnet/files.hpp"
#include "repnet/try.hpp"

namespace repnet::mirror {
namespace fs = std::filesystem;
namespace {

constexpr const char* own_folder = ".repnet-mirror";
constexpr const char* drafts_folder = "drafts";
constexpr const char* ledger_file = "ledger.json";

}  // namespace

Result<Folder> Folder::open(const fs::path& path) {
  const fs::path drafts = path / own_folder / drafts_folder;
  REPNET_CHECK(make_folder(drafts));
  // FolderLock would wait. A file that is open for writing can also be locked over NFS.
  const fs::path lock_path = path / own_folder / "lock";
  Descriptor lock{::open(lock_path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)};
  if (!lock || ::flock(lock.number(), LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK) return file_error(lock_path, "lock it", errno);
    return Error{Errc::conflict, to_text(path), "another mirror is keeping this folder",
                 "stop that one, or give another folder"};
  }
  REPNET_TRY(const std::vector<std::string> left_by_a_crash, names_in(drafts));
  for (const std::string& name : left_by_a_crash) REPNET_CHECK(remove_file(drafts / name));
  return Folder{path, std::move(lock)};
}

fs::path Folder::path_of(const std::string& name) const {
  return path_ / name;
}

fs::path Folder::own_path_of(const std::string& name) const {
  return path_ / own_folder / name;
}

Result<Ledger> Folder::read_ledger() const {
  const Result<Bytes> bytes = read_file(own_path_of(ledger_file));
  if (bytes) return Ledger::parse(as_text(*bytes)).in(own_path_of(ledger_file));
  if (bytes.error().code == Errc::not_found) return Ledger{};
  return bytes.error();
}

Result<> Folder::write_ledger(const Ledger& ledger) {
  std::string text = ledger.to_json();
  if (text == written_ledger_) return {};
  REPNET_CHECK(replace_at(own_path_of(ledger_file), as_bytes(text)));
  written_ledger_ = std::move(text);
  return {};
}

Result<std::optional<Digest>> Folder::digest_of(const std::string& name) const {
  std::error_code failure;
  const fs::file_type type = fs::symlink_status(path_of(name), failure).type();
  if (type == fs::file_type::not_found) return std::optional<Digest>{};
  if (failure) return file_error(path_of(name), "read it", failure.value());
  if (type != fs::file_type::regular) return Digest{};
  REPNET_TRY(const Bytes content, read_file(path_of(name)));
  return Digest::of(content);
}

Result<WrittenFile> Folder::add(const std::string& name, ByteView content) const {
  const Digest digest = Digest::of(content);
  REPNET_TRY(const std::optional<Digest> found, digest_of(name));
  if (found == digest) return stamped(name, digest);
  int failure = EEXIST;
  if (!found) {
    REPNET_TRY(const fs::path draft, write_draft(content));
    failure = platform::place_draft(-1, draft, path_of(name));
    platform::unlink_file(draft);
  }
  if (failure == EEXIST) {
    return Error{Errc::conflict, to_text(path_of(name)), "somebody else's file has this name",
                 "move it away"};
  }
  if (failure != 0) return file_error(path_of(name), "write it", failure);
  REPNET_CHECK(sync_folder(path_));
  return stamped(name, digest);
}

Result<> Folder::replace(const std::string& name, ByteView content) const {
  return replace_at(path_of(name), content);
}

Result<Folder::Condition> Folder::examine(WrittenFile& file) const {
  const Result<WrittenFile> now = stamped(file.name, file.digest);
  if (!now && now.error().code == Errc::not_found) return Condition::missing;
  if (!now) return now.error();
  if (now->size != file.size) return Condition::changed;
  if (now->written_ns == file.written_ns) return Condition::intact;
  REPNET_TRY(const std::optional<Digest> digest, digest_of(file.name));
  if (digest != file.digest) return Condition::changed;
  file = *now;
  return Condition::intact;
}

Result<fs::path> Folder::write_draft(ByteView content) const {
  fs::path draft = own_path_of(drafts_folder) / "draft";
  REPNET_CHECK(write_file(draft, content));
  return draft;
}

Result<> Folder::replace_at(const fs::path& destination, ByteView content) const {
  REPNET_TRY(const fs::path draft, write_draft(content));
  if (const int failure = platform::replace_with_draft(-1, draft, destination); failure != 0)
    return file_error(destination, "replace it", failure);
  return sync_folder(destination.parent_path());
}

Result<WrittenFile> Folder::stamped(const std::string& name, const Digest& digest) const {
  REPNET_TRY(const FileStatus status, status_of(path_of(name)));
  return WrittenFile{name, digest, status.size, status.written.time_since_epoch().count()};
}

}  // namespace repnet::mirror
