#include "importance.hpp"

#include <algorithm>
#include <span>

#include "groups.hpp"

namespace repnet::lod {
namespace {

/// One face's side of an edge.
struct Wing {
  std::uint32_t far_end = 0;
  std::uint32_t face = 0;
  std::uint32_t tip = 0;  ///< The face's point that is not on the edge.
  auto operator<=>(const Wing&) const = default;
};

struct Edge {
  std::uint32_t from = 0;
  std::uint32_t to = 0;
  std::span<const Wing> wings;
};

class Weigher {
 public:
  Weigher(const Surface& surface, const Survey& survey) : surface_{surface}, survey_{survey} {}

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
    return std::max(0.01F, survey_.exposure[face]);
  }

  /// Face planes alone would let an open or knife edge, or a border between two looks, slide.
  void hold_rim_and_seam(const Edge& edge, Quadric& quadric) const {
    const glm::vec3 start = surface_.points[edge.from];
    const glm::vec3 span = surface_.points[edge.to] - start;
    const glm::vec3 along = direction(span);
    const float length = glm::length(span);
    const float seam = seam_strength(edge);

    glm::vec3 mean_inward{0};
    float rim_weight = 0;
    for (const Wing& wing : edge.wings) {
      const glm::vec3 reach = surface_.points[wing.tip] - start;
      const glm::vec3 inward = reach - along * glm::dot(reach, along);
      const float weight = visibility(wing.face) * length * (0.5F * glm::length(inward) + 0.005F);
      mean_inward += direction(inward) / static_cast<float>(edge.wings.size());
      rim_weight += weight;
      if (seam > 0) quadric.add_plane(direction(inward), start, seam * weight);
    }
    if (const float sharpness = length_squared(mean_inward); sharpness > 0.25F) {
      quadric.add_plane(direction(mean_inward), start, 0.5F * sharpness * rim_weight);
    }
  }

  [[nodiscard]] float seam_strength(const Edge& edge) const {
    const auto wedge = [](const Face& face, std::uint32_t point) {
      return face.wedges[corner_at(face, point)];
    };
    const Face& first = surface_.faces[edge.wings.front().face];
    float strength = 0;
    for (const Wing& wing : edge.wings.subspan(1)) {
      const Face& other = surface_.faces[wing.face];
      if (other.primitive != first.primitive) return 0.1F;
      if (wedge(other, edge.from) != wedge(first, edge.from) ||
          wedge(other, edge.to) != wedge(first, edge.to)) {
        strength = 0.05F;
      }
    }
    return strength;
  }

  /// Wherever a view shows the edge against the sky, adds the plane through the edge and the eye.
  /// A barrel or a mast is all outline, so this keeps it long after its area would.
  void hold_outlines(const Edge& edge, Quadric& quadric) const {
    const glm::vec3 start = surface_.points[edge.from];
    const glm::vec3 span = surface_.points[edge.to] - start;
    const auto normal_of = [&](const Wing& wing) {
      return glm::cross(surface_.points[wing.tip] - start, span);
    };
    const glm::vec3 first = normal_of(edge.wings.front());
    const glm::vec3 last = normal_of(edge.wings.back());
    for (std::size_t v = 0; v < survey_.views.size(); ++v) {
      const glm::vec3& eye = survey_.views[v].towards_eye;
      const float side = glm::dot(first, eye);
      const auto is_across = [&](const Wing& wing) {
        return glm::dot(normal_of(wing), eye) * side < 0;
      };
      if (glm::dot(last, eye) * side <= 0 || std::ranges::any_of(edge.wings, is_across)) continue;

      const glm::vec3 sideways = glm::cross(span, eye);
      const glm::vec3 outward = direction(side > 0 ? -sideways : sideways);
      const float shown = glm::length(sideways) * share_against_sky(v, start, span, outward);
      quadric.add_plane(outward, start, 0.5F * shown / static_cast<float>(survey_.views.size()));
    }
  }

  [[nodiscard]] float share_against_sky(std::size_t v, const glm::vec3& start,
                                        const glm::vec3& span, const glm::vec3& outward) const {
    constexpr float pixels_between_samples = 4;
    const View& view = survey_.views[v];
    const glm::vec3 beside = start + outward * (1 / view.scale);
    const int samples =
        1 + static_cast<int>(glm::length(span) * view.scale / pixels_between_samples);
    int clear = 0;
    for (int i = 0; i < samples; ++i) {
      const float along = (static_cast<float>(i) + 0.5F) / static_cast<float>(samples);
      if (!survey_.covers(v, view.project(beside + span * along))) ++clear;
    }
    return static_cast<float>(clear) / static_cast<float>(samples);
  }

  const Surface& surface_;
  const Survey& survey_;
};

/// Calls `visit(edge)` once for each edge, however many faces meet there.
template <class Visit>
void for_each_edge(const Shape& shape, Visit visit) {
  const Incidence incidence{shape.points.size(), shape.faces, &Face::points};
  std::vector<Wing> wings;
  for (std::uint32_t from = 0; from < shape.points.size(); ++from) {
    wings.clear();
    for (const std::uint32_t index : incidence[from]) {
      const Face& face = shape.faces[index];
      const std::size_t corner = corner_at(face, from);
      const std::uint32_t next = face.points[(corner + 1) % 3];
      const std::uint32_t previous = face.points[(corner + 2) % 3];
      if (next > from) wings.push_back({next, index, previous});
      if (previous > from) wings.push_back({previous, index, next});
    }
    std::ranges::sort(wings);
    for (auto first = wings.begin(); first != wings.end();) {
      const std::uint32_t to = first->far_end;
      const auto end =
          std::find_if(first, wings.end(), [to](const Wing& wing) { return wing.far_end != to; });
      visit(Edge{from, to, {first, end}});
      first = end;
    }
  }
}

}  // namespace

std::vector<Quadric> point_quadrics(const Surface& surface, const Survey& survey) {
  const Weigher weigher{surface, survey};
  std::vector<Quadric> quadrics(surface.points.size());
  for (std::uint32_t face = 0; face < surface.faces.size(); ++face) {
    const Quadric quadric = weigher.of_face(face);
    for (const std::uint32_t point : surface.faces[face].points) quadrics[point] += quadric;
  }
  for_each_edge(surface, [&](const Edge& edge) {
    const Quadric quadric = weigher.of_edge(edge);
    quadrics[edge.from] += quadric;
    quadrics[edge.to] += quadric;
  });
  return quadrics;
}

}  // namespace repnet::lod
