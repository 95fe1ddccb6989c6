#pragma once

#include <glm/common.hpp>
#include <glm/vec3.hpp>
#include <limits>

namespace repnet {

/// An axis-aligned box, empty until it is given a point.
struct Bounds {
  glm::vec3 min{std::numeric_limits<float>::max()};
  glm::vec3 max{std::numeric_limits<float>::lowest()};

  void include(const glm::vec3& point) noexcept {
    min = glm::min(min, point);
    max = glm::max(max, point);
  }

  [[nodiscard]] bool empty() const noexcept { return min.x > max.x; }
  [[nodiscard]] glm::vec3 size() const noexcept { return empty() ? glm::vec3{0} : max - min; }
  [[nodiscard]] glm::vec3 centre() const noexcept { return (min + max) * 0.5F; }
  bool operator==(const Bounds&) const = default;
};

}  // namespace repnet
