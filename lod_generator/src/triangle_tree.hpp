#pragma once

#include <limits>
#include <vector>

#include "geometry.hpp"
#include "repnet/bounds.hpp"

namespace repnet::lod {

/// Finds the nearest point on a set of triangles.
class TriangleTree {
 public:
  struct Hit {
    std::uint32_t triangle = no_index;  ///< Its position in the list given.
    glm::vec3 point{0};
    float distance_squared = std::numeric_limits<float>::max();
  };

  /// @pre There is a triangle.
  explicit TriangleTree(std::vector<Triangle> triangles);

  /// The nearest among the triangles for which `accept(position)` holds, if any is within `reach`.
  template <class Accept>
  [[nodiscard]] Hit nearest(const glm::vec3& point, float reach, Accept accept) const {
    Hit hit{.distance_squared = reach * reach};
    search(0, {point, -1}, accept, hit);
    return hit;
  }

  /// The nearest, or else any whose squared distance is at most `enough`. `guess` is tried first.
  [[nodiscard]] Hit nearest_or_within(const glm::vec3& point, float enough,
                                      std::uint32_t guess) const;

 private:
  /// A leaf has `count` entries of `order_` from `first`. A branch has nodes `first` and the next.
  struct Node {
    Bounds box;
    std::uint32_t first = 0;
    std::uint32_t count = 0;

    [[nodiscard]] float distance_squared(const glm::vec3& point) const {
      return length_squared(glm::min(glm::max(point, box.min), box.max) - point);
    }
  };

  struct Entry {
    glm::vec3 centre{0};
    std::uint32_t triangle = 0;
  };

  struct Query {
    glm::vec3 point{0};
    float enough = 0;  ///< A squared distance at which the search ends.
  };

  void split(std::uint32_t node);

  void consider(std::uint32_t candidate, const glm::vec3& point, Hit& hit) const {
    const Triangle& triangle = triangles_[candidate];
    const glm::vec3 nearest = interpolate(triangle, nearest_weights(triangle, point));
    const float gap = length_squared(nearest - point);
    if (gap < hit.distance_squared) hit = {candidate, nearest, gap};
  }

  template <class Accept>
  void search(std::uint32_t index, const Query& query, Accept& accept, Hit& hit) const {
    if (hit.distance_squared <= query.enough) return;
    const glm::vec3& point = query.point;
    const Node& node = nodes_[index];
    if (node.count == 0) {
      const float left = nodes_[node.first].distance_squared(point);
      const float right = nodes_[node.first + 1].distance_squared(point);
      const std::uint32_t nearer = right < left ? 1 : 0;
      if (std::min(left, right) < hit.distance_squared) {
        search(node.first + nearer, query, accept, hit);
      }
      if (std::max(left, right) < hit.distance_squared) {
        search(node.first + 1 - nearer, query, accept, hit);
      }
      return;
    }
    for (std::uint32_t i = node.first; i < node.first + node.count; ++i) {
      const std::uint32_t candidate = order_[i].triangle;
      if (accept(candidate)) consider(candidate, point, hit);
    }
  }

  std::vector<Triangle> triangles_;
  std::vector<Entry> order_;
  std::vector<Node> nodes_;
};

}  // namespace repnet::lod
