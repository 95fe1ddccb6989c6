#include "edges.hpp"
#include "mend/mend.hpp"
#include "quadric.hpp"

namespace repnet::lod {
namespace {

constexpr int most_rounds = 16;
constexpr float probe_pixels = 0.3F;
/// Keeps a point from sliding far along a line that few outlines cross.
constexpr double stiffness = 0.3;

/// A shape's outlines, and how far they are from the survey's.
struct Fit {
  Fit(const Shape& shape, const Survey& survey) {
    std::vector<glm::vec3> projected;
    for (std::size_t i = 0; i < survey.views.size(); ++i) {
      Outline& outline = outlines.emplace_back(survey.views[i]);
      survey.views[i].project(shape.points, projected);
      for (const Face& face : shape.faces) outline.draw(gather(projected, face.points));
      mismatch += outline.mismatch(survey.outlines[i]);
    }
  }

  std::vector<Outline> outlines;
  double mismatch = 0;
};

/// For each point, planes where its contours would be if each moved by `step` pixels towards the
/// wanted outline. A step of one size, whatever the gap, makes the fit least in area.
std::vector<Quadric> pulls(const Shape& shape, const Fit& fit, const Survey& survey, float step) {
  std::vector<Quadric> quadrics(shape.points.size());
  for_each_edge(shape, [&](const Edge& edge) {
    for_each_contour(shape, edge, survey.views, [&](const Contour& contour) {
      const View& view = survey.views[contour.view];
      const Outline& wanted = survey.outlines[contour.view];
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
  Fit fit{shape, source.survey};
  float step = 1;
  for (int round = 0; round < most_rounds; ++round) {
    const std::vector<Quadric> quadrics = pulls(shape, fit, source.survey, step);
    Shape moved = shape;
    for (std::size_t i = 0; i < quadrics.size(); ++i) {
      moved.points[i] = quadrics[i].minimum_near(shape.points[i], stiffness);
    }
    undo_turns(moved, shape, rest);
    if (Fit next{moved, source.survey}; next.mismatch < fit.mismatch) {
      shape = std::move(moved);
      fit = std::move(next);
    } else {
      step /= 2;
    }
  }
}

}  // namespace repnet::lod
