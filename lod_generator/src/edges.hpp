#pragma once

#include <algorithm>
#include <span>

#include "groups.hpp"
#include "raster.hpp"
#include "surface.hpp"

namespace repnet::lod {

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
  glm::vec3 start{0};
  glm::vec3 span{0};  ///< From the start to the other end.
  std::span<const Wing> wings;
};

/// An edge whose faces all lie to one side of it in a view, so that it may be on the outline.
struct Contour {
  std::size_t view = 0;
  glm::vec3 outward{0};  ///< A unit vector across the view, away from the faces.
  float length = 0;      ///< As it appears in the view.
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
      const glm::vec3& start = shape.points[from];
      visit(Edge{from, to, start, shape.points[to] - start, {first, end}});
      first = end;
    }
  }
}

/// Calls `visit(contour)` for each view in which the edge is one.
template <class Visit>
void for_each_contour(const Shape& shape, const Edge& edge, std::span<const View> views,
                      Visit visit) {
  const auto normal_of = [&](const Wing& wing) {
    return glm::cross(shape.points[wing.tip] - edge.start, edge.span);
  };
  const glm::vec3 first = normal_of(edge.wings.front());
  const glm::vec3 last = normal_of(edge.wings.back());
  for (std::size_t view = 0; view < views.size(); ++view) {
    const glm::vec3& eye = views[view].towards_eye;
    const float side = glm::dot(first, eye);
    const auto is_across = [&](const Wing& wing) {
      return glm::dot(normal_of(wing), eye) * side < 0;
    };
    if (glm::dot(last, eye) * side <= 0 || std::ranges::any_of(edge.wings, is_across)) continue;
    const glm::vec3 sideways = glm::cross(edge.span, eye);
    visit(Contour{view, direction(side > 0 ? -sideways : sideways), glm::length(sideways)});
  }
}

/// Calls `visit(along, length)` for the middles of equal stretches of a contour, each a few pixels
/// long. `along` runs from 0 to 1.
template <class Visit>
void for_each_stretch(const Contour& contour, const View& view, Visit visit) {
  constexpr float pixels_a_stretch = 4;
  const int count = 1 + static_cast<int>(contour.length * view.scale / pixels_a_stretch);
  const float share = 1 / static_cast<float>(count);
  for (int i = 0; i < count; ++i) {
    visit((static_cast<float>(i) + 0.5F) * share, contour.length * share);
  }
}

}  // namespace repnet::lod
