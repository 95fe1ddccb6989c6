#include "client/decoder.hpp"

#include "repnet/mesh_codec.hpp"
#include "repnet/texture_codec.hpp"
#include "repnet/try.hpp"

namespace repnet::client {

const std::vector<Level>& levels_of(const Description& description, std::size_t state,
                                    Sensor sensor) {
  const State& chosen = description.states[state];
  return sensor == Sensor::visual ? chosen.levels : chosen.infrared_levels;
}

template <class T, class Decode>
Result<std::shared_ptr<const T>> Decoder::share(Living<T>& living, const BlobEntry& entry,
                                                Decode decode_blob,
                                                std::optional<BlobEntry>& unreadable) {
  {
    const std::lock_guard lock{mutex_};
    std::erase_if(living, [](const auto& known) { return known.second.expired(); });
    const auto known = living.find(entry.digest);
    if (auto alive = known != living.end() ? known->second.lock() : nullptr) return alive;
  }
  const Result<Blob> blob = cache_.get(entry.digest);
  if (!blob) {
    unreadable = entry;
    return blob.error();
  }
  REPNET_TRY(T decoded, decode_blob(blob->bytes(), limits_));
  auto shared = std::make_shared<const T>(std::move(decoded));
  const std::lock_guard lock{mutex_};
  living[entry.digest] = shared;
  return shared;
}

Decoder::Outcome Decoder::decode(const Description& description, const Level& level) {
  std::optional<BlobEntry> unreadable;
  Result<Model> model = decode(description, level, unreadable);
  return {std::move(model), std::move(unreadable)};
}

Result<Model> Decoder::decode(const Description& description, const Level& level,
                              std::optional<BlobEntry>& unreadable) {
  Model model;
  REPNET_TRY(model.mesh,
             share(meshes_, description.blobs[at(level.mesh)], decode_mesh, unreadable));
  REPNET_CHECK(check_fit(*model.mesh, level, description));
  for (const BlobIndex texture : level.textures) {
    REPNET_TRY(model.textures.emplace_back(),
               share(images_, description.blobs[at(texture)], decode_texture, unreadable));
    // A few bytes of WebP can stand for a vast image, so many of them must not add up unchecked.
    REPNET_CHECK(limits_.check(&Limits::representation_bytes, decoded_bytes(model),
                               "a decoded level's size"));
  }
  return model;
}

std::uint64_t decoded_bytes(const Model& model) noexcept {
  const auto bytes_in = [](const auto&... arrays) {
    return (std::span{arrays}.size_bytes() + ...);
  };
  std::uint64_t total = 0;
  for (const Primitive& primitive : model.mesh->primitives) {
    total += bytes_in(primitive.positions, primitive.normals, primitive.uvs, primitive.colours,
                      primitive.indices);
  }
  for (const auto& image : model.textures) total += image->rgba.size();
  return total;
}

}  // namespace repnet::client
