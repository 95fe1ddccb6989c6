#include "edges.hpp"
#include "quadric.hpp"
#include "repair/repair.hpp"

namespace repnet::lod {
namespace {

constexpr int most_rounds = 16;
constexpr float probe_pixels = 0.3F;
/// Keeps a point from sliding far along a line that few outlines cross.
constexpr double stiffness = 0.3;

/// A shape's outlines, and how far they are from the source's.
struct Fit {
  Fit(const Shape& shape, const Visibility& visibility) {
    std::vector<glm::vec3> projected;
    for (std::size_t i = 0; i < visibility.views.size(); ++i) {
      Outline& outline = outlines.emplace_back(visibility.views[i]);
      visibility.views[i].project(shape.points, projected);
      for (const Face& face : shape.faces) outline.draw(gather(projected, face.points));
      mismatch += outline.mismatch(visibility.outlines[i]);
    }
  }

  std::vector<Outline> outlines;
  double mismatch = 0;
};

/// For each point, planes where its contours would be if each moved by `step` pixels towards the
/// wanted outline. A step of one size, whatever the gap, makes the fit least in area.
std::vector<Quadric> pulls(const Shape& shape, const Fit& fit, const Visibility& visibility,
                           float step) {
  std::vector<Quadric> quadrics(shape.points.size());
  for_each_edge(shape, [&](const Edge& edge) {
    for_each_contour(shape, edge, visibility.views, [&](const Contour& contour) {
      const View& view = visibility.views[contour.view];
      const Outline& wanted = visibility.outlines[contour.view];
      const glm::vec3 pixel = contour.outward / view.scale;
      for_each_stretch(contour, view, [&](float along, float length) {
        const glm::vec3 place = edge.start + edge.span * along;
        if (fit.outlines[contour.view].covers(place + pixel)) return;
        const glm::vec3 probe = pixel * probe_pixels;
        const int short_by = int{wanted.covers(place + probe)} - int{!wanted.covers(place - probe)};
        const glm::vec3 shift = pixel * (step * static_cast<float>(short_by));
        quadrics[edge.from].add_plane(contour.outward, edge.start + shift, length * (1 - along));
        quadrics[edge.to].add_plane(contour.outward, edge.start + edge.span + shift,
                                    length * along);
      });
    });
  });
  return quadrics;
}

/// Puts back the points of any face that has turned by more than 60 degrees from `rest`.
void undo_turns(Shape& moved, const Shape& last, const Shape& rest) {
  for (const Face& face : moved.faces) {
    const glm::vec3 now = direction(area_normal(moved.triangle(face)));
    if (glm::dot(now, direction(area_normal(rest.triangle(face)))) > 0.5F) continue;
    for (const std::uint32_t point : face.points) moved.points[point] = last.points[point];
  }
}

}  // namespace

void fit_outlines(Shape& shape, const Source& source) {
  const Shape rest = shape;
  Fit fit{shape, source.visibility};
  float step = 1;
  for (int round = 0; round < most_rounds; ++round) {
    const std::vector<Quadric> quadrics = pulls(shape, fit, source.visibility, step);
    Shape moved = shape;
    for (std::size_t i = 0; i < quadrics.size(); ++i) {
      moved.points[i] = quadrics[i].minimum_near(shape.points[i], stiffness);
    }
    undo_turns(moved, shape, rest);
    if (Fit next{moved, source.visibility}; next.mismatch < fit.mismatch) {
      shape = std::move(moved);
      fit = std::move(next);
    } else {
      step /= 2;
    }
  }
}

}  // namespace repnet::lod
