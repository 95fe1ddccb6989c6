#include "repnet/assets.hpp"

#include <set>

#include "repnet/sound_codec.hpp"
#include "repnet/texture_codec.hpp"
#include "repnet/try.hpp"
#include "repnet/typical_effects.hpp"

namespace repnet {

Assets::Assets(Root of) : root{std::move(of)}, effects{effects_of(root.description())} {}

Result<> Assets::add(BlobIndex index, const Blob& blob, const Limits& limits) {
  const std::string& type = description().blobs[at(index)].media_type;
  if (type == media_type::texture) {
    REPNET_TRY(Image picture, decode_texture(blob.bytes(), limits));
    decoded_bytes += picture.rgba.size();
    images[index] = std::make_shared<const Image>(std::move(picture));
  } else if (type == media_type::sound) {
    REPNET_TRY(Clip sound, decode_sound(blob.bytes(), limits));
    decoded_bytes += std::span{sound.samples}.size_bytes();
    clips[index] = std::make_shared<const Clip>(std::move(sound));
  } else if (type == media_type::animation) {
    REPNET_TRY(Animation animation, decode_animation(blob.bytes(), limits));
    decoded_bytes += animation.decoded_bytes();
    animations[index] = std::make_shared<const Animation>(std::move(animation));
  } else if (blob.size() == description().blobs[at(index)].size) {
    decoded_bytes += blob.size();
    tables.insert_or_assign(index, blob);
  }
  return {};
}

Result<Assets> Assets::of(const Representation& representation, const Limits& limits) {
  const Description& description = representation.description();
  std::set<std::optional<BlobIndex>> indices;
  for (const Zone& zone : description.zones) indices.insert(zone.mask);
  for (const Effect& effect : description.effects) indices.insert(effect.texture);
  for (const ReflectionTable& table : description.reflection_tables) indices.insert(table.blob);
  for (const Sound& sound : description.sounds) {
    for (const Recording& recording : sound.recordings) indices.insert(recording.blob);
  }
  for (const BlobIndex clip : description.part_clips()) indices.insert(clip);
  for (const Posture& posture : description.postures) indices.insert(posture.clip);
  indices.erase(std::nullopt);

  Assets assets{representation.root};
  for (const std::optional<BlobIndex> index : indices) {
    REPNET_CHECK(assets.add(*index, representation.blob(*index), limits));
    REPNET_CHECK(limits.check(&Limits::representation_bytes, assets.decoded_bytes,
                              "the size of the decoded sounds and images"));
  }
  return assets;
}

std::shared_ptr<const Image> Assets::image(std::optional<BlobIndex> index) const {
  const auto found = index ? images.find(*index) : images.end();
  return found == images.end() ? nullptr : found->second;
}

std::shared_ptr<const Clip> Assets::clip(BlobIndex index) const {
  const auto found = clips.find(index);
  return found == clips.end() ? nullptr : found->second;
}

}  // namespace repnet
