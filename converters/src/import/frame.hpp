#pragma once

#include <glm/mat3x3.hpp>

#include "scene/scene.hpp"

namespace repnet::convert {

/// How a file's coordinates relate to model axes.
struct Frame {
  double metres_per_unit = 1;
  Axis up = Axis::y;
  Axis forward = Axis::z;

  /// Takes directions from the file's axes to the model's.
  [[nodiscard]] glm::dmat3 rotation() const;
  [[nodiscard]] glm::vec3 point(const glm::dvec3& in_file) const;
  [[nodiscard]] glm::vec3 direction(const glm::dvec3& in_file) const;
};

/// What the user says, or else what the file says, or else the custom of its format. Where a
/// format has no firm custom, a shape that plainly breaks it is turned, with a note. One that is
/// only doubtful gets a warning.
Result<Frame> choose_frame(const Scene& scene, const PackOptions& options, Workspace& workspace);

/// Moves every surface, origin and motion to model axes, and drops triangles that are not finite.
void place_in_model_axes(Scene& scene, const Frame& frame);

/// "m", "cm", "ft" and so on, if the unit has a name.
[[nodiscard]] std::optional<std::string_view> unit_name(double metres_per_unit);

}  // namespace repnet::convert
