#pragma once

#include "converters/workbench.hpp"
#include "scene/scene.hpp"

namespace repnet::test {

/// A Workbench that also has the small models under tests/converters/cases, and can stop at the
/// scene that a reader gives.
class ModelCases : public Workbench {
 protected:
  /// Copies a case's folder into in/, and returns the path of one of its files:
  /// "ac_crease/truck.ac".
  std::filesystem::path sample(const std::string& file) const;

  /// As sample(), with the first `from` in the file replaced.
  std::filesystem::path edited(const std::string& file, std::string_view from,
                               std::string_view to) const;

  [[nodiscard]] convert::Scene scene_of(const std::filesystem::path& file) const;
};

/// The first surface at or under the node.
[[nodiscard]] const convert::Surface& surface_of(const convert::Scene& scene,
                                                 std::string_view node);

/// The area of the triangles that lie level at this height, whichever way they face.
[[nodiscard]] float level_area(const Mesh& mesh, float height_m);

/// The largest angle between a triangle's normal and that of one of its corners, in degrees.
[[nodiscard]] float worst_normal_deg(const Primitive& geometry);

/// The least opacity of any material.
[[nodiscard]] float least_opacity(const Packed& packed);

/// Where a point of a part goes.
[[nodiscard]] glm::vec3 moved_by(const Packed& packed, std::string_view part, PartValue value,
                                 const glm::vec3& point);

}  // namespace repnet::test
