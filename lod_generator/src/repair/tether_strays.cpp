#include <algorithm>
#include <map>

#include "pieces.hpp"
#include "repair/repair.hpp"

namespace repnet::lod {
namespace {

/// An island of the shape that was part of a larger one in the source.
struct Stray {
  std::uint32_t island = 0;
  std::uint32_t home = 0;  ///< Its island in the source.
  std::vector<std::uint32_t> points;
};

struct Tether {
  std::uint32_t point = no_index;
  glm::vec3 end{0};
  float length = 4;  ///< At first, longer than any in the frame.
};

class IslandJoiner {
 public:
  IslandJoiner(const Shape& shape, const Source& source)
      : shape_{shape}, islands_{find_islands(shape)}, held_to_(islands_.size(), no_index) {
    std::map<std::uint32_t, std::uint32_t> homes;
    for (const Face& face : shape.faces) homes[islands_[face.points[0]]] = source.island_of(face);

    const std::vector<float> areas = areas_of(islands_, shape);
    std::map<std::uint32_t, std::uint32_t> bodies;
    for (const auto& [island, home] : homes) {
      std::uint32_t& body = bodies.try_emplace(home, island).first->second;
      if (areas[island] > areas[body]) body = island;
    }
    for (const auto& [home, body] : bodies) held_to_[body] = home;

    std::map<std::uint32_t, std::vector<std::uint32_t>> points;
    for (std::uint32_t point = 0; point < islands_.size(); ++point) {
      if (held_to_[islands_[point]] == no_index) points[islands_[point]].push_back(point);
    }
    for (auto& [island, own] : points) strays.push_back({island, homes[island], std::move(own)});
  }

  /// From one of the stray's points to anything that is held to the same body.
  [[nodiscard]] Tether shortest(const Stray& stray, const TriangleTree& tree) const {
    const auto is_held = [&](std::uint32_t face) {
      return held_to_[islands_[shape_.faces[face].points[0]]] == stray.home;
    };
    Tether best;
    for (const std::uint32_t point : stray.points) {
      const TriangleTree::Hit hit = tree.nearest(shape_.points[point], best.length, is_held);
      if (hit.triangle != no_index) best = {point, hit.point, std::sqrt(hit.distance_squared)};
    }
    return best;
  }

  void hold(const Stray& stray) { held_to_[stray.island] = stray.home; }

  std::vector<Stray> strays;

 private:
  const Shape& shape_;
  std::vector<std::uint32_t> islands_;
  std::vector<std::uint32_t> held_to_;  ///< For each island that is held, its home.
};

}  // namespace

void tether_strays(Shape& shape, const Source& source) {
  IslandJoiner joiner{shape, source};
  if (joiner.strays.empty()) return;
  const TriangleTree tree{shape.triangles()};

  // The nearest go first, so that the top of a broken mast is tied to its middle, not to the deck.
  std::multimap<float, const Stray*> by_gap;
  for (const Stray& stray : joiner.strays)
    by_gap.emplace(joiner.shortest(stray, tree).length, &stray);
  for (const auto& [gap, stray] : by_gap) {
    const Tether tether = joiner.shortest(*stray, tree);
    if (tether.point != no_index) shape.points[tether.point] = tether.end;
    joiner.hold(*stray);
  }
}

}  // namespace repnet::lod
