#pragma once

#include <map>
#include <mutex>

#include "client/footprint.hpp"
#include "repnet/lan/blob_cache.hpp"
#include "repnet/texture_codec.hpp"

namespace repnet::client {

/// Turns blobs into meshes and images, reusing any that is still alive. Safe from any thread, and
/// running out of memory is an error like any other.
class Decoder {
 public:
  struct Failure {
    Error error;
    std::optional<BlobEntry> unreadable;  ///< The fault was the cache's: fetch this again.
    bool is_malformed = false;            ///< The model cannot be drawn as it should be.
  };
  /// The value is set unless the failure is.
  template <class T>
  struct Attempt {
    T value{};
    std::optional<Failure> failure;
  };

  Decoder(const lan::BlobCache& cache, const Limits& limits, const TextureForm& form)
      : cache_{cache}, limits_{limits}, form_{form} {}

  [[nodiscard]] Attempt<TextureHeader> header(const BlobEntry& image) const;

  /// Fails with Errc::limit_exceeded, before it takes the memory, if it would need over
  /// `max_bytes`.
  [[nodiscard]] Attempt<std::shared_ptr<const Mesh>> mesh(const Description& description,
                                                          const DrawableKey& key,
                                                          std::uint64_t max_bytes);

  /// If a larger copy is alive it is reduced, which is far quicker than decoding.
  [[nodiscard]] Attempt<std::shared_ptr<const Image>> image(const BlobEntry& entry, Texels texels,
                                                            int halvings);

  /// The most that image() takes while it works, beyond its result.
  [[nodiscard]] std::uint64_t working_bytes(const TextureHeader& image, int halvings) const;

 private:
  using ImageId = std::tuple<Digest, Texels, int>;
  template <class Id, class T>
  using Living = std::map<Id, std::weak_ptr<const T>>;

  template <class T, class Work>
  Attempt<T> attempt(const Work& work) const;
  template <class Id, class T>
  std::shared_ptr<const T> find(const Living<Id, T>& living, const Id& id);
  template <class Id, class T>
  std::shared_ptr<const T> share(Living<Id, T>& living, const Id& id,
                                 std::shared_ptr<const T> made);
  [[nodiscard]] std::optional<Image> from_larger(const Digest& digest, Texels texels, int halvings);

  const lan::BlobCache& cache_;
  Limits limits_;
  TextureForm form_;
  std::mutex mutex_;
  Living<Allocation::Id, Mesh> meshes_;
  Living<ImageId, Image> images_;
};

}  // namespace repnet::client
