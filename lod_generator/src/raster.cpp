#include "raster.hpp"

#include <numbers>

namespace repnet::lod {

std::vector<View> View::all_round(int count, int side) {
  constexpr double golden_angle = 2 * std::numbers::pi * (2 - std::numbers::phi);
  constexpr float margin = 1.05F;  // Room for a level that stands proud of its source.

  // A spiral over the upper half, with every other view turned to its opposite. Outlines, which
  // are the same from opposite sides, are then sampled as evenly as surfaces are.
  std::vector<View> views;
  for (int i = 0; i < count; ++i) {
    const double height = (i + 0.5) / count;
    const double ring = std::sqrt(1 - height * height);
    const double bearing = 1 + i * golden_angle;
    const glm::vec3 eye = glm::dvec3{ring * std::sin(bearing), height, ring * std::cos(bearing)} *
                          (i % 2 == 0 ? 1.0 : -1.0);
    const glm::vec3 right = direction(glm::cross(glm::vec3{0, 1, 0}, eye));
    views.push_back(
        {right, glm::cross(eye, right), eye, side, 0.5F * static_cast<float>(side) / margin});
  }
  return views;
}

void Outline::draw(const Triangle& projected) {
  for_each_span(projected, view_.side, [&](int row, int first, int end) {
    std::fill_n(covered_.begin() + row * view_.side + first, end - first, 1);
  });
}

void Outline::add(const FaceBuffer& buffer) {
  std::ranges::transform(covered_, buffer.pixels(), covered_.begin(),
                         [](std::uint8_t covered, const FaceBuffer::Pixel& pixel) -> std::uint8_t {
                           return pixel.face == no_index ? covered : 1;
                         });
}

double Outline::mismatch(const Outline& other) const {
  unsigned either = 0;
  unsigned one = 0;
  auto theirs = other.covered_.begin();
  for (const std::uint8_t ours : covered_) {
    either += ours | *theirs;
    one += ours ^ *theirs++;
  }
  return either == 0 ? 0 : static_cast<double>(one) / either;
}

}  // namespace repnet::lod
