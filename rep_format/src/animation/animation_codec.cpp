#include <algorithm>
#include <array>
#include <cmath>

#include "repnet/animation.hpp"
#include "repnet/byte_io.hpp"
#include "repnet/compression.hpp"
#include "repnet/try.hpp"

namespace repnet {
namespace {

constexpr std::uint16_t no_parent = 0xFFFF;
constexpr float rotation_step = 1.0F / 8192;
constexpr float scale_step = 1.0F / 1024;
constexpr float finest_translation_step_m = 1.0F / 8192;
constexpr float largest_number = 1e6F;

/// A key's eight numbers, in the blob's order, each with the size of its unit.
template <class Key>
auto numbers_of(Key& key, float translation_step_m) {
  using Number = std::pair<decltype(&key.scale), float>;
  return std::array<Number, 8>{{{&key.rotation.x, rotation_step},
                                {&key.rotation.y, rotation_step},
                                {&key.rotation.z, rotation_step},
                                {&key.rotation.w, rotation_step},
                                {&key.translation.x, translation_step_m},
                                {&key.translation.y, translation_step_m},
                                {&key.translation.z, translation_step_m},
                                {&key.scale, scale_step}}};
}

/// Calls `visit` for each number of each track, frame by frame, with the value that was last
/// stored for that number.
template <class Keys, class Visit>
void for_each_number(Keys& keys, std::size_t tracks, float translation_step_m, Visit visit) {
  for (std::size_t track = 0; track < tracks; ++track) {
    for (std::size_t number = 0; number < 8; ++number) {
      std::int16_t last = 0;
      for (std::size_t i = track; i < keys.size(); i += tracks) {
        const auto [value, step] = numbers_of(keys[i], translation_step_m).at(number);
        visit(*value, step, last);
      }
    }
  }
}

Error malformed_animation() {
  return {.code = Errc::malformed,
          .cause = "an animation blob is cut short, or has a count or a number out of range",
          .remedy = "pack the model again"};
}

}  // namespace

Bytes encode_animation(const Animation& animation) {
  float step_m = finest_translation_step_m;
  for (const Animation::Key& key : animation.keys()) {
    while (glm::length(key.translation) > step_m * INT16_MAX && 2 * step_m <= largest_number)
      step_m *= 2;
  }

  Bytes plain;
  ByteWriter out{plain};
  out.write(static_cast<std::uint16_t>(animation.tracks().size()));
  out.write(static_cast<std::uint16_t>(animation.frames()));
  out.write(animation.duration_s());
  out.write(step_m);
  for (const auto& [parent, pivot] : animation.tracks()) {
    out.write(static_cast<std::uint16_t>(parent.value_or(no_parent)));
    for (const float coordinate : {pivot.x, pivot.y, pivot.z}) out.write(coordinate);
  }
  for_each_number(animation.keys(), animation.tracks().size(), step_m,
                  [&](float value, float step, std::int16_t& last) {
                    const auto stored = static_cast<std::int16_t>(
                        std::clamp<long>(std::lround(value / step), INT16_MIN, INT16_MAX));
                    out.write(static_cast<std::int16_t>(stored - std::exchange(last, stored)));
                  });
  return compress(plain, 19);
}

Result<Animation> decode_animation(ByteView blob, const Limits& limits) {
  constexpr std::uint64_t largest_bytes = 32 << 20;  // Above what the counts allow.
  REPNET_TRY(const Bytes plain, decompress(blob, std::min(limits.decoded_bytes, largest_bytes)));
  ByteReader in{plain};
  const std::size_t track_count = in.read<std::uint16_t>();
  const std::size_t frames = in.read<std::uint16_t>();
  const auto duration_s = in.read<float>();
  const auto step_m = in.read<float>();
  const auto is_usable = [](float number) { return std::abs(number) <= largest_number; };
  if (track_count == 0 || track_count > Animation::max_tracks || frames == 0 ||
      frames > Animation::max_frames || !is_usable(duration_s) || duration_s < 0 ||
      !is_usable(step_m)) {
    return malformed_animation();
  }

  std::vector<Animation::Track> tracks(track_count);
  for (std::size_t i = 0; i < track_count; ++i) {
    const auto parent = in.read<std::uint16_t>();
    if (parent != no_parent) tracks[i].parent = parent;
    tracks[i].pivot = glm::vec3{in.read<float>(), in.read<float>(), in.read<float>()};
    if ((parent != no_parent && parent >= i) || !is_usable(glm::length(tracks[i].pivot)))
      return malformed_animation();
  }
  const std::size_t key_count = track_count * frames;
  if (in.rest().size() != key_count * 8 * sizeof(std::int16_t)) return malformed_animation();
  REPNET_CHECK(limits.check(&Limits::decoded_bytes,
                            key_count * (sizeof(Animation::Key) + sizeof(glm::mat4)),
                            "the size of a decoded animation"));

  std::vector<Animation::Key> keys(key_count);
  for_each_number(keys, track_count, step_m, [&](float& value, float step, std::int16_t& last) {
    last = static_cast<std::int16_t>(last + in.read<std::int16_t>());
    value = static_cast<float>(last) * step;
  });
  for (Animation::Key& key : keys) key.rotation = glm::normalize(key.rotation);
  return Animation{std::move(tracks), std::move(keys), duration_s};
}

}  // namespace repnet
