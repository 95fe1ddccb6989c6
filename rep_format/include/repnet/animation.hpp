#pragma once

#include <cstdint>
#include <glm/gtc/quaternion.hpp>
#include <glm/mat4x4.hpp>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "repnet/bytes.hpp"
#include "repnet/error.hpp"
#include "repnet/index.hpp"
#include "repnet/limits.hpp"

namespace repnet {

/// A keyframed clip: how each bone of a skeleton, or each of several parts, moves from rest.
class Animation {
 public:
  static constexpr std::size_t max_tracks = 256;
  static constexpr std::size_t max_frames = 4096;

  struct Track {
    std::optional<std::uint32_t> parent;  ///< An earlier track.
    glm::vec3 pivot{0};                   ///< Metres, in model axes, at rest.

    bool operator==(const Track&) const = default;
  };

  /// A track's departure from rest, relative to its parent: it scales and turns about its pivot,
  /// and then moves.
  struct Key {
    glm::quat rotation{1, 0, 0, 0};
    glm::vec3 translation{0};
    float scale = 1;

    [[nodiscard]] static Key blend(const Key& from, const Key& to, float share) noexcept;
    [[nodiscard]] glm::mat4 about(const glm::vec3& pivot) const noexcept;
  };

  /// `keys` has one for each track of each frame in turn. Frames are evenly spaced, and the last is
  /// at `duration_s`.
  /// @pre There is at least one track and one frame, and each track follows its parent.
  Animation(std::vector<Track> tracks, std::vector<Key> keys, float duration_s);

  [[nodiscard]] const std::vector<Track>& tracks() const noexcept { return tracks_; }
  [[nodiscard]] const std::vector<Key>& keys() const noexcept { return keys_; }
  [[nodiscard]] std::size_t frames() const noexcept { return keys_.size() / tracks_.size(); }
  [[nodiscard]] float duration_s() const noexcept { return duration_s_; }
  [[nodiscard]] std::uint64_t decoded_bytes() const noexcept;

  /// A phase runs from 0 at the first frame to 1 at the last, and is clamped to that.
  [[nodiscard]] Key key_at(std::size_t track, double phase) const noexcept;

  /// Sets what takes each track's vertices from rest to their place in model axes.
  /// @pre There is a matrix for each track.
  void pose(double phase, std::span<glm::mat4> matrices) const noexcept;

 private:
  /// Where the frames on either side of a phase start in the lists, and the later one's share.
  struct Between {
    std::size_t earlier;
    std::size_t later;
    float share;
  };
  [[nodiscard]] Between between(double phase) const noexcept;

  std::vector<Track> tracks_;
  std::vector<Key> keys_;
  float duration_s_;
  /// Each frame's pose. Blending two of these is several times faster than walking the tracks.
  std::vector<glm::mat4> poses_;
};

/// A representation's clips, as far as they are decoded.
using Animations = std::map<BlobIndex, std::shared_ptr<const Animation>>;

/// An animation blob. @pre The numbers are finite, and the counts within Animation's limits.
[[nodiscard]] Bytes encode_animation(const Animation& animation);

/// Safe on any bytes.
Result<Animation> decode_animation(ByteView blob, const Limits& limits = {});

}  // namespace repnet
