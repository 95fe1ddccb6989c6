#pragma once

#include <vector>

#include "source.hpp"

namespace repnet::lod {

/// Measures how far meshes depart from one reference, as ChainLevel::error_m defines it.
class ErrorMetric {
 public:
  /// @pre `reference` outlives this.
  explicit ErrorMetric(const Source& reference);

  /// @pre The mesh has a triangle.
  [[nodiscard]] float error_m(const Mesh& mesh) const;

 private:
  const Source& reference_;
  std::vector<glm::vec3> samples_;  ///< Spread evenly over what can be seen of the reference.
  std::vector<glm::vec3> tips_;     ///< Its outermost points, which samples by area would miss.
};

}  // namespace repnet::lod
