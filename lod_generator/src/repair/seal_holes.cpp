#include <algorithm>
#include <cmath>

#include "repair/repair.hpp"

namespace repnet::lod {
namespace {

/// A back this close to a front would fight it for the pixel.
constexpr float hole_slack_pixels = 1;
/// The share of all pixels that a second draw call must put right.
constexpr float worth_a_primitive = 2e-4F;

struct Tally {
  std::vector<int>
      gains;  ///< For each face, the pixels that its back puts right, less those it spoils.
  std::size_t pixels = 0;
};

Tally tally_backs(const Shape& shape, const Visibility& visibility) {
  Tally tally{std::vector<int>(shape.faces.size())};
  std::vector<glm::vec3> projected;
  FaceBuffer fronts;
  for (const auto& [view, wanted] : visibility.depth_maps) {
    view.project(shape.points, projected);
    fronts.clear(view);
    std::vector<std::uint32_t> turned_away;
    for (std::uint32_t i = 0; i < shape.faces.size(); ++i) {
      const Triangle triangle = gather(projected, shape.faces[i].points);
      if (shape.faces[i].two_sided || facing(triangle) > 0) {
        fronts.draw(triangle, i);
      } else {
        turned_away.push_back(i);
      }
    }
    for (const std::uint32_t face : turned_away) {
      const auto judge = [&, &view = view, &wanted = wanted](const FaceBuffer::Pixel& front,
                                                             float nearness, int column, int row) {
        constexpr float rounding = 0.02F;
        if (nearness < front.nearness - rounding) return;
        const float right = wanted[static_cast<std::size_t>(row) * view.side + column];
        const bool helps =
            std::abs(nearness - right) + hole_slack_pixels < std::abs(front.nearness - right);
        tally.gains[face] += helps ? 1 : -1;
      };
      fronts.scan(gather(projected, shape.faces[face].points), judge);
    }
    tally.pixels +=
        std::ranges::count_if(wanted, [](float near) { return near != FaceBuffer::far_away; });
  }
  return tally;
}

}  // namespace

void seal_holes(Shape& shape, const Source& source) {
  if (std::ranges::all_of(shape.faces, &Face::two_sided)) return;
  const Tally tally = tally_backs(shape, source.visibility);

  // A primitive shows all of its backs or none, unless choosing face by face is plainly better.
  struct Gains {
    int together = 0;
    int apart = 0;
  };
  std::vector<Gains> primitives(source.surface.mesh->primitives.size());
  for (std::size_t i = 0; i < shape.faces.size(); ++i) {
    primitives[shape.faces[i].primitive].together += tally.gains[i];
    primitives[shape.faces[i].primitive].apart += std::max(tally.gains[i], 0);
  }
  const auto worthwhile = static_cast<int>(worth_a_primitive * static_cast<float>(tally.pixels));
  for (std::size_t i = 0; i < shape.faces.size(); ++i) {
    const auto [together, apart] = primitives[shape.faces[i].primitive];
    const bool splits = apart - std::max(together, 0) > worthwhile;
    if ((splits ? tally.gains[i] : together) > 0) shape.faces[i].two_sided = true;
  }
}

}  // namespace repnet::lod
