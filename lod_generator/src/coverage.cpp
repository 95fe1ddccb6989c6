#include "coverage.hpp"

namespace repnet::lod {
namespace {

/// Odd, so that the middle of each of our pixels is the middle of one of the source's.
constexpr int coarseness = 3;
constexpr std::size_t views_a_canvas = 3;
/// Sky seen through a wing is noticed sooner than a wing that is a little narrow.
constexpr std::int16_t worth_of_a_hole = 3;

std::int16_t worth_at(const Outline& wanted, int column, int row) {
  if (!wanted.covers(column, row)) return -1;
  const bool is_inland =
      wanted.covers(column - coarseness, row) && wanted.covers(column + coarseness, row) &&
      wanted.covers(column, row - coarseness) && wanted.covers(column, row + coarseness);
  return is_inland ? worth_of_a_hole : 1;
}

}  // namespace

Coverage::Coverage(const Shape& shape, const Visibility& visibility) {
  float total_area = 0;
  for (std::size_t i = 0; i < visibility.views.size(); i += views_a_canvas) {
    Canvas& canvas = canvases_.emplace_back(Canvas{.view = visibility.views[i]});
    const int side = canvas.view.side;
    canvas.view.side /= coarseness;
    canvas.view.scale /= coarseness;
    canvas.pixels.reserve(canvas.view.pixel_count());
    float inside = 1;
    for (int row = coarseness / 2; row < side; row += coarseness) {
      for (int column = coarseness / 2; column < side; column += coarseness) {
        canvas.pixels.push_back({.worth = worth_at(visibility.outlines[i], column, row)});
        if (canvas.pixels.back().worth > 0) ++inside;
      }
    }
    canvas.pixel_weight = 1 / inside;
    total_area += inside / (canvas.view.scale * canvas.view.scale);
  }
  const auto count = static_cast<float>(canvases_.size());
  for (Canvas& canvas : canvases_) canvas.pixel_weight *= total_area / (count * count);
  replace({}, shape.triangles());
}

float Coverage::harm_of(std::span<const Triangle> removed, std::span<const Triangle> added) {
  float harm = 0;
  for (Canvas& canvas : canvases_) {
    strokes_.clear();
    const int gained = draw(canvas, added, 1);
    harm += static_cast<float>(draw(canvas, removed, -1) - gained) * canvas.pixel_weight;
    for (const auto& [first, end, step] : strokes_) {
      for (Pixel* pixel = first; pixel != end; ++pixel) {
        pixel->faces = static_cast<std::int16_t>(pixel->faces - step);
      }
    }
  }
  return harm;
}

void Coverage::replace(std::span<const Triangle> removed, std::span<const Triangle> added) {
  for (Canvas& canvas : canvases_) {
    strokes_.clear();
    draw(canvas, added, 1);
    draw(canvas, removed, -1);
  }
}

/// Returns the worth of the pixels that the step covers or bares.
int Coverage::draw(Canvas& canvas, std::span<const Triangle> triangles, int step) {
  const int side = canvas.view.side;
  const int turning_count = step > 0 ? 0 : 1;
  int worth = 0;
  for (const Triangle& triangle : triangles) {
    for_each_span(canvas.view.project(triangle), side, [&](int row, int first, int end) {
      Pixel* const line = canvas.pixels.data() + std::ptrdiff_t{row} * side;
      strokes_.push_back({line + first, line + end, step});
      for (Pixel* pixel = line + first; pixel != line + end; ++pixel) {
        worth += pixel->faces == turning_count ? pixel->worth : 0;
        pixel->faces = static_cast<std::int16_t>(pixel->faces + step);
      }
    });
  }
  return worth;
}

}  // namespace repnet::lod
