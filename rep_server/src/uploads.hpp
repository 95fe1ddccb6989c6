#pragma once

#include <atomic>
#include <filesystem>
#include <memory>

#include "repnet/detail/descriptor.hpp"
#include "repnet/digest.hpp"
#include "repnet/error.hpp"
#include "repnet/time.hpp"

namespace repnet::server {

/// Blobs that are being pushed, or that wait for their manifest. They stay out of the store until
/// the whole has been checked. All is kept in files, so a push can go on after a restart.
class Uploads {
 public:
  /// For what nobody has touched: when room is short, and otherwise.
  static constexpr Duration shortest_life = std::chrono::minutes{10};
  static constexpr Duration longest_life = std::chrono::hours{24};

  /// One upload, which nobody else can write to while this lives.
  struct Draft {
    std::filesystem::path path;
    Descriptor file;
    std::uint64_t size = 0;
  };

  Uploads(const std::filesystem::path& store, std::uint64_t max_bytes)
      : folder_{store / "uploads"}, max_bytes_{max_bytes} {}

  /// Returns the new upload's ID.
  Result<std::string> begin();
  Result<std::shared_ptr<Draft>> open(std::string_view id) const;
  Result<std::uint64_t> size_of(std::string_view id) const;
  /// Each failure of these two discards the draft.
  Result<> append(Draft& draft, ByteView bytes);
  Result<> finish(const Draft& draft, const Digest& digest);

  /// Where a finished blob waits.
  [[nodiscard]] std::filesystem::path path_of(const Digest& digest) const {
    return folder_ / digest.hex();
  }
  void discard(const std::filesystem::path& path);
  /// Removes what has been untouched for this long, and counts the rest afresh.
  void expire(Duration age);

 private:
  Result<std::filesystem::path> draft_path(std::string_view id) const;
  Result<> make_room(std::uint64_t bytes);

  std::filesystem::path folder_;
  std::uint64_t max_bytes_;
  std::atomic<std::int64_t> bytes_ = 0;
};

}  // namespace repnet::server
