#pragma once

#include <map>
#include <mutex>

#include "repnet/composition.hpp"
#include "repnet/entity.hpp"
#include "repnet/lan/blob_cache.hpp"

namespace repnet::client {

/// The levels of a state, for a sensor.
[[nodiscard]] const std::vector<Level>& levels_of(const Description& description, std::size_t state,
                                                  Sensor sensor);

/// Turns blobs into models, reusing any mesh or image that is still alive. Safe from any thread.
class Decoder {
 public:
  struct Outcome {
    Result<Model> model;
    std::optional<BlobEntry> unreadable;  ///< The fault was the cache's: fetch this again.
    /// If not 0, it was left undecoded because it takes at least this much memory.
    std::uint64_t needed_bytes = 0;
    bool is_malformed = false;
  };
  /// Bytes of memory that a level may take.
  struct Room {
    std::uint64_t free = 0;
    std::uint64_t at_most = 0;  ///< Once what is not on show has been evicted.
  };

  Decoder(const lan::BlobCache& cache, const Limits& limits, bool takes_maps)
      : cache_{cache}, limits_{limits}, takes_maps_{takes_maps} {}

  /// It measures before it takes memory, and running out of that is an outcome like any other.
  [[nodiscard]] Outcome decode(const Description& description, const Composition& composition,
                               const Room& room);

 private:
  template <class T>
  using Living = std::map<Digest, std::weak_ptr<const T>>;

  template <class T>
  std::shared_ptr<const T> find(Living<T>& living, const Digest& digest);
  template <class T>
  std::shared_ptr<const T> share(Living<T>& living, const Digest& digest, T decoded);

  // These note in `outcome` what a failure was due to.
  Result<Blob> read(const BlobEntry& entry, Outcome& outcome) const;
  Result<std::shared_ptr<const Mesh>> mesh(const BlobEntry& entry, std::uint64_t max_bytes,
                                           Outcome& outcome);
  Result<Model> model(const Description& description, const Level& level, const Room& room,
                      Outcome& outcome);

  const lan::BlobCache& cache_;
  Limits limits_;
  bool takes_maps_;
  std::mutex mutex_;
  Living<Mesh> meshes_;
  Living<Image> images_;
};

[[nodiscard]] Error no_room(std::uint64_t needed_bytes);

}  // namespace repnet::client
