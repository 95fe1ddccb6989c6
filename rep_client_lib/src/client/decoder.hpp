#pragma once

#include <map>
#include <mutex>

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
  };

  Decoder(const lan::BlobCache& cache, const Limits& limits) : cache_{cache}, limits_{limits} {}

  [[nodiscard]] Outcome decode(const Description& description, const Level& level);

 private:
  template <class T>
  using Living = std::map<Digest, std::weak_ptr<const T>>;

  template <class T, class Decode>
  Result<std::shared_ptr<const T>> share(Living<T>& living, const BlobEntry& entry,
                                         Decode decode_blob, std::optional<BlobEntry>& unreadable);
  Result<Model> decode(const Description& description, const Level& level,
                       std::optional<BlobEntry>& unreadable);

  const lan::BlobCache& cache_;
  Limits limits_;
  std::mutex mutex_;
  Living<Mesh> meshes_;
  Living<Image> images_;
};

/// The memory that a model takes, counting what it shares with others.
[[nodiscard]] std::uint64_t decoded_bytes(const Model& model) noexcept;

}  // namespace repnet::client
