#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>

#include "import/comments.hpp"
#include "import/frame.hpp"

namespace repnet::convert {
namespace {

/// The turn that brings the point's axes, which are DIS's, onto model axes. None if they are not
/// within 20 degrees of the frame's, and so say more than the trim of a vehicle on its wheels.
std::optional<glm::dmat3> trim_of(const Node& point, const Frame& frame) {
  const glm::dmat3 axes = frame.rotation() * glm::dmat3{point.to_file};
  const glm::dvec3 forward = glm::normalize(axes[0]);
  const glm::dvec3 left = glm::normalize(glm::cross(-axes[2], forward));
  const glm::dvec3 up = glm::cross(forward, left);
  constexpr double least_cosine = 0.94;
  if (!(forward.z > least_cosine && up.y > least_cosine)) return std::nullopt;
  return glm::transpose(glm::dmat3{left, up, forward});
}

}  // namespace

Datum choose_datum(const Scene& scene, const Frame& frame, const std::optional<glm::dvec3>& origin,
                   Workspace& workspace) {
  const auto point = std::ranges::find_if(scene.nodes, [](const Node& node) {
    return !node.excluded && !node.comment.empty() &&
           read_annotation(node.comment).point == "dis_origin" &&
           std::isfinite(glm::length(node.to_file[3]));
  });
  Datum datum;
  glm::dvec3 in_file = origin ? glm::dvec3{scene.offsets * glm::dvec4{*origin, 1}} : glm::dvec3{0};
  if (point != scene.nodes.end()) {
    if (!origin) {
      in_file = point->to_file[3];
      workspace.note("the origin is the model's point DIS_Origin");
    }
    const std::optional<glm::dmat3> trim = trim_of(*point, frame);
    datum.trim = trim.value_or(datum.trim);
    // A point that was only moved into place says nothing about the axes.
    if (!trim && glm::dmat3{point->to_file} != glm::dmat3{scene.nodes.front().to_file}) {
      workspace.warn(loss::doubtful_axes, scene.file,
                     fmt::format("the axes of its point DIS_Origin disagree with {} as up and {} "
                                 "as forward, and are not used",
                                 to_string(frame.up), to_string(frame.forward)),
                     "give --up and --forward to match them, or --accept doubtful_axes");
    }
  }
  datum.origin_m = datum.trim * frame.rotation() * in_file * frame.metres_per_unit;
  return datum;
}

}  // namespace repnet::convert
