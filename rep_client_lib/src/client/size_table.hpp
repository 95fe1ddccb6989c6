#pragma once

#include "client/footprint.hpp"
#include "repnet/client_options.hpp"
#include "repnet/texture_codec.hpp"

namespace repnet::client {

/// How many times an image must be halved for no side to be longer than `max_side`, if that is set.
[[nodiscard]] int halvings_for(const TextureHeader& image, std::uint32_t max_side);

/// Knows how much memory a drawable will take before it is decoded, or even fetched.
///
/// A description states the sizes of its large blobs. Where it is silent, as all of release 1's
/// are, a mesh is judged by its triangles, and an image counts for nothing until its header has
/// been read, since it can be reduced to fit. What has been measured then replaces what was stated.
class SizeTable {
 public:
  explicit SizeTable(const ClientOptions& options)
      : takes_maps_{options.senses.maps}, form_{options.texture_form} {}

  [[nodiscard]] Footprint footprint(const Root& root, const DrawableKey& key) const;
  [[nodiscard]] static Allocation::Id mesh_id(const Description& description,
                                              const DrawableKey& key);

  /// Each image of the drawable once.
  [[nodiscard]] std::vector<BlobIndex> images(const Composition& composition) const;
  [[nodiscard]] TextureHeader header(const Root& root, BlobIndex image) const;
  [[nodiscard]] bool is_measured(Checksum checksum, BlobIndex image) const;
  /// Of the drawable's images as they are stored.
  [[nodiscard]] std::uint32_t longest_side(const Root& root, const DrawableKey& key) const;
  /// The key with its images held to this side, unless they are no larger anyway.
  [[nodiscard]] DrawableKey reduced(const Root& root, DrawableKey key, std::uint32_t side) const;

  void note_header(Checksum checksum, BlobIndex image, const TextureHeader& header);
  void note_format(Checksum checksum, BlobIndex image, Image::Format format);
  void note_mesh(Checksum checksum, const Allocation& mesh);
  void forget(Checksum checksum) { measured_.erase(checksum); }

  /// Counts up as sizes become known.
  [[nodiscard]] std::uint64_t revision() const noexcept { return revision_; }

 private:
  struct Measured {
    std::map<BlobIndex, TextureHeader> headers;
    std::map<BlobIndex, Image::Format> formats;
    std::map<Allocation::Id, std::uint64_t> mesh_bytes;
  };

  [[nodiscard]] const Measured& measured(Checksum checksum) const;
  [[nodiscard]] std::uint64_t mesh_bytes(const Root& root, const Allocation::Id& id,
                                         const Composition& composition) const;

  bool takes_maps_;
  TextureForm form_;
  std::map<Checksum, Measured> measured_;
  std::uint64_t revision_ = 0;
};

}  // namespace repnet::client
