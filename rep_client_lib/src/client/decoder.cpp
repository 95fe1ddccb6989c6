#include "client/decoder.hpp"

#include <fmt/core.h>
#include "repnet/detail/catching.hpp"
#include "repnet/detail/option_name.hpp"
#include "repnet/mesh_codec.hpp"
#include "repnet/text.hpp"
#include "repnet/texture_codec.hpp"
#include "repnet/try.hpp"

namespace repnet::client {

const std::vector<Level>& levels_of(const Description& description, std::size_t state,
                                    Sensor sensor) {
  const State& chosen = description.states[state];
  return sensor == Sensor::visual ? chosen.levels : chosen.infrared_levels;
}

template <class T>
std::shared_ptr<const T> Decoder::find(Living<T>& living, const Digest& digest) {
  const std::lock_guard lock{mutex_};
  std::erase_if(living, [](const auto& known) { return known.second.expired(); });
  const auto known = living.find(digest);
  return known != living.end() ? known->second.lock() : nullptr;
}

template <class T>
std::shared_ptr<const T> Decoder::share(Living<T>& living, const Digest& digest, T decoded) {
  auto shared = std::make_shared<const T>(std::move(decoded));
  const std::lock_guard lock{mutex_};
  living[digest] = shared;
  return shared;
}

Decoder::Outcome Decoder::decode(const Description& description, const Composition& composition,
                                 const Room& room) {
  Outcome outcome{Model{}};
  std::uint64_t taken = 0;
  const auto decode_one = [&](const Level& level) {
    const Room left{room.free - std::min(room.free, taken),
                    room.at_most - std::min(room.at_most, taken)};
    Result<Model> decoded = model(description, level, left, outcome);
    if (outcome.needed_bytes > 0) outcome.needed_bytes += taken;
    if (decoded) taken += decoded_bytes({decoded->mesh});
    return decoded;
  };
  outcome.model = catching([&] { return composition.build(decode_one, limits_); });
  outcome.is_malformed =
      !outcome.model && !outcome.unreadable && outcome.model.error().code == Errc::malformed;
  return outcome;
}

Result<Blob> Decoder::read(const BlobEntry& entry, Outcome& outcome) const {
  Result<Blob> blob = cache_.get(entry.digest);
  // Fetching it again would not make it any smaller.
  if (!blob && blob.error().code != Errc::limit_exceeded) outcome.unreadable = entry;
  return blob;
}

Result<std::shared_ptr<const Mesh>> Decoder::mesh(const BlobEntry& entry, std::uint64_t max_bytes,
                                                  Outcome& outcome) {
  if (auto alive = find(meshes_, entry.digest)) return alive;
  REPNET_TRY(const Blob blob, read(entry, outcome));
  Limits limits = limits_;
  limits.decoded_bytes = std::min(limits.decoded_bytes, max_bytes);
  Result<Mesh> decoded = decode_mesh(blob.bytes(), limits);
  if (decoded) return share(meshes_, entry.digest, *std::move(decoded));
  if (decoded.error().code != Errc::limit_exceeded || max_bytes >= limits_.decoded_bytes)
    return decoded.error();
  outcome.needed_bytes = max_bytes + 1;
  return no_room(outcome.needed_bytes);
}

Result<Model> Decoder::model(const Description& description, const Level& level, const Room& room,
                             Outcome& outcome) {
  Model model;
  REPNET_TRY(model.mesh, mesh(description.blobs[at(level.mesh)], room.at_most, outcome));
  REPNET_CHECK(check_fit(*model.mesh, level, description));

  // A few bytes of WebP can stand for a vast image, so all are measured before any is decoded.
  std::uint64_t bytes = decoded_bytes(model);
  std::map<Digest, Blob> encoded;
  const std::vector<BlobIndex> images = level.images(takes_maps_);
  for (const BlobIndex texture : images) {
    const BlobEntry& entry = description.blobs[at(texture)];
    if (const auto& alive = model.textures.emplace_back(find(images_, entry.digest))) {
      bytes += alive->rgba.size();
      continue;
    }
    REPNET_TRY(const Blob blob, read(entry, outcome));
    REPNET_TRY(const std::uint64_t size, decoded_size_of_texture(blob.bytes(), limits_));
    bytes += size;
    encoded.emplace(entry.digest, blob);
  }
  REPNET_CHECK(limits_.check(&Limits::representation_bytes, bytes, "a decoded level's size"));
  if (!encoded.empty() && bytes > room.free) {
    outcome.needed_bytes = bytes;
    return no_room(bytes);
  }
  for (std::size_t slot = 0; slot < images.size(); ++slot) {
    const Digest& digest = description.blobs[at(images[slot])].digest;
    if (!model.textures[slot]) model.textures[slot] = find(images_, digest);
    if (model.textures[slot]) continue;
    REPNET_TRY(Image image, decode_texture(encoded.at(digest).bytes(), limits_));
    model.textures[slot] = share(images_, digest, std::move(image));
  }
  model.maps.assign(model.textures.begin() + std::ssize(level.textures), model.textures.end());
  model.textures.resize(level.textures.size());
  return model;
}

Error no_room(std::uint64_t needed_bytes) {
  return {.code = Errc::limit_exceeded,
          .cause = fmt::format("a level takes at least {} once decoded, which is more than is left "
                               "of the client's memory, so a coarser one is drawn",
                               format_bytes(needed_bytes)),
          .remedy = "give the client more with " + option_name("memory")};
}

}  // namespace repnet::client
