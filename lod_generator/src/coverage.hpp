#pragma once

#include <span>
#include <vector>

#include "visibility.hpp"

namespace repnet::lod {

/// Counts the faces over each pixel of several views, so that what a change does to the outlines
/// can be found by drawing only the faces that change (after Lindstrom and Turk, "Image-Driven
/// Simplification", 2000). Quadrics cannot tell that a panel is all that keeps the sky out.
class Coverage {
 public:
  /// Starts from `shape`, and compares it with the source's outlines.
  /// @pre It has under 32,768 faces.
  Coverage(const Shape& shape, const Visibility& visibility);

  /// The area of outline that would go wrong, less that put right, in the average view.
  /// @pre Each of `removed` is there now, with its corners in the same order.
  [[nodiscard]] float harm_of(std::span<const Triangle> removed, std::span<const Triangle> added);

  /// @pre As for `harm_of`.
  void replace(std::span<const Triangle> removed, std::span<const Triangle> added);

 private:
  struct Pixel {
    std::int16_t faces = 0;
    std::int16_t worth = 0;  ///< Of covering it: negative outside the wanted outline.
  };

  struct Canvas {
    View view;
    std::vector<Pixel> pixels;
    float pixel_weight = 0;  ///< Greater in a view that shows little, such as a ship head on.
  };

  /// Pixels whose count has been changed by `step`.
  struct Stroke {
    Pixel* first = nullptr;
    Pixel* end = nullptr;
    int step = 0;
  };

  int draw(Canvas& canvas, std::span<const Triangle> triangles, int step);

  std::vector<Canvas> canvases_;
  std::vector<Stroke> strokes_;
};

}  // namespace repnet::lod
