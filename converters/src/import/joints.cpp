#include "import/joints.hpp"

#include <algorithm>
#include <array>
#include <glm/geometric.hpp>

namespace repnet::convert {
namespace {

using Triangle = std::array<glm::vec3, 3>;

/// The node's triangles, without those of the parts that it carries.
std::vector<Triangle> triangles_of(const View& view, std::size_t root, const PartKind* kind) {
  const std::vector<Node>& nodes = view.scene->nodes;
  std::vector<Triangle> triangles;
  for (std::size_t i = root; i < nodes[root].end;) {
    const PartKind* named = kind_named(nodes[i].name);
    const bool carried = i != root && named != nullptr && named != kind &&
                         view.bulk[i].triangles < view.bulk[root].triangles;
    if (!view.nodes[i] || carried) {
      i = nodes[i].end;
      continue;
    }
    for (const Surface& surface : nodes[i++].surfaces) {
      const Primitive& geometry = surface.geometry;
      for (std::size_t first = 0; first < geometry.indices.size(); first += 3) {
        const auto corner = [&](std::size_t c) {
          return geometry.positions[geometry.indices[first + c]];
        };
        triangles.push_back({corner(0), corner(1), corner(2)});
      }
    }
  }
  return triangles;
}

template <class Wanted>
Bounds bounds_where(const std::vector<Triangle>& triangles, Wanted wanted) {
  Bounds bounds;
  for (const Triangle& triangle : triangles) {
    for (const glm::vec3& corner : triangle) {
      if (wanted(corner)) bounds.include(corner);
    }
  }
  return bounds;
}

/// Three blades balance on their hub, which is not the middle of their box.
glm::vec3 centre_of_area(const std::vector<Triangle>& triangles, const Bounds& bounds) {
  glm::dvec3 moment{0};
  double area = 0;
  for (const auto& [a, b, c] : triangles) {
    const double weight = glm::length(glm::cross(b - a, c - a));
    moment += weight * glm::dvec3{a + b + c} / 3.0;
    area += weight;
  }
  return area > 0 ? glm::vec3{moment / area} : bounds.centre();
}

void reverse(Joint& joint) {
  joint.axis = glm::vec3{0} - joint.axis;
  joint.rest = 0 - joint.rest;
  joint.idle_rate = 0 - joint.idle_rate;
  if (joint.limits) joint.limits = Range{0 - joint.limits->max, 0 - joint.limits->min};
}

void adopt(Joint& joint, Metric metric) {
  joint.metric = metric;
  if (glm::dot(joint.axis, Joint::standard(metric).axis) < 0) reverse(joint);
}

Metric nearest_metric(const Joint& joint) {
  constexpr std::array turns{Metric::azimuth, Metric::elevation, Metric::rotation};
  constexpr std::array slides{Metric::x, Metric::y, Metric::z};
  return std::ranges::max(joint.kind == Joint::Kind::turn ? turns : slides, {}, [&](Metric metric) {
    return std::abs(glm::dot(joint.axis, Joint::standard(metric).axis));
  });
}

bool is_angle(const Joint& joint) {
  return joint.kind == Joint::Kind::turn && joint.metric != Metric::position;
}

/// Elevation raises the muzzle, whichever way the gun is stowed.
void aim(std::vector<Joint>& joints, const glm::vec3& barrel, bool axes_are_given) {
  auto pitch = std::ranges::find(joints, Metric::elevation, &Joint::metric);
  if (pitch == joints.end()) pitch = std::ranges::find(joints, Metric::rotation, &Joint::metric);
  if (pitch == joints.end()) return;
  if (!axes_are_given && std::abs(barrel.x) > std::abs(barrel.z)) pitch->axis = {0, 0, 1};
  const float rise = glm::cross(pitch->axis, glm::normalize(barrel)).y;
  if (std::abs(rise) < 0.5F) return;
  pitch->metric = Metric::elevation;
  if (rise < 0) reverse(*pitch);
}

}  // namespace

glm::vec3 guess_pivot(const View& view, std::size_t node, const PartKind* kind,
                      const glm::vec3& mount) {
  const std::vector<Triangle> triangles = triangles_of(view, node, kind);
  if (triangles.empty()) return mount;
  const Bounds all = bounds_where(triangles, [](const glm::vec3&) { return true; });
  const glm::vec3 size = all.size();
  switch (kind != nullptr ? kind->pivot : PartKind::Pivot::unknown) {
    case PartKind::Pivot::base: {
      // The ring is the lowest of a turret, whose bustle overhangs it.
      const glm::vec3 ring = bounds_where(triangles, [&](const glm::vec3& p) {
                               return p.y <= all.min.y + 0.1F * size.y;
                             }).centre();
      return {ring.x, all.min.y, ring.z};
    }
    case PartKind::Pivot::breech: {
      const int along = size.x > size.z ? 0 : 2;
      const float end = all.centre()[along] >= mount[along] ? all.min[along] : all.max[along];
      // The muzzle shows the height of the bore better than the breech, with its mantlet, does.
      const bool level = size.y < 0.25F * size[along];
      const float sampled = level ? all.min[along] + all.max[along] - end : end;
      glm::vec3 pivot = bounds_where(triangles, [&](const glm::vec3& p) {
                          return std::abs(p[along] - sampled) <= 0.1F * size[along];
                        }).centre();
      pivot[along] = end;
      return pivot;
    }
    case PartKind::Pivot::centre:
      return kind->sided ? all.centre() : centre_of_area(triangles, all);
    case PartKind::Pivot::unknown:
      break;
  }
  return all.centre();
}

std::vector<Joint> settle_joints(const Part& part, const Bounds& bounds) {
  const std::vector<Joint> usual = standard_joints(part.dis_class);
  const auto angles = std::ranges::count_if(part.joints, is_angle);
  std::vector<Joint> joints;
  for (Joint joint : part.joints) {
    if (joint.metric != Metric::position) {
      const bool is_the_one = is_angle(joint) && angles == 1 && usual.size() == 1;
      adopt(joint, is_the_one ? usual.front().metric : nearest_metric(joint));
      if (std::ranges::count(joints, joint.metric, &Joint::metric) > 0) continue;
    }
    const auto like = std::ranges::find(usual, joint.metric, &Joint::metric);
    if (like != usual.end() && !joint.limits && joint.idle_rate == 0) {
      joint.idle_rate = like->idle_rate;
    }
    joints.push_back(joint);
  }
  const PartKind* kind = kind_of_class(part.dis_class);
  const bool must_turn = kind != nullptr && kind->pivot != PartKind::Pivot::unknown;
  if (joints.empty() || (angles == 0 && must_turn)) {
    joints.insert(joints.begin(), usual.begin(), usual.end());
  }
  if (kind != nullptr && kind->pivot == PartKind::Pivot::breech && !bounds.empty()) {
    const glm::vec3 barrel = (bounds.centre() - part.pivot) * glm::vec3{1, 0, 1};
    if (glm::length(barrel) > 0.25F * glm::length(bounds.size())) aim(joints, barrel, angles > 0);
  }
  return joints;
}

}  // namespace repnet::convert
