#pragma once

#include <array>
#include <map>
#include <memory>
#include <vector>

#include "repnet/blob.hpp"
#include "repnet/blob_handle.hpp"
#include "repnet/description.hpp"

namespace repnet {

/// An Ed25519 signature over the 32 bytes of a description's digest.
struct Signature {
  static constexpr std::size_t max_count = 16;  ///< On one description.

  std::array<std::uint8_t, 32> public_key{};
  std::array<std::uint8_t, 64> value{};
  auto operator<=>(const Signature&) const = default;
};

/// A valid description, with the exact bytes that its checksum covers and the signatures that
/// travel with it. Cheap to copy.
class Root {
 public:
  /// Signatures are carried, not checked: at most one a key, in the order of their keys.
  static Result<Root> parse(Blob json, std::vector<Signature> signatures = {},
                            const Limits& limits = {});

  [[nodiscard]] const Description& description() const noexcept { return *description_; }
  [[nodiscard]] const Blob& json() const noexcept { return json_; }
  [[nodiscard]] const std::vector<Signature>& signatures() const noexcept { return signatures_; }
  [[nodiscard]] Checksum checksum() const noexcept { return checksum_; }

  /// The description and all its blobs.
  [[nodiscard]] std::uint64_t total_bytes() const noexcept;

 private:
  Root(Blob json, Description description, std::vector<Signature> signatures);

  Blob json_;
  std::shared_ptr<const Description> description_;
  std::vector<Signature> signatures_;
  Checksum checksum_;
};

/// A whole representation in memory. Cheap to copy.
struct Representation {
  Root root;
  std::vector<Blob> blobs;  ///< In the order of the description's blob table.

  [[nodiscard]] const Description& description() const noexcept { return root.description(); }
  [[nodiscard]] Checksum checksum() const noexcept { return root.checksum(); }
  [[nodiscard]] const Blob& blob(BlobIndex index) const { return blobs[at(index)]; }
};

/// A whole representation whose blobs may still be in a file. Cheap to copy.
struct StreamedRepresentation {
  Root root;
  std::vector<BlobHandle> blobs;  ///< In the order of the description's blob table.

  [[nodiscard]] static StreamedRepresentation of(const Representation& whole) {
    return {whole.root, {whole.blobs.begin(), whole.blobs.end()}};
  }
  [[nodiscard]] const Description& description() const noexcept { return root.description(); }
  [[nodiscard]] Checksum checksum() const noexcept { return root.checksum(); }
};

/// Gathers blobs, each stored once, and seals them under a description.
class RepresentationBuilder {
 public:
  /// Equal bytes get the same index.
  BlobIndex add(Bytes bytes, std::string_view media_type);

  /// The same, and the blob table says how large it is once decoded, unless that is small.
  BlobIndex add_mesh(Bytes bytes, std::uint64_t decoded_bytes);
  BlobIndex add_texture(Bytes bytes);

  /// Fills in the description's blob table, and validates it.
  Result<Representation> build(Description description, const Limits& limits = {}) const;

 private:
  std::vector<Blob> blobs_;
  std::vector<BlobEntry> table_;
  std::map<Digest, BlobIndex> known_;
};

}  // namespace repnet
