#pragma once

// What differs between systems in the handling of files. A failure is one of errno's numbers on
// every system, and 0 is success.

#include <chrono>
#include <cstdio>
#include <filesystem>

#include "repnet/bytes.hpp"
#include "repnet/detail/descriptor.hpp"

namespace repnet::platform {

using FileTime = std::chrono::sys_time<std::chrono::nanoseconds>;

template <class T>
struct Outcome {
  T value{};
  int failure = 0;
};

struct FileFacts {
  enum class Kind : std::uint8_t { regular, folder, other };

  Kind kind = Kind::other;
  std::uint64_t size = 0;
  FileTime written;
};

enum class Access : std::uint8_t { anyone, owner };

/// Whether the disk, a quota or a limit on the size of files is the cause.
[[nodiscard]] bool is_for_want_of_room(int failure);

/// Never waits, even for a pipe. Others may remove the file while it is open.
[[nodiscard]] Outcome<Descriptor> open_to_read(const std::filesystem::path& path);
/// For a library that reads a C stream, which may be a pipe. The caller closes it.
[[nodiscard]] Outcome<std::FILE*> open_stream(const std::filesystem::path& path);
/// A file in this folder to write and read back, which goes when it is closed.
[[nodiscard]] Outcome<Descriptor> create_temporary(const std::filesystem::path& folder);

// These two give the count of bytes, which may be short. A read gives 0 at the end of the file.
[[nodiscard]] Outcome<std::size_t> read_at(int file, std::uint64_t offset,
                                           std::span<std::uint8_t> out);
[[nodiscard]] Outcome<std::size_t> append(int file, ByteView bytes);
[[nodiscard]] int flush(int file);

[[nodiscard]] Outcome<FileFacts> facts_of(int file);
[[nodiscard]] Outcome<FileFacts> facts_of(const std::filesystem::path& path);
/// To the finest step that the file system keeps.
int set_write_time(const std::filesystem::path& path, FileTime time);

/// Opens a new file that place_draft() will name. As far as the system allows, it goes if the
/// process dies first. If it needs no name meanwhile, `name` is cleared.
[[nodiscard]] Outcome<Descriptor> create_draft(std::filesystem::path& name, Access access);
/// Fails with EEXIST if there is a file at `destination`, and leaves that as it is.
[[nodiscard]] int place_draft(int file, const std::filesystem::path& name,
                              const std::filesystem::path& destination);
/// In one step, in place of any file at `destination`. @pre The draft has a name.
[[nodiscard]] int replace_with_draft(int file, const std::filesystem::path& name,
                                     const std::filesystem::path& destination);
int unlink_file(const std::filesystem::path& path);

[[nodiscard]] int create_folder(const std::filesystem::path& path, Access access);
/// Makes a change to the folder's names survive a power cut, where the file system can.
[[nodiscard]] int flush_folder(const std::filesystem::path& path);
/// Waits for the lock, which lasts while the descriptor is open. Where the file system has no
/// locks, it does nothing.
[[nodiscard]] Outcome<Descriptor> lock_folder(const std::filesystem::path& path, bool is_shared);

}  // namespace repnet::platform
