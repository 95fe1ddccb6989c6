#pragma once

// This program has its own versions of the C library's file functions, which fail on request.

#include <filesystem>

namespace repnet::test {

/// While one lives, it stands between the program and the files under a folder.
class FaultyDisk {
 public:
  /// In place of an errno: a read that ends early, or a write that takes only a part.
  static constexpr int short_transfer = -1;

  explicit FaultyDisk(const std::filesystem::path& folder);
  FaultyDisk(const FaultyDisk&) = delete;
  FaultyDisk& operator=(const FaultyDisk&) = delete;
  ~FaultyDisk();

  /// Fails one operation, counted from 0. With `short_transfer`, only reads and writes count.
  static void fail(int operation, int error);
  /// Fails every write with ENOSPC, or stops doing so.
  static void set_full(bool is_full);
  /// Those counted since fail() was called.
  [[nodiscard]] static int operations();
};

}  // namespace repnet::test
