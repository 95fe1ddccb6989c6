#pragma once

#include <glm/mat4x4.hpp>
#include <span>
#include <vector>

#include "render_scene.hpp"
#include "repnet/ig/portrait.hpp"
#include "repnet/mesh.hpp"

namespace repnet::ig {

/// Appends the mesh's vertices, in this pose and in OSG's axes.
void gather_points(const Mesh& mesh, std::span<const glm::mat4> pose,
                   std::vector<osg::Vec3d>& points);

struct Framing {
  CameraPose shot;
  Ground ground;
};

/// A shot of the points as the options ask, lit from over the camera's shoulder, with the ground at
/// the lowest of them. Fails if the range puts the camera among them.
Result<Framing> frame_points(std::span<const osg::Vec3d> points, const PortraitOptions& options);

}  // namespace repnet::ig
