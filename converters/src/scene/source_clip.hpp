#pragma once

#include <cstddef>
#include <glm/mat4x4.hpp>
#include <string>
#include <vector>

namespace repnet::convert {

/// A keyframe animation of a scene's nodes, with glTF's meanings.
struct SourceClip {
  /// A translation, a rotation as x, y, z and w, or a scale, over time.
  struct Sampler {
    enum class Interpolation : std::uint8_t { linear, step, cubic };

    std::vector<double> times_s;  ///< Rising. With none, the one value always holds.
    /// If cubic, each has its tangents before and after it.
    std::vector<glm::dvec4> values;
    Interpolation interpolation = Interpolation::linear;
  };

  struct Channel {
    std::size_t node = 0;
    Sampler translation;
    Sampler rotation;
    Sampler scale;

    /// From the node's coordinates to its parent's.
    [[nodiscard]] glm::dmat4 at(double time_s) const;
  };

  std::string name;
  double start_s = 0;
  double end_s = 0;
  std::vector<Channel> channels;
  bool changes_more = false;  ///< It also animates morph weights or materials.
};

}  // namespace repnet::convert
