#include "error_metric.hpp"

#include <algorithm>
#include <cmath>

namespace repnet::lod {
namespace {

constexpr std::size_t sample_count = 3000;
/// Aims above the 99% that is promised, to allow for the luck of sampling.
constexpr std::size_t samples_beyond_error = sample_count * 6 / 1000;
constexpr float worst_over_error = 4;

std::vector<glm::vec3> sample_by_area(const std::vector<Triangle>& triangles) {
  double total = 0;
  for (const Triangle& triangle : triangles) total += area(triangle);
  const double spacing = total / sample_count;

  std::vector<glm::vec3> samples;
  double covered = 0;
  for (const Triangle& triangle : triangles) {
    covered += area(triangle);
    while ((static_cast<double>(samples.size()) + 0.5) * spacing < covered) {
      samples.push_back(
          interpolate(triangle, spread_weights(static_cast<std::uint32_t>(samples.size()))));
    }
  }
  return samples;
}

/// The farthest corner each way along a dozen axes.
std::vector<glm::vec3> outermost(const std::vector<Triangle>& triangles) {
  std::vector<glm::vec3> axes{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  for (const View& view : View::all_round(9, 1)) axes.push_back(view.towards_eye);

  std::vector<glm::vec3> tips(2 * axes.size(), triangles.front()[0]);
  for (const Triangle& triangle : triangles) {
    for (const glm::vec3& corner : triangle) {
      for (std::size_t i = 0; i < axes.size(); ++i) {
        if (glm::dot(corner - tips[2 * i], axes[i]) > 0) tips[2 * i] = corner;
        if (glm::dot(corner - tips[2 * i + 1], axes[i]) < 0) tips[2 * i + 1] = corner;
      }
    }
  }
  return tips;
}

/// The distance that all but `beyond` of the points are within, and the greatest distance.
std::pair<float, float> departure_of(const std::vector<glm::vec3>& points, std::size_t beyond,
                                     const TriangleTree& from) {
  // Only the farthest matter. Most points are shown not to be among them by the triangle that was
  // nearest to the point before.
  std::vector<float> farthest(beyond + 1);  // Squared, as a heap with the least on top.
  std::uint32_t last = 0;
  for (const glm::vec3& point : points) {
    const TriangleTree::Hit hit = from.nearest_or_within(point, farthest.front(), last);
    last = hit.triangle;
    if (hit.distance_squared <= farthest.front()) continue;
    std::ranges::pop_heap(farthest, std::greater{});
    farthest.back() = hit.distance_squared;
    std::ranges::push_heap(farthest, std::greater{});
  }
  return {std::sqrt(farthest.front()), std::sqrt(std::ranges::max(farthest))};
}

float departure(const std::vector<glm::vec3>& samples, const std::vector<glm::vec3>& tips,
                const TriangleTree& from) {
  const auto [most, worst] = departure_of(samples, samples_beyond_error, from);
  return std::max(most, std::max(worst, departure_of(tips, 0, from).second) / worst_over_error);
}

}  // namespace

ErrorMetric::ErrorMetric(const Source& reference) : reference_{reference} {
  const Surface& surface = reference.surface;
  std::vector<Triangle> seen;
  for (std::size_t i = 0; i < surface.faces.size(); ++i) {
    if (reference.visibility.exposure[i] > 0) seen.push_back(surface.triangle(surface.faces[i]));
  }
  if (seen.empty()) return;
  samples_ = sample_by_area(seen);
  tips_ = outermost(seen);
}

float ErrorMetric::error_m(const Mesh& mesh) const {
  const Frame& frame = reference_.surface.frame;
  std::vector<Triangle> triangles = triangles_of(mesh, frame);
  const float added = departure(sample_by_area(triangles), outermost(triangles), reference_.tree);
  const float lost = departure(samples_, tips_, TriangleTree{std::move(triangles)});
  return std::max(added, lost) * frame.radius;
}

}  // namespace repnet::lod
