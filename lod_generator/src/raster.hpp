#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "geometry.hpp"

namespace repnet::lod {

/// An orthographic camera on the unit frame, with a square image.
struct View {
  glm::vec3 right{1, 0, 0};
  glm::vec3 up{0, 1, 0};
  glm::vec3 towards_eye{0, 0, 1};
  int side = 0;
  float scale = 0;  ///< Pixels for each unit.

  /// `count` views spread evenly over the sphere, no two of them opposite.
  [[nodiscard]] static std::vector<View> all_round(int count, int side);

  /// Column, row and nearness to the eye, all in pixels.
  [[nodiscard]] glm::vec3 project(const glm::vec3& point) const {
    const float middle = 0.5F * static_cast<float>(side);
    return {glm::dot(point, right) * scale + middle, glm::dot(point, up) * scale + middle,
            glm::dot(point, towards_eye) * scale};
  }

  [[nodiscard]] Triangle project(const Triangle& triangle) const {
    return {project(triangle[0]), project(triangle[1]), project(triangle[2])};
  }

  void project(const std::vector<glm::vec3>& points, std::vector<glm::vec3>& projected) const {
    projected.resize(points.size());
    std::ranges::transform(points, projected.begin(),
                           [this](const glm::vec3& point) { return project(point); });
  }

  [[nodiscard]] std::size_t pixel_count() const { return static_cast<std::size_t>(side) * side; }

  /// The pixel under a projected point, or the nearest one on the border.
  [[nodiscard]] std::size_t pixel_at(const glm::vec3& projected) const {
    const auto cell = [&](float value) { return std::clamp(static_cast<int>(value), 0, side - 1); };
    return static_cast<std::size_t>(cell(projected.y)) * side + cell(projected.x);
  }
};

/// Twice the area of a projected triangle; negative if it shows its back.
[[nodiscard]] inline float facing(const Triangle& projected) {
  const auto& [a, b, c] = projected;
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/// Calls `visit(row, first, end)` for each run of pixels whose centres lie in the triangle.
template <class Visit>
void for_each_span(const Triangle& projected, int side, Visit visit) {
  const auto first_centre_from = [limit = static_cast<float>(side)](float value) {
    return static_cast<int>(std::min(std::max(value + 0.5F, 0.0F), limit));
  };
  const glm::vec3* low = projected.data();
  const glm::vec3* middle = low + 1;
  const glm::vec3* high = low + 2;
  if (middle->y < low->y) std::swap(low, middle);
  if (high->y < middle->y) std::swap(middle, high);
  if (middle->y < low->y) std::swap(low, middle);

  const auto fill_half = [&](const glm::vec3& from, const glm::vec3& to) {
    const int end_row = first_centre_from(to.y);
    int row = first_centre_from(from.y);
    if (row >= end_row) return;
    const float long_slope = (high->x - low->x) / (high->y - low->y);
    const float short_slope = (to.x - from.x) / (to.y - from.y);
    for (; row < end_row; ++row) {
      const float y = static_cast<float>(row) + 0.5F;
      const int a = first_centre_from(low->x + (y - low->y) * long_slope);
      const int b = first_centre_from(from.x + (y - from.y) * short_slope);
      if (a != b) visit(row, std::min(a, b), std::max(a, b));
    }
  };
  fill_half(*low, *middle);
  fill_half(*middle, *high);
}

/// The barycentric weights of a pixel's centre.
[[nodiscard]] inline glm::vec3 weights_at(const Triangle& projected, int column, int row) {
  const glm::vec3 centre{static_cast<float>(column) + 0.5F, static_cast<float>(row) + 0.5F, 0};
  const auto& [a, b, c] = projected;
  const glm::vec3 areas =
      glm::abs(glm::vec3{facing({centre, b, c}), facing({a, centre, c}), facing({a, b, centre})});
  const float sum = areas.x + areas.y + areas.z;
  return sum > 0 ? areas / sum : glm::vec3{1.0F / 3};
}

/// The nearest face at each pixel of one view.
class FaceBuffer {
 public:
  static constexpr float far_away = -1e9F;

  struct Pixel {
    float nearness = far_away;
    std::uint32_t face = no_index;
  };

  void clear(const View& view) {
    side_ = view.side;
    pixels_.assign(view.pixel_count(), {});
  }

  /// Calls `visit(pixel, nearness, column, row)` over the triangle.
  template <class Visit>
  void scan(const Triangle& projected, Visit visit) {
    const glm::vec3& origin = projected[0];
    const glm::vec3 normal = area_normal(projected);
    for_each_span(projected, side_, [&](int row, int first, int end) {
      if (normal.z == 0) return;
      const float step = -normal.x / normal.z;
      float nearness = origin.z + (static_cast<float>(first) + 0.5F - origin.x) * step -
                       (static_cast<float>(row) + 0.5F - origin.y) * normal.y / normal.z;
      Pixel* const line = &pixels_[static_cast<std::size_t>(row) * side_];
      for (int column = first; column < end; ++column, nearness += step) {
        visit(line[column], nearness, column, row);
      }
    });
  }

  void draw(const Triangle& projected, std::uint32_t face) {
    scan(projected, [face](Pixel& pixel, float nearness, int /*column*/, int /*row*/) {
      if (nearness > pixel.nearness) pixel = {nearness, face};
    });
  }

  [[nodiscard]] const std::vector<Pixel>& pixels() const { return pixels_; }

 private:
  int side_ = 0;
  std::vector<Pixel> pixels_;
};

/// The pixels of one view that a shape covers, whichever way its faces turn.
class Outline {
 public:
  explicit Outline(const View& view) : view_{view}, covered_(view.pixel_count()) {}

  void draw(const Triangle& projected);
  void add(const FaceBuffer& buffer);

  [[nodiscard]] bool covers(const glm::vec3& point) const {
    return covered_[view_.pixel_at(view_.project(point))] != 0;
  }

  [[nodiscard]] bool covers(int column, int row) const {
    return std::min(column, row) >= 0 && std::max(column, row) < view_.side &&
           covered_[static_cast<std::size_t>(row) * view_.side + column] != 0;
  }

  /// One less the intersection over the union.
  [[nodiscard]] double mismatch(const Outline& other) const;

 private:
  View view_;
  std::vector<std::uint8_t> covered_;
};

}  // namespace repnet::lod
