#include "visibility.hpp"

namespace repnet::lod {
namespace {

constexpr float depth_slack_pixels = 1;
constexpr float behind_another_part = 0.2F;
/// The share of views that counts as plain sight. The outside of a convex body shows in half.
constexpr float plain_sight = 0.4F;
/// Odd, since views alternate between above and below.
constexpr std::size_t views_a_relief = 3;

/// A surface as one view after another shows it.
class ViewSampler {
 public:
  explicit ViewSampler(const Surface& surface) : surface_{surface} {
    is_opaque_.reserve(surface.mesh->primitives.size());
    for (const Primitive& primitive : surface.mesh->primitives) {
      is_opaque_.push_back(surface.mesh->materials[primitive.material].alpha ==
                           Material::Alpha::opaque);
    }
  }

  /// Draws the faces that hide what is behind them, and returns the outline of all.
  Outline look(const View& view) {
    view_ = view;
    view.project(surface_.points, projected_);
    buffer_.clear(view);
    Outline outline{view};
    for (std::uint32_t i = 0; i < surface_.faces.size(); ++i) {
      const Face& face = surface_.faces[i];
      const Triangle triangle = gather(projected_, face.points);
      if (is_opaque_[face.primitive] && shows(face, triangle)) {
        buffer_.draw(triangle, i);
      } else {
        outline.draw(triangle);
      }
    }
    outline.add(buffer_);
    return outline;
  }

  /// Adds 0 to 1 to each face's score.
  void score(std::vector<float>& scores, float enough) {
    owns_pixel_.assign(surface_.faces.size(), false);
    for (const FaceBuffer::Pixel& pixel : buffer_.pixels()) {
      if (pixel.face != no_index) owns_pixel_[pixel.face] = true;
    }
    for (std::uint32_t i = 0; i < scores.size(); ++i) {
      if (scores[i] < enough) scores[i] += owns_pixel_[i] ? 1 : centre_score(surface_.faces[i]);
    }
  }

  /// Draws the see-through faces too, so it comes after `score`.
  Visibility::DepthMap depth_map() {
    for (std::uint32_t i = 0; i < surface_.faces.size(); ++i) {
      const Face& face = surface_.faces[i];
      if (is_opaque_[face.primitive]) continue;
      const Triangle triangle = gather(projected_, face.points);
      if (shows(face, triangle)) buffer_.draw(triangle, i);
    }
    Visibility::DepthMap depth_map{view_, std::vector<float>(view_.pixel_count())};
    std::ranges::transform(buffer_.pixels(), depth_map.nearness.begin(),
                           &FaceBuffer::Pixel::nearness);
    return depth_map;
  }

 private:
  static bool shows(const Face& face, const Triangle& projected) {
    return face.two_sided || facing(projected) > 0;
  }

  /// For faces too small to own a pixel, and those that hide nothing.
  [[nodiscard]] float centre_score(const Face& face) const {
    const Triangle triangle = gather(projected_, face.points);
    if (!shows(face, triangle)) return 0;
    const glm::vec3 centre = centroid(triangle);
    const FaceBuffer::Pixel& pixel = buffer_.pixels()[view_.pixel_at(centre)];
    if (centre.z + depth_slack_pixels >= pixel.nearness) return 1;
    const Face& cover = surface_.faces[pixel.face];
    return surface_.primitive(cover).part == surface_.primitive(face).part ? 0
                                                                           : behind_another_part;
  }

  const Surface& surface_;
  std::vector<bool> is_opaque_;  ///< For each primitive.
  View view_;
  std::vector<glm::vec3> projected_;
  std::vector<bool> owns_pixel_;
  FaceBuffer buffer_;
};

}  // namespace

Visibility::Visibility(const Surface& surface, bool thorough)
    : views{thorough ? View::all_round(96, 384) : View::all_round(36, 192)},
      exposure(surface.faces.size()) {
  const float enough = plain_sight * static_cast<float>(views.size());
  ViewSampler sampler{surface};
  for (const View& view : views) {
    outlines.push_back(sampler.look(view));
    sampler.score(exposure, enough);
    if (outlines.size() % views_a_relief == 0) depth_maps.push_back(sampler.depth_map());
  }
  for (float& score : exposure) score = std::min(1.0F, score / enough);
}

}  // namespace repnet::lod
