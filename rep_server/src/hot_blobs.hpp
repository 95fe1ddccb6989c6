#pragma once

#include <filesystem>
#include <map>
#include <mutex>

#include "http/message.hpp"
#include "repnet/digest.hpp"

namespace repnet::server {

/// Blobs that have been checked against their digests and are ready to send: small ones in
/// memory, and large ones as open files. Safe from any thread.
class HotBlobs {
 public:
  /// Null unless it has been loaded lately. Touches no disk.
  [[nodiscard]] std::shared_ptr<const http::Content> find(const Digest& digest);
  void keep(const Digest& digest, std::shared_ptr<const http::Content> content);
  void clear();

  /// Opens a file, and fails with Errc::digest_mismatch unless it has this digest.
  Result<std::shared_ptr<const http::Content>> load(const std::filesystem::path& file,
                                                    const Digest& digest);

 private:
  using Generation = std::map<Digest, std::shared_ptr<const http::Content>>;
  void keep_young(const Digest& digest, std::shared_ptr<const http::Content> content);

  std::mutex mutex_;
  // When the young are too many they become the old, and the old that were not used since go.
  Generation young_;
  Generation old_;
  std::uint64_t young_cost_ = 0;
  /// The times of large files when they were checked, so that reopening one costs no reading.
  std::map<std::filesystem::path, std::filesystem::file_time_type> checked_;
};

}  // namespace repnet::server
