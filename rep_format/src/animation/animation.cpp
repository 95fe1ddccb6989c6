#include "repnet/animation.hpp"

#include <algorithm>

namespace repnet {

Animation::Key Animation::Key::blend(const Key& from, const Key& to, float share) noexcept {
  const float side = glm::dot(from.rotation, to.rotation) < 0 ? -1 : 1;
  return {glm::normalize(from.rotation * (1 - share) + to.rotation * (side * share)),
          glm::mix(from.translation, to.translation, share), glm::mix(from.scale, to.scale, share)};
}

glm::mat4 Animation::Key::about(const glm::vec3& pivot) const noexcept {
  const glm::mat3 linear = glm::mat3_cast(rotation) * scale;
  glm::mat4 matrix{linear};
  matrix[3] = {pivot + translation - linear * pivot, 1};
  return matrix;
}

Animation::Animation(std::vector<Track> tracks, std::vector<Key> keys, float duration_s)
    : tracks_{std::move(tracks)}, keys_{std::move(keys)}, duration_s_{duration_s} {
  poses_.reserve(keys_.size());
  for (std::size_t i = 0; i < keys_.size(); ++i) {
    const std::size_t position = i % tracks_.size();
    const Track& track = tracks_[position];
    const glm::mat4 own = keys_[i].about(track.pivot);
    poses_.push_back(track.parent ? poses_[i - position + *track.parent] * own : own);
  }
}

std::uint64_t Animation::decoded_bytes() const noexcept {
  return keys_.size() * (sizeof(Key) + sizeof(glm::mat4));
}

Animation::Between Animation::between(double phase) const noexcept {
  const std::size_t last = frames() - 1;
  const double place = (phase > 0 ? std::min(phase, 1.0) : 0) * static_cast<double>(last);
  const auto frame = static_cast<std::size_t>(place);
  return {frame * tracks_.size(), std::min(frame + 1, last) * tracks_.size(),
          static_cast<float>(place - static_cast<double>(frame))};
}

Animation::Key Animation::key_at(std::size_t track, double phase) const noexcept {
  const auto [earlier, later, share] = between(phase);
  return Key::blend(keys_[earlier + track], keys_[later + track], share);
}

void Animation::pose(double phase, std::span<glm::mat4> matrices) const noexcept {
  const auto [earlier, later, share] = between(phase);
  const glm::mat4* from = &poses_[earlier];
  const glm::mat4* to = &poses_[later];
  for (glm::mat4& matrix : matrices.first(tracks_.size())) {
    const glm::mat4 blended = *from + (*to - *from) * share;
    matrix = blended;
    ++from;
    ++to;
  }
}

}  // namespace repnet
