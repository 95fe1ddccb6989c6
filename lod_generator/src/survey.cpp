#include "survey.hpp"

namespace repnet::lod {
namespace {

constexpr int view_count = 48;
constexpr int view_side = 192;
constexpr float depth_slack_pixels = 1.0F;
constexpr float behind_another_part = 0.2F;

/// One view of a surface, and how much of each face it shows.
class Sighting {
 public:
  explicit Sighting(const Surface& surface) : surface_{surface} {}

  /// Adds 0 to 1 to each face's score, and returns the outline.
  std::vector<bool> look(const View& view, std::vector<float>& scores) {
    projected_.clear();
    for (const glm::vec3& point : surface_.points) projected_.push_back(view.project(point));
    std::vector<bool> outline(view.pixel_count());
    draw(view, outline);

    owns_pixel_.assign(surface_.faces.size(), false);
    for (std::size_t i = 0; i < outline.size(); ++i) {
      const std::uint32_t face = buffer_.pixels()[i].face;
      if (face == no_index) continue;
      outline[i] = true;
      owns_pixel_[face] = true;
    }
    for (std::uint32_t i = 0; i < scores.size(); ++i) {
      scores[i] += owns_pixel_[i] ? 1 : centre_score(view, surface_.faces[i]);
    }
    return outline;
  }

 private:
  void draw(const View& view, std::vector<bool>& outline) {
    buffer_.clear(view);
    for (std::uint32_t i = 0; i < surface_.faces.size(); ++i) {
      const Face& face = surface_.faces[i];
      const Triangle triangle = gather(projected_, face.points);
      if ((face.two_sided || facing(triangle) > 0) &&
          surface_.material(face).alpha == Material::Alpha::opaque) {
        buffer_.draw(triangle, i);
        continue;
      }
      for_each_span(triangle, view.side, [&](int row, int first, int end) {
        std::fill_n(outline.begin() + row * view.side + first, end - first, true);
      });
    }
  }

  /// For faces too small to own a pixel, and those that hide nothing.
  [[nodiscard]] float centre_score(const View& view, const Face& face) const {
    const Triangle triangle = gather(projected_, face.points);
    if (!face.two_sided && facing(triangle) <= 0) return 0;
    const glm::vec3 centre = centroid(triangle);
    const FaceBuffer::Pixel& pixel = buffer_.pixels()[view.pixel_at(centre)];
    if (centre.z + depth_slack_pixels >= pixel.nearness) return 1;
    const Face& cover = surface_.faces[pixel.face];
    return surface_.primitive(cover).part == surface_.primitive(face).part ? 0
                                                                           : behind_another_part;
  }

  const Surface& surface_;
  std::vector<glm::vec3> projected_;
  std::vector<bool> owns_pixel_;
  FaceBuffer buffer_;
};

}  // namespace

Survey::Survey(const Surface& surface)
    : views{View::all_round(int(view_count), int(view_side))}, exposure(surface.faces.size()) {
  Sighting sighting{surface};
  for (const View& view : views) outlines.push_back(sighting.look(view, exposure));
  // A face on the outside of a convex body is seen from half of the views.
  const float plain_sight = 0.4F * static_cast<float>(views.size());
  for (float& score : exposure) score = std::min(1.0F, score / plain_sight);
}

}  // namespace repnet::lod
