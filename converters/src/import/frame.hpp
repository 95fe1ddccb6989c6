#pragma once

#include <glm/mat3x3.hpp>

#include "scene/scene.hpp"

namespace repnet::convert {

/// Where the entity's location and orientation lie in a model that is in model axes and metres.
struct Datum {
  glm::dmat3 trim{1};      ///< A small turn, for a vehicle that is modelled as it sits.
  glm::dvec3 origin_m{0};  ///< After that turn.
};

/// How a file's coordinates relate to model axes.
struct Frame {
  double metres_per_unit = 1;
  Axis up = Axis::y;
  Axis forward = Axis::z;
  Datum datum;
  glm::dmat4 offsets{1};  ///< Scene::offsets, which the points that a user types lack.

  /// Takes directions from the file's axes to the model's.
  [[nodiscard]] glm::dmat3 rotation() const;
  [[nodiscard]] glm::vec3 point(const glm::dvec3& in_file) const;
  [[nodiscard]] glm::dvec3 point_in_file(const glm::vec3& in_model) const;
  [[nodiscard]] glm::vec3 direction(const glm::dvec3& in_file) const;
};

/// What the user says, or else what the file says, or else the custom of its format. Where a
/// format has no firm custom, a shape that plainly breaks it is turned, with a note. One that is
/// only doubtful gets a warning.
Result<Frame> choose_frame(const Scene& scene, const PackOptions& options, Workspace& workspace);

/// The user's origin, which is in the file's axes and units, or else CDB's point DIS_Origin, or
/// else the file's own origin.
/// @pre The frame has no datum yet.
[[nodiscard]] Datum choose_datum(const Scene& scene, const Frame& frame,
                                 const std::optional<glm::dvec3>& origin, Workspace& workspace);

/// Moves every surface, light, origin and motion to model axes, and drops triangles that are not
/// finite.
void place_in_model_axes(Scene& scene, const Frame& frame);

/// "m", "cm", "ft" and so on, if the unit has a name.
[[nodiscard]] std::optional<std::string_view> unit_name(double metres_per_unit);

}  // namespace repnet::convert
