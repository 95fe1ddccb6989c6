#include <algorithm>
#include <cmath>

#include "paint.hpp"
#include "raster.hpp"
#include "repnet/lod/bake.hpp"

namespace repnet::lod {
namespace {

constexpr int compared_views = 7;
constexpr int compared_view_side = 192;
/// At this block the whole vehicle is some 30 pixels long, and only its overall colour is seen.
constexpr int widest_block = 6;
/// Root mean square, in square roots of linear colour: about 13 of sRGB's 255 levels.
constexpr float plain_difference = 0.05F;

/// An unlit picture against a grey sky. Alpha is 1 wherever there is a face, however clear.
using Picture = std::vector<glm::vec4>;

Picture paint(const PaintedMesh& mesh, const View& view) {
  constexpr float sky = 0.4F;
  Picture picture(view.pixel_count(), {sky, sky, sky, 0});
  FaceBuffer buffer;
  buffer.clear(view);
  for (const bool solid : {true, false}) {
    for (std::uint32_t face = 0; face < mesh.triangles().size(); ++face) {
      const Material& material = mesh.material(face);
      if (solid != (material.alpha == Material::Alpha::opaque)) continue;
      const Triangle projected = view.project(mesh.triangles()[face]);
      if (!material.two_sided && facing(projected) <= 0) continue;
      buffer.scan(projected, [&](FaceBuffer::Pixel& pixel, float nearness, int column, int row) {
        if (nearness < pixel.nearness) return;
        const glm::vec4 colour = mesh.colour(face, weights_at(projected, column, row));
        if (colour.a == 1) pixel.nearness = nearness;
        glm::vec4& shown = picture[static_cast<std::size_t>(row) * view.side + column];
        shown = {glm::mix(glm::vec3{shown}, glm::vec3{colour}, colour.a), 1};
      });
    }
  }
  return picture;
}

/// How much pairs of pictures differ once each square block of pixels is seen as one.
class Difference {
 public:
  explicit Difference(int block) : block_{block} {}

  /// Only where both have a face, since the outline's error is measured already.
  void add(const Picture& first, const Picture& second) {
    const std::size_t blocks = compared_view_side / block_ + 1;
    std::vector<std::pair<glm::vec4, glm::vec4>> sums(blocks * blocks);
    for (std::size_t i = 0; i < first.size(); ++i) {
      if (first[i].a == 0 || second[i].a == 0) continue;
      auto& [a, b] =
          sums[i / compared_view_side / block_ * blocks + i % compared_view_side / block_];
      a += first[i];
      b += second[i];
    }
    for (const auto& [a, b] : sums) {
      if (a.a == 0) continue;
      const glm::vec3 gap = glm::sqrt(glm::vec3{a} / a.a) - glm::sqrt(glm::vec3{b} / b.a);
      squares_ += a.a * length_squared(gap) / 3;
      pixels_ += a.a;
    }
  }

  [[nodiscard]] bool is_plain() const {
    return squares_ > pixels_ * plain_difference * plain_difference;
  }

 private:
  int block_;
  float squares_ = 0;
  float pixels_ = 0;
};

}  // namespace

float colour_error_m(const Mesh& baked, const Mesh& reference,
                     std::span<const Image* const> images) {
  const Frame frame = Frame::around(reference);
  const PaintedMesh ours{baked, frame, images};
  const PaintedMesh wanted{reference, frame, images};
  const std::vector<View> views = View::all_round(compared_views, compared_view_side);

  std::vector<Difference> differences;
  for (int block = 1; block < widest_block; ++block) differences.emplace_back(block);
  for (const View& view : views) {
    const Picture first = paint(ours, view);
    const Picture second = paint(wanted, view);
    for (Difference& difference : differences) difference.add(first, second);
  }
  const auto finer =
      std::ranges::find_if_not(differences, &Difference::is_plain) - differences.begin();
  return finer == 0 ? 0 : static_cast<float>(finer + 1) / views.front().scale * frame.radius;
}

}  // namespace repnet::lod
