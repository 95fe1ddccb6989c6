#include "pieces.hpp"

#include <algorithm>
#include <cmath>

#include "groups.hpp"

namespace repnet::lod {
namespace {

DisjointSets join_by_edges(const Shape& shape) {
  DisjointSets sets{shape.points.size()};
  for (const Face& face : shape.faces) {
    sets.join(face.points[0], face.points[1]);
    sets.join(face.points[0], face.points[2]);
  }
  return sets;
}

/// A sparse grid over the unit frame that joins pieces when they enter one cell.
class ContactGrid {
 public:
  static constexpr float cell_size = 1.0F / 96;

  explicit ContactGrid(DisjointSets& sets)
      : sets_{sets}, blocks_(blocks * blocks * blocks, no_index) {}

  /// Covers the triangle with lines from its shortest side to the opposite corner.
  void enter(Triangle triangle, std::uint32_t piece) {
    const auto side = [&](int i) {
      return glm::distance(triangle[(i + 1) % 3], triangle[(i + 2) % 3]);
    };
    if (side(1) < side(0)) std::swap(triangle[0], triangle[1]);
    if (side(2) < side(0)) std::swap(triangle[0], triangle[2]);
    const int rows = steps_over(std::max(side(1), side(2)));
    const float base = side(0);
    for (int row = 0; row <= rows; ++row) {
      const float out = static_cast<float>(row) / static_cast<float>(rows);
      const glm::vec3 left = glm::mix(triangle[0], triangle[1], out);
      const int columns = steps_over(base * out);
      const glm::vec3 step = (triangle[2] - triangle[1]) * (out / static_cast<float>(columns));
      for (int column = 0; column <= columns; ++column) {
        std::uint32_t& owner = cell_at(left + step * static_cast<float>(column));
        if (owner != no_index && owner != piece) sets_.join(owner, piece);
        owner = piece;
      }
    }
  }

 private:
  static constexpr int block_side = 8;
  static constexpr int blocks = 28;  ///< Each way: a little more than the frame.

  static int steps_over(float length) {
    return 1 + static_cast<int>(std::min(length, 4.0F) / cell_size);
  }

  std::uint32_t& cell_at(const glm::vec3& point) {
    // No cell's wall lies on a plane of symmetry, where pieces often meet.
    constexpr float middle = blocks * block_side / 2.0F + 0.37F;
    const glm::uvec3 cell =
        glm::clamp(point / cell_size + middle, 0.0F, blocks * block_side - 1.0F);
    const glm::uvec3 outer = cell / unsigned{block_side};
    const glm::uvec3 inner = cell % unsigned{block_side};
    std::uint32_t& block = blocks_[(outer.z * blocks + outer.y) * blocks + outer.x];
    if (block == no_index) {
      block = static_cast<std::uint32_t>(cells_.size());
      cells_.resize(cells_.size() + block_side * block_side * block_side, no_index);
    }
    return cells_[block + (inner.z * block_side + inner.y) * block_side + inner.x];
  }

  DisjointSets& sets_;
  std::vector<std::uint32_t> blocks_;  ///< Where each block's cells start.
  std::vector<std::uint32_t> cells_;   ///< The last piece to enter each.
};

}  // namespace

std::vector<std::uint32_t> find_pieces(const Shape& shape) {
  return join_by_edges(shape).names();
}

std::vector<std::uint32_t> find_islands(const Shape& shape) {
  DisjointSets sets = join_by_edges(shape);
  std::vector<std::uint32_t> pieces = sets.names();
  if (std::ranges::max(pieces) == 0) return pieces;
  ContactGrid grid{sets};
  for (const Face& face : shape.faces) grid.enter(shape.triangle(face), pieces[face.points[0]]);
  return sets.names();
}

std::vector<float> areas_of(const std::vector<std::uint32_t>& groups, const Shape& shape) {
  std::vector<float> areas(groups.size());
  for (const Face& face : shape.faces) areas[groups[face.points[0]]] += area(shape.triangle(face));
  return areas;
}

}  // namespace repnet::lod
