#include "triangle_tree.hpp"

#include <algorithm>
#include <span>

namespace repnet::lod {

TriangleTree::TriangleTree(std::vector<Triangle> triangles) : triangles_{std::move(triangles)} {
  order_.reserve(triangles_.size());
  for (std::uint32_t i = 0; i < triangles_.size(); ++i)
    order_.push_back({centroid(triangles_[i]), i});
  nodes_.reserve(order_.size());
  nodes_.push_back({.count = static_cast<std::uint32_t>(order_.size())});
  split(0);
}

TriangleTree::Hit TriangleTree::nearest_or_within(const glm::vec3& point, float enough,
                                                  std::uint32_t guess) const {
  Hit hit{.triangle = guess};
  consider(guess, point, hit);
  const auto any = [](std::uint32_t /*triangle*/) { return true; };
  search(0, {point, enough}, any, hit);
  return hit;
}

void TriangleTree::split(std::uint32_t node) {
  constexpr std::uint32_t leaf_size = 4;
  const std::uint32_t first = nodes_[node].first;
  const std::uint32_t count = nodes_[node].count;
  const std::span<Entry> entries = std::span{order_}.subspan(first, count);
  if (count <= leaf_size) {
    for (const Entry& entry : entries) {
      for (const glm::vec3& corner : triangles_[entry.triangle]) nodes_[node].box.include(corner);
    }
    return;
  }

  Bounds centres;
  for (const Entry& entry : entries) centres.include(entry.centre);
  const glm::vec3 size = centres.size();
  int axis = size.y > size.x ? 1 : 0;
  if (size.z > size[axis]) axis = 2;
  const std::uint32_t half = count / 2;
  std::ranges::nth_element(entries, entries.begin() + half, {},
                           [axis](const Entry& entry) { return entry.centre[axis]; });

  const auto left = static_cast<std::uint32_t>(nodes_.size());
  nodes_.push_back({.first = first, .count = half});
  nodes_.push_back({.first = first + half, .count = count - half});
  split(left);
  split(left + 1);
  nodes_[node] = {.box = nodes_[left].box, .first = left};
  nodes_[node].box.include(nodes_[left + 1].box.min);
  nodes_[node].box.include(nodes_[left + 1].box.max);
}

}  // namespace repnet::lod
