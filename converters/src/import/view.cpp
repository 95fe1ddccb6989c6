#include "import/view.hpp"

#include <algorithm>
#include <set>

namespace repnet::convert {

void Bulk::include(const Bulk& other) {
  triangles += other.triangles;
  if (other.bounds.empty()) return;
  bounds.include(other.bounds.min);
  bounds.include(other.bounds.max);
}

View::View(const Scene& whole, NodeSet shown)
    : scene{&whole}, nodes{whole.reachable(std::move(shown))}, bulk(nodes.size()) {
  for (std::size_t i = nodes.size(); i-- > 0;) {
    bulk[i].include(own_bulk(i));
    if (i != 0) bulk[whole.nodes[i].parent].include(bulk[i]);
  }
}

Bulk View::own_bulk(std::size_t node) const {
  if (!nodes[node]) return {};
  Bulk own{scene->nodes[node].bounds};
  for (const Surface& surface : scene->nodes[node].surfaces) {
    own.triangles += surface.geometry.triangle_count();
  }
  return own;
}

std::vector<View> sample_levels(const Scene& scene, const NodeSet& shown) {
  // A sample much smaller than the vehicle is a stray part that outlasts the hull.
  constexpr float least_span = 0.5F;
  constexpr double most_triangles = 0.85;  // Of the level before.

  std::set<double> distances{0};
  for (const Node& node : scene.nodes) {
    for (const double distance : {node.distances.from, node.distances.to}) {
      if (distance > 0 && distance < Distances{}.to) distances.insert(distance);
    }
  }
  std::vector<View> levels;
  for (const double distance : distances) {
    NodeSet nodes = shown;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      const Distances& range = scene.nodes[i].distances;
      nodes[i] = nodes[i] && range.from <= distance && distance < range.to;
    }
    View sample{scene, std::move(nodes)};
    const Bulk& whole = sample.bulk.front();
    if (whole.triangles == 0) continue;
    if (!levels.empty()) {
      const Bulk& finest = levels.front().bulk.front();
      const auto before = static_cast<double>(levels.back().bulk.front().triangles);
      if (whole.triangles > finest.triangles && finest.span() < least_span * whole.span()) {
        levels.clear();  // The hull's finest range does not start at 0.
      } else if (whole.span() < least_span * finest.span() ||
                 static_cast<double>(whole.triangles) > most_triangles * before) {
        continue;
      }
    }
    levels.push_back(std::move(sample));
  }
  return levels;
}

}  // namespace repnet::convert
