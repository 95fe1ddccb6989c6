#include "scene/source_clip.hpp"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>

namespace repnet::convert {
namespace {

glm::dquat as_turn(const glm::dvec4& xyzw) {
  return glm::normalize(glm::dquat{xyzw.w, xyzw.x, xyzw.y, xyzw.z});
}

glm::dvec4 sample(const SourceClip::Sampler& sampler, double time_s, bool is_turn) {
  using enum SourceClip::Sampler::Interpolation;
  const auto& [times, values, interpolation] = sampler;
  const auto value = [&](std::size_t key) {
    return sampler.values[sampler.interpolation == cubic ? 3 * key + 1 : key];
  };
  const std::size_t next = std::ranges::upper_bound(times, time_s) - times.begin();
  if (next == 0) return value(0);
  if (next == times.size() || interpolation == step) return value(next - 1);

  const double gap_s = times[next] - times[next - 1];
  const double t = (time_s - times[next - 1]) / gap_s;
  if (interpolation == cubic) {
    const glm::dvec4 slopes = (1 - t) * values[3 * next - 1] - t * values[3 * next];
    return glm::mix(value(next - 1), value(next), t * t * (3 - 2 * t)) +
           gap_s * t * (1 - t) * slopes;
  }
  if (!is_turn) return glm::mix(value(next - 1), value(next), t);
  const glm::dquat turn = glm::slerp(as_turn(value(next - 1)), as_turn(value(next)), t);
  return {turn.x, turn.y, turn.z, turn.w};
}

}  // namespace

glm::dmat4 SourceClip::Channel::at(double time_s) const {
  return glm::scale(glm::translate(glm::dmat4{1}, glm::dvec3{sample(translation, time_s, false)}) *
                        glm::mat4_cast(as_turn(sample(rotation, time_s, true))),
                    glm::dvec3{sample(scale, time_s, false)});
}

}  // namespace repnet::convert
