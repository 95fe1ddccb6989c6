#include "repnet/detail/platform/files.hpp"

#include <windows.h>
// These need the one above.
#include <fcntl.h>
#include <io.h>
#include <sddl.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <random>
#include <vector>

#include "repnet/path_text.hpp"

namespace repnet {

std::string to_text(const std::filesystem::path& path) {
  const std::wstring& wide = path.native();
  std::string text(3 * wide.size(), '\0');
  text.resize(::WideCharToMultiByte(CP_UTF8, 0, wide.data(), static_cast<int>(wide.size()),
                                    text.data(), static_cast<int>(text.size()), nullptr, nullptr));
  return text;
}

std::filesystem::path to_path(std::string_view text) {
  std::wstring wide(text.size(), L'\0');
  wide.resize(::MultiByteToWideChar(CP_UTF8, 0, text.data(), static_cast<int>(text.size()),
                                    wide.data(), static_cast<int>(wide.size())));
  return wide;
}

Descriptor::~Descriptor() {
  if (number_ >= 0) ::_close(number_);
}

}  // namespace repnet

namespace repnet::platform {
namespace {

namespace fs = std::filesystem;
using FileTicks = std::chrono::duration<std::int64_t, std::ratio<1, 10'000'000>>;

/// From 1601, where a FILETIME starts, to 1970.
constexpr std::chrono::seconds unix_epoch{11'644'473'600};
constexpr DWORD share_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
constexpr std::size_t max_transfer = 1 << 24;

int last_failure() {
  switch (::GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_INVALID_NAME:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
    case ERROR_DELETE_PENDING:
      return ENOENT;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
      return EEXIST;
    case ERROR_ACCESS_DENIED:
      return EACCES;
    case ERROR_WRITE_PROTECT:
      return EROFS;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
    case ERROR_USER_MAPPED_FILE:
      return EBUSY;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
    case 1295:  // ERROR_DISK_QUOTA_EXCEEDED, which is newer than some headers.
      return ENOSPC;
    case ERROR_DIRECTORY:
      return ENOTDIR;
    case ERROR_FILENAME_EXCED_RANGE:
      return ENAMETOOLONG;
    default:
      return EIO;
  }
}

int failure_of(BOOL has_succeeded) {
  return has_succeeded != 0 ? 0 : last_failure();
}

/// A virus scanner or an indexer opens each new file for a moment, as may another of our processes.
template <class Call>
int patiently(Call call) {
  constexpr DWORD longest_wait_ms = 512;
  for (DWORD wait_ms = 1;; wait_ms *= 2) {
    const int failure = failure_of(call());
    if ((failure != EBUSY && failure != EACCES) || wait_ms > longest_wait_ms) return failure;
    ::Sleep(wait_ms);
  }
}

/// A blob's name adds 78 characters to its store's, and only this form may be longer than 259.
std::wstring extended(const fs::path& path) {
  constexpr std::size_t longest_plain = MAX_PATH - 13;
  std::wstring full(::GetFullPathNameW(path.c_str(), 0, nullptr, nullptr), L'\0');
  full.resize(
      ::GetFullPathNameW(path.c_str(), static_cast<DWORD>(full.size()), full.data(), nullptr));
  if (full.size() <= longest_plain || full.starts_with(LR"(\\?\)")) return full;
  return full.starts_with(LR"(\\)") ? LR"(\\?\UNC)" + full.substr(1) : LR"(\\?\)" + full;
}

HANDLE handle_of(int file) {
  return reinterpret_cast<HANDLE>(::_get_osfhandle(file));  // NOLINT(performance-no-int-to-ptr)
}

/// What a new file or folder is made with: its folder's rights, or this user's alone.
class Rights {
 public:
  explicit Rights(Access access) {
    if (access == Access::anyone) return;
    alignas(TOKEN_USER) std::array<std::byte, sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE> user{};
    HANDLE token = nullptr;
    wchar_t* sid = nullptr;
    DWORD size = 0;
    is_usable_ =
        ::OpenProcessToken(::GetCurrentProcess(), TOKEN_QUERY, &token) != 0 &&
        ::GetTokenInformation(token, TokenUser, user.data(), sizeof user, &size) != 0 &&
        ::ConvertSidToStringSidW(reinterpret_cast<TOKEN_USER*>(user.data())->User.Sid, &sid) != 0 &&
        ::ConvertStringSecurityDescriptorToSecurityDescriptorW(
            (L"D:P(A;OICI;FA;;;" + std::wstring{sid} + L")").c_str(), SDDL_REVISION_1,
            &attributes_.lpSecurityDescriptor, nullptr) != 0;
    ::LocalFree(sid);
    if (token != nullptr) ::CloseHandle(token);
  }
  Rights(const Rights&) = delete;
  Rights& operator=(const Rights&) = delete;
  ~Rights() { ::LocalFree(attributes_.lpSecurityDescriptor); }

  [[nodiscard]] bool is_usable() const { return is_usable_; }
  [[nodiscard]] SECURITY_ATTRIBUTES* attributes() { return &attributes_; }

 private:
  SECURITY_ATTRIBUTES attributes_{.nLength = sizeof(SECURITY_ATTRIBUTES)};
  bool is_usable_ = true;
};

struct Opening {
  DWORD rights = GENERIC_READ;
  DWORD disposition = OPEN_EXISTING;
  DWORD flags = FILE_FLAG_BACKUP_SEMANTICS;  ///< Without this a folder does not open.
  Access access = Access::anyone;
};

Outcome<Descriptor> open_file(const fs::path& path, const Opening& how) {
  Rights rights{how.access};
  if (!rights.is_usable()) return {{}, EACCES};
  const std::wstring name = extended(path);
  HANDLE handle = ::CreateFileW(name.c_str(), how.rights, share_all, rights.attributes(),
                                how.disposition, how.flags, nullptr);
  if (handle == INVALID_HANDLE_VALUE) return {{}, last_failure()};
  const int number =
      ::_open_osfhandle(reinterpret_cast<std::intptr_t>(handle), _O_BINARY | _O_NOINHERIT);
  if (number < 0) ::CloseHandle(handle);
  return {Descriptor{number}, number < 0 ? EMFILE : 0};
}

OVERLAPPED position(std::uint64_t offset) {
  OVERLAPPED at{};
  at.Offset = static_cast<DWORD>(offset);
  at.OffsetHigh = static_cast<DWORD>(offset >> 32);
  return at;
}

template <class Information>
FileFacts facts_in(const Information& file) {
  const auto joined = [](std::uint64_t high, std::uint64_t low) { return high << 32 | low; };
  const FileTicks ticks{
      joined(file.ftLastWriteTime.dwHighDateTime, file.ftLastWriteTime.dwLowDateTime)};
  const bool is_folder = (file.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
  return {is_folder ? FileFacts::Kind::folder : FileFacts::Kind::regular,
          joined(file.nFileSizeHigh, file.nFileSizeLow),
          FileTime{std::max(ticks - unix_epoch, FileTicks{})}};
}

int set_deleted_on_close(int file, bool is_deleted) {
  FILE_DISPOSITION_INFO disposition{is_deleted};
  return failure_of(::SetFileInformationByHandle(handle_of(file), FileDispositionInfo, &disposition,
                                                 sizeof disposition));
}

/// By its handle, since MoveFileExW() would not share the file with that.
int rename_file(int file, const fs::path& destination, bool replaces) {
  const std::wstring name = extended(destination);
  const std::size_t name_bytes = name.size() * sizeof(wchar_t);
  // The name runs on past the structure's end.
  std::vector<FILE_RENAME_INFO> request(2 + name_bytes / sizeof(FILE_RENAME_INFO));
  request[0].ReplaceIfExists = replaces;
  request[0].FileNameLength = static_cast<DWORD>(name_bytes);
  std::memcpy(reinterpret_cast<char*>(request.data()) + offsetof(FILE_RENAME_INFO, FileName),
              name.data(), name_bytes);
  const int failure = patiently([&] {
    return ::SetFileInformationByHandle(handle_of(file), FileRenameInfo, request.data(),
                                        static_cast<DWORD>(std::span{request}.size_bytes()));
  });
  return failure != 0 ? failure : flush(file);
}

}  // namespace

bool is_for_want_of_room(int failure) {
  return failure == ENOSPC;
}

Outcome<Descriptor> open_to_read(const fs::path& path) {
  return open_file(path, {});
}

Outcome<std::FILE*> open_stream(const fs::path& path) {
  Outcome<Descriptor> file = open_to_read(path);
  if (!file.value) return {nullptr, file.failure};
  std::FILE* stream = ::_fdopen(file.value.number(), "rb");
  if (stream == nullptr) return {nullptr, errno};
  static_cast<void>(file.value.release());
  return {stream};
}

Outcome<Descriptor> create_temporary(const fs::path& folder) {
  std::random_device entropy;
  return open_file(folder / (L".spool-" + std::to_wstring(entropy())),
                   {GENERIC_READ | GENERIC_WRITE, CREATE_NEW, FILE_FLAG_DELETE_ON_CLOSE});
}

Outcome<std::size_t> read_at(int file, std::uint64_t offset, std::span<std::uint8_t> out) {
  OVERLAPPED at = position(offset);
  DWORD count = 0;
  const auto size = static_cast<DWORD>(std::min(out.size(), max_transfer));
  if (::ReadFile(handle_of(file), out.data(), size, &count, &at) != 0) return {count};
  return {0, ::GetLastError() == ERROR_HANDLE_EOF ? 0 : last_failure()};
}

Outcome<std::size_t> append(int file, ByteView bytes) {
  // This offset means the end. The file's own position will not do, since read_at() moves it.
  OVERLAPPED at = position(UINT64_MAX);
  DWORD count = 0;
  const auto size = static_cast<DWORD>(std::min(bytes.size(), max_transfer));
  const int failure = failure_of(::WriteFile(handle_of(file), bytes.data(), size, &count, &at));
  return {count, failure};
}

int flush(int file) {
  return failure_of(::FlushFileBuffers(handle_of(file)));
}

Outcome<FileFacts> facts_of(int file) {
  if (::GetFileType(handle_of(file)) != FILE_TYPE_DISK) return {};
  BY_HANDLE_FILE_INFORMATION information{};
  const int failure = failure_of(::GetFileInformationByHandle(handle_of(file), &information));
  return {facts_in(information), failure};
}

Outcome<FileFacts> facts_of(const fs::path& path) {
  const std::wstring name = extended(path);
  WIN32_FILE_ATTRIBUTE_DATA data{};
  const int failure =
      failure_of(::GetFileAttributesExW(name.c_str(), GetFileExInfoStandard, &data));
  return {facts_in(data), failure};
}

int set_write_time(const fs::path& path, FileTime time) {
  const Outcome<Descriptor> file = open_file(path, {FILE_WRITE_ATTRIBUTES});
  if (!file.value) return file.failure;
  const auto ticks = (std::chrono::floor<FileTicks>(time.time_since_epoch()) + unix_epoch).count();
  const FILETIME written{static_cast<DWORD>(ticks), static_cast<DWORD>(ticks >> 32)};
  return failure_of(::SetFileTime(handle_of(file.value.number()), nullptr, nullptr, &written));
}

Outcome<Descriptor> create_draft(fs::path& name, Access access) {
  Outcome<Descriptor> file =
      open_file(name, {GENERIC_WRITE | DELETE, CREATE_NEW, FILE_ATTRIBUTE_NORMAL, access});
  if (file.value) set_deleted_on_close(file.value.number(), true);
  return file;
}

int place_draft(int file, const fs::path& /*name*/, const fs::path& destination) {
  const int failure = set_deleted_on_close(file, false);
  return failure != 0 ? failure : rename_file(file, destination, /*replaces=*/false);
}

int replace_with_draft(int file, const fs::path& /*name*/, const fs::path& destination) {
  const int failure = rename_file(file, destination, /*replaces=*/true);
  if (failure != EACCES) return failure;
  // Windows says the same of a file that is open as of one that we may not change.
  const Outcome<Descriptor> old = open_file(destination, {DELETE});
  if (!old.value) return old.failure == EBUSY ? EBUSY : EACCES;
  return facts_of(old.value.number()).value.kind == FileFacts::Kind::folder ? EISDIR : EBUSY;
}

int unlink_file(const fs::path& path) {
  const std::wstring name = extended(path);
  return patiently([&] { return ::DeleteFileW(name.c_str()); });
}

int create_folder(const fs::path& path, Access access) {
  Rights rights{access};
  if (!rights.is_usable()) return EACCES;
  const std::wstring name = extended(path);
  return failure_of(::CreateDirectoryW(name.c_str(), rights.attributes()));
}

int flush_folder(const fs::path& path) {
  // Not every file system can, and a file that we rename is itself flushed afterwards.
  const Outcome<Descriptor> folder = open_file(path, {GENERIC_WRITE});
  if (folder.value) static_cast<void>(flush(folder.value.number()));
  return 0;
}

// A folder cannot be locked, so a file in it stands for it.
Outcome<Descriptor> lock_folder(const fs::path& path, bool is_shared) {
  Outcome<Descriptor> file =
      open_file(path / L".lock", {GENERIC_READ, OPEN_ALWAYS, FILE_ATTRIBUTE_NORMAL});
  OVERLAPPED at = position(0);
  if (file.value) {
    ::LockFileEx(handle_of(file.value.number()), is_shared ? 0 : LOCKFILE_EXCLUSIVE_LOCK, 0, 1, 0,
                 &at);
  }
  return file;
}

}  // namespace repnet::platform
