#include "importance.hpp"

#include <algorithm>

#include "edges.hpp"

namespace repnet::lod {
namespace {

// Weights are against a face in plain sight, whose plane counts for its area.

/// Enough that a hidden face keeps its shape until it goes.
constexpr float hidden_weight = 0.06F;
constexpr float seam_weight = 0.25F;
constexpr float open_rim_weight = 1;
constexpr float knife_rim_weight = 0.5F;
/// For each unit of length, if every view shows the edge against the sky.
constexpr float outline_weight = 0.6F;
/// The width of surface that an edge stands for, however thin its faces.
constexpr float edge_band = 0.005F;
/// An edge is a rim if its faces make a wedge sharper than 120 degrees.
constexpr float least_rim_sharpness = 0.25F;

class ImportanceEstimator {
 public:
  ImportanceEstimator(const Surface& surface, const Visibility& visibility)
      : surface_{surface}, visibility_{visibility} {}

  [[nodiscard]] Quadric of_face(std::uint32_t face) const {
    const Triangle triangle = surface_.triangle(surface_.faces[face]);
    Quadric quadric;
    quadric.add_plane(direction(area_normal(triangle)), triangle[0],
                      area(triangle) / 3 * visibility(face));
    return quadric;
  }

  [[nodiscard]] Quadric of_edge(const Edge& edge) const {
    Quadric quadric;
    hold_rim_and_seam(edge, quadric);
    hold_outlines(edge, quadric);
    return quadric;
  }

 private:
  [[nodiscard]] float visibility(std::uint32_t face) const {
    return std::max(hidden_weight, visibility_.exposure[face]);
  }

  /// Face planes alone would let an open or knife edge, or a border between two looks, slide.
  void hold_rim_and_seam(const Edge& edge, Quadric& quadric) const {
    const glm::vec3 along = direction(edge.span);
    const float length = glm::length(edge.span);
    const bool seam = is_seam(edge);

    glm::vec3 mean_inward{0};
    float total = 0;
    for (const Wing& wing : edge.wings) {
      const glm::vec3 reach = surface_.points[wing.tip] - edge.start;
      const glm::vec3 inward = reach - along * glm::dot(reach, along);
      const float weight = visibility(wing.face) * length * (glm::length(inward) / 2 + edge_band);
      mean_inward += direction(inward) / static_cast<float>(edge.wings.size());
      total += weight;
      if (seam) quadric.add_plane(direction(inward), edge.start, seam_weight * weight);
    }
    if (const float sharpness = length_squared(mean_inward); sharpness > least_rim_sharpness) {
      const float weight = edge.wings.size() == 1 ? open_rim_weight : knife_rim_weight;
      quadric.add_plane(direction(mean_inward), edge.start, weight * sharpness * total);
    }
  }

  [[nodiscard]] bool is_seam(const Edge& edge) const {
    const auto wedges_of = [&](const Wing& wing) {
      const Face& face = surface_.faces[wing.face];
      return std::pair{face.wedges[corner_at(face, edge.from)],
                       face.wedges[corner_at(face, edge.to)]};
    };
    return std::ranges::any_of(edge.wings.subspan(1), [&](const Wing& wing) {
      return wedges_of(wing) != wedges_of(edge.wings.front());
    });
  }

  /// Wherever a view shows the edge against the sky, adds the plane through the edge and the eye.
  /// A barrel or a mast is all outline, so this keeps it long after its area would.
  void hold_outlines(const Edge& edge, Quadric& quadric) const {
    const float weight = outline_weight / static_cast<float>(visibility_.views.size());
    for_each_contour(surface_, edge, visibility_.views, [&](const Contour& contour) {
      const View& view = visibility_.views[contour.view];
      const Outline& outline = visibility_.outlines[contour.view];
      const glm::vec3 beside = edge.start + contour.outward / view.scale;
      float against_sky = 0;
      for_each_stretch(contour, view, [&](float along, float length) {
        if (!outline.covers(beside + edge.span * along)) against_sky += length;
      });
      if (against_sky > 0) quadric.add_plane(contour.outward, edge.start, weight * against_sky);
    });
  }

  const Surface& surface_;
  const Visibility& visibility_;
};

}  // namespace

std::vector<Quadric> point_quadrics(const Surface& surface, const Visibility& visibility) {
  const ImportanceEstimator estimator{surface, visibility};
  std::vector<Quadric> quadrics(surface.points.size());
  for (std::uint32_t face = 0; face < surface.faces.size(); ++face) {
    const Quadric quadric = estimator.of_face(face);
    for (const std::uint32_t point : surface.faces[face].points) quadrics[point] += quadric;
  }
  for_each_edge(surface, [&](const Edge& edge) {
    const Quadric quadric = estimator.of_edge(edge);
    quadrics[edge.from] += quadric;
    quadrics[edge.to] += quadric;
  });
  return quadrics;
}

}  // namespace repnet::lod
