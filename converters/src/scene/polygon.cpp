#include "scene/polygon.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <memory>
#include <osg/GLU>

namespace repnet::convert {
namespace {

/// Twice the outline's area, along its normal.
glm::dvec3 area_vector(std::span<const glm::vec3> outline) {
  glm::dvec3 sum{0};
  const glm::dvec3 first = outline[0];
  for (std::size_t i = 2; i < outline.size(); ++i) {
    sum += glm::cross(glm::dvec3{outline[i - 1]} - first, glm::dvec3{outline[i]} - first);
  }
  return sum;
}

bool fan_covers(std::span<const glm::vec3> outline, std::size_t hub, const glm::dvec3& normal) {
  const auto arm = [&](std::size_t i) {
    return glm::dvec3{outline[(hub + i) % outline.size()]} - glm::dvec3{outline[hub]};
  };
  for (std::size_t i = 2; i < outline.size(); ++i) {
    if (!(glm::dot(glm::cross(arm(i - 1), arm(i)), normal) > 0)) return false;
  }
  return true;
}

std::vector<std::uint32_t> fan_of(std::size_t count, std::size_t hub) {
  std::vector<std::uint32_t> indices;
  for (std::size_t i = 2; i < count; ++i) {
    for (const std::size_t step : {std::size_t{0}, i - 1, i}) {
      indices.push_back(static_cast<std::uint32_t>((hub + step) % count));
    }
  }
  return indices;
}

/// The GLU tessellator that OpenSceneGraph holds. A vertex's data is the address of its point.
struct GluSweep {
  std::vector<glm::dvec3> points;
  std::vector<std::uint32_t> indices;

  static void on_vertex(void* point, void* self) {
    auto& sweep = *static_cast<GluSweep*>(self);
    sweep.indices.push_back(
        static_cast<std::uint32_t>(static_cast<glm::dvec3*>(point) - sweep.points.data()));
  }

  /// Where corners meet or edges cross, the nearest corner stands for the new one.
  static void on_meeting(double*, void** points, float* weights, void** chosen, void*) {
    *chosen = points[0];
    for (int i = 1, best = 0; i < 4; ++i) {
      if (points[i] != nullptr && weights[i] > weights[best]) *chosen = points[best = i];
    }
  }

  /// Asking for edge flags makes it give separate triangles, and no strips or fans.
  static void on_edge(GLboolean, void*) {}

  void run(std::span<const std::size_t> hole_starts, const glm::dvec3& normal) {
    const std::unique_ptr<osg::GLUtesselator, void (*)(osg::GLUtesselator*)> owner{
        osg::gluNewTess(), osg::gluDeleteTess};
    osg::GLUtesselator* const glu = owner.get();
    if (glu == nullptr) throw std::bad_alloc{};
    const auto listen = [&](GLenum event, auto* function) {
      osg::gluTessCallback(glu, event, reinterpret_cast<osg::GLU_TESS_CALLBACK>(function));
    };
    listen(GLU_TESS_VERTEX_DATA, on_vertex);
    listen(GLU_TESS_COMBINE_DATA, on_meeting);
    listen(GLU_TESS_EDGE_FLAG_DATA, on_edge);
    osg::gluTessNormal(glu, normal.x, normal.y, normal.z);
    osg::gluTessBeginPolygon(glu, this);
    for (std::size_t ring = 0, i = 0; ring <= hole_starts.size(); ++ring) {
      osg::gluTessBeginContour(glu);
      const std::size_t end = ring < hole_starts.size() ? hole_starts[ring] : points.size();
      for (; i < end; ++i) osg::gluTessVertex(glu, &points[i].x, &points[i]);
      osg::gluTessEndContour(glu);
    }
    osg::gluTessEndPolygon(glu);
  }
};

}  // namespace

std::vector<std::uint32_t> triangulate(std::span<const glm::vec3> corners,
                                       std::span<const std::size_t> hole_starts) {
  const auto outline = hole_starts.empty() ? corners : corners.first(hole_starts.front());
  const std::size_t count = outline.size();
  if (count < 3) return {};
  const glm::dvec3 normal = area_vector(outline);
  const bool is_finite = std::ranges::all_of(
      corners, [](const glm::vec3& p) { return std::isfinite(p.x + p.y + p.z); });
  if (!is_finite || normal == glm::dvec3{0}) return fan_of(count, 0);
  if (hole_starts.empty()) {
    if (fan_covers(outline, 0, normal)) return fan_of(count, 0);
    if (count == 4) return fan_of(count, fan_covers(outline, 1, normal) ? 1 : 0);
  }
  GluSweep sweep{.points = {corners.begin(), corners.end()}};
  sweep.run(hole_starts, glm::normalize(normal));
  if (!hole_starts.empty()) return std::move(sweep.indices);
  // Only an outline that crosses itself gives more, and that has no inside to get right.
  const std::size_t due = 3 * (count - 2);
  if (sweep.indices.empty() || sweep.indices.size() > due) return fan_of(count, 0);
  sweep.indices.resize(due, 0);
  return std::move(sweep.indices);
}

void append_face(std::span<const glm::vec3> positions, std::span<const std::uint32_t> face,
                 std::vector<std::uint32_t>& indices) {
  if (face.size() == 3) {
    indices.insert(indices.end(), face.begin(), face.end());
    return;
  }
  std::vector<glm::vec3> corners;
  corners.reserve(face.size());
  for (const std::uint32_t corner : face) {
    corners.push_back(corner < positions.size() ? positions[corner] : glm::vec3{NAN});
  }
  for (const std::uint32_t corner : triangulate(corners)) indices.push_back(face[corner]);
}

}  // namespace repnet::convert
