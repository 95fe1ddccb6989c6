#pragma once

#include <functional>
#include <map>

#include "client/decoder.hpp"
#include "repnet/lan/blob_set.hpp"
#include "repnet/lan/node.hpp"

namespace repnet::client {

/// Decodes each representation's masks, sounds and the like off the network thread, one blob at a
/// time. They stay for as long as the representation is remembered.
class AssetCache {
 public:
  /// A decode has ended.
  using OnDecoded = std::function<void(Checksum, const std::optional<Decoder::Failure>&, Time)>;

  AssetCache(lan::Node& node, const lan::BlobCache& blobs, std::uint64_t budget_bytes,
             OnDecoded on_decoded)
      : node_{node},
        blobs_{blobs},
        budget_bytes_{budget_bytes},
        on_decoded_{std::move(on_decoded)} {}

  /// What there is so far. Starts on one of `at_hand` that it lacks.
  [[nodiscard]] std::shared_ptr<const Assets> prepare(const Root& root,
                                                      const lan::BlobSet& at_hand);
  void forget(Checksum checksum);

  [[nodiscard]] bool is_decoding(Checksum checksum) const;
  [[nodiscard]] std::uint64_t bytes() const noexcept { return bytes_; }

 private:
  struct Entry {
    std::shared_ptr<const Assets> assets;
    lan::BlobSet settled;  ///< Decoded, or given up on.
    bool is_decoding = false;
  };

  void finish(const Assets& before, BlobIndex index, Result<Assets> after, bool is_unreadable,
              Time now);

  lan::Node& node_;
  const lan::BlobCache& blobs_;
  std::uint64_t budget_bytes_;
  OnDecoded on_decoded_;
  std::map<Checksum, Entry> entries_;
  std::uint64_t bytes_ = 0;
};

}  // namespace repnet::client
