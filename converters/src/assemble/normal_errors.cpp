#include "assemble/normal_errors.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "repnet/normals.hpp"

namespace repnet::convert {
namespace {

constexpr double telling_share = 0.01;

/// @pre `rebuilt` has the triangles of `given`, in the same order.
float flat_face_error_deg(const Primitive& given, const Primitive& rebuilt) {
  constexpr float flat_cosine = 0.9998F;             // About 1 degree.
  std::vector<std::pair<float, double>> flat_faces;  // The cosine of its error, and its area.
  double whole_area = 0;
  for (std::size_t i = 0; i < given.indices.size(); i += 3) {
    const auto corner = [&](std::size_t c) { return given.positions[given.indices[i + c]]; };
    const glm::vec3 face = glm::cross(corner(1) - corner(0), corner(2) - corner(0));
    const float area = glm::length(face);
    if (!(area > 0)) continue;
    whole_area += area;
    const auto least_cosine = [&](const Primitive& from) {
      const auto at = [&](std::size_t c) {
        return glm::dot(from.normals[from.indices[i + c]], face);
      };
      return std::min({at(0), at(1), at(2)}) / area;
    };
    if (least_cosine(given) >= flat_cosine) flat_faces.emplace_back(least_cosine(rebuilt), area);
  }
  std::ranges::sort(flat_faces);
  double worse_area = 0;
  for (const auto& [cosine, area] : flat_faces) {
    worse_area += area;
    if (worse_area < telling_share * whole_area) continue;
    return glm::degrees(std::acos(std::clamp(cosine, -1.0F, 1.0F)));
  }
  return 0;
}

}  // namespace

std::vector<float> normal_errors_deg(const Mesh& mesh, float crease_angle_deg) {
  std::vector<float> errors = rebuilt_normal_errors_deg(mesh, crease_angle_deg);
  // Outside this range the mean settles the matter, which saves rebuilding them again.
  const auto may_hide_some = [](float error_deg) { return error_deg > 0.1F && error_deg < 5; };
  if (std::ranges::none_of(errors, may_hide_some)) return errors;
  Mesh rebuilt = mesh;
  rebuilt.crease_angle_deg = crease_angle_deg;
  for (Primitive& primitive : rebuilt.primitives) primitive.normals.clear();
  rebuild_normals(rebuilt);
  for (std::size_t i = 0; i < errors.size(); ++i) {
    if (!may_hide_some(errors[i])) continue;
    errors[i] = std::max(errors[i], flat_face_error_deg(mesh.primitives[i], rebuilt.primitives[i]));
  }
  return errors;
}

}  // namespace repnet::convert
