#include "repnet/marking_places.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <limits>
#include <optional>

namespace repnet {
namespace {

constexpr int letter_cells = 4;  ///< The patch's height.
constexpr int patch_half_height = letter_cells / 2;
constexpr int patch_half_length = guessed_patch_aspect * patch_half_height;
constexpr float letters_per_vehicle = 26;  ///< Letter heights along its longest side.
constexpr float max_slope = 1.2F;

/// How far out one side of the vehicle stands, on a grid over its length and height.
class HeightField {
 public:
  /// `side` is 1 for the left and -1 for the right.
  HeightField(const Mesh& mesh, std::span<const Part> parts, const Bounds& bounds, float side,
              float cell_m)
      : origin_{bounds.min.z, bounds.min.y},
        cell_m_{cell_m},
        side_{side},
        columns_{static_cast<int>(bounds.size().z / cell_m) + 1},
        rows_{static_cast<int>(bounds.size().y / cell_m) + 1},
        cells_(static_cast<std::size_t>(columns_ * rows_)) {
    for (const Primitive& primitive : mesh.primitives) {
      const bool is_still =
          !primitive.part || parts[at(*primitive.part)].dis_class == part_class::none;
      const bool is_opaque = mesh.materials[primitive.material].alpha == Material::Alpha::opaque;
      const Cell surface{.paintable = is_still && is_opaque, .part = primitive.part};
      const auto corner = [&](std::size_t i) {
        return to_grid(primitive.positions[primitive.indices[i]]);
      };
      for (std::size_t i = 0; i + 2 < primitive.indices.size(); i += 3) {
        add(corner(i), corner(i + 1), corner(i + 2), surface);
      }
    }
  }

  [[nodiscard]] std::optional<Marking> flattest_patch() const {
    std::optional<Marking> best;
    float least_cost = 1;  // A patch that is rougher than a cell is deep will not do.
    for (int row = patch_half_height; row < rows_ - patch_half_height; ++row) {
      for (int column = patch_half_length; column < columns_ - patch_half_length; ++column) {
        const std::optional<Patch> patch = fit(column, row);
        if (!patch) continue;
        // Of equally flat patches, the more upright and the nearer the middle are better seen.
        const glm::vec2 off_centre = glm::vec2{column, row} / glm::vec2{columns_, rows_} - 0.5F;
        const float cost =
            patch->roughness + 0.2F * (glm::length(off_centre) + glm::length(patch->slope));
        if (cost >= least_cost) continue;
        least_cost = cost;
        best = to_marking(column, row, *patch);
      }
    }
    return best;
  }

 private:
  struct Cell {
    float out = std::numeric_limits<float>::lowest();
    bool paintable = false;
    std::optional<PartIndex> part;
  };
  struct Patch {
    glm::vec2 slope{0};
    float out = 0;  ///< At the centre of the plane that clears every bump.
    float roughness = 0;
  };

  /// Column, row and distance out, all in cells.
  [[nodiscard]] glm::vec3 to_grid(const glm::vec3& point) const {
    return glm::vec3{glm::vec2{point.z, point.y} - origin_, point.x * side_} / cell_m_;
  }

  [[nodiscard]] const Cell& cell(int column, int row) const {
    return cells_[row * columns_ + column];
  }

  void add(const glm::vec3& a, const glm::vec3& b, const glm::vec3& c, const Cell& surface) {
    const auto area = [](glm::vec2 p, glm::vec2 q, glm::vec2 r) {
      return (q.x - p.x) * (r.y - p.y) - (q.y - p.y) * (r.x - p.x);
    };
    const float whole = area(a, b, c);
    if (whole == 0) return;
    const glm::ivec2 first{glm::ceil(glm::min(a, glm::min(b, c)))};
    const glm::ivec2 last{glm::max(a, glm::max(b, c))};
    for (int row = first.y; row <= std::min(last.y, rows_ - 1); ++row) {
      for (int column = first.x; column <= std::min(last.x, columns_ - 1); ++column) {
        const glm::vec2 at{column, row};
        const glm::vec3 shares = glm::vec3{area(at, b, c), area(a, at, c), area(a, b, at)} / whole;
        const float out = glm::dot(shares, {a.z, b.z, c.z});
        if (std::min({shares.x, shares.y, shares.z}) > -1e-4F && out > cell(column, row).out) {
          cells_[row * columns_ + column] = {out, surface.paintable, surface.part};
        }
      }
    }
  }

  [[nodiscard]] std::optional<Patch> fit(int column, int row) const {
    const auto out = [&](int across, int up) { return cell(column + across, row + up).out; };
    const glm::vec2 slope{
        (out(patch_half_length, 0) - out(-patch_half_length, 0)) / (2 * patch_half_length),
        (out(0, patch_half_height) - out(0, -patch_half_height)) / (2 * patch_half_height)};
    float lowest = std::numeric_limits<float>::max();
    float highest = std::numeric_limits<float>::lowest();
    for (int up = -patch_half_height; up <= patch_half_height; ++up) {
      for (int across = -patch_half_length; across <= patch_half_length; ++across) {
        const Cell& here = cell(column + across, row + up);
        if (!here.paintable || here.part != cell(column, row).part) return std::nullopt;
        const float level = out(across, up) - glm::dot(slope, glm::vec2{across, up});
        lowest = std::min(lowest, level);
        highest = std::max(highest, level);
      }
    }
    if (glm::length(slope) > max_slope) return std::nullopt;
    return Patch{slope, highest, highest - lowest};
  }

  [[nodiscard]] Marking to_marking(int column, int row, const Patch& patch) const {
    const glm::vec2 at = origin_ + glm::vec2{column, row} * cell_m_;
    return {
        .place = {.part = cell(column, row).part,
                  .position = {side_ * patch.out * cell_m_, at.y, at.x},
                  .direction = glm::normalize(glm::vec3{side_, -patch.slope.y, -patch.slope.x})},
        .height_m = 0.9F * letter_cells * cell_m_};
  }

  glm::vec2 origin_;
  float cell_m_;
  float side_;
  int columns_;
  int rows_;
  std::vector<Cell> cells_;
};

}  // namespace

std::vector<Marking> guess_marking_places(const Mesh& mesh, std::span<const Part> parts) {
  const Bounds bounds = mesh.bounds();
  const float longest_m = std::max(bounds.size().y, bounds.size().z);
  std::vector<Marking> places;
  if (!std::isnormal(longest_m)) return places;
  for (const float side : {1.0F, -1.0F}) {
    // Where letters of the usual size fit nowhere, smaller ones may.
    for (const float scale : {1.0F, 0.6F}) {
      const float cell_m = scale * longest_m / (letters_per_vehicle * letter_cells);
      if (const auto place = HeightField{mesh, parts, bounds, side, cell_m}.flattest_patch()) {
        places.push_back(*place);
        break;
      }
    }
  }
  return places;
}

}  // namespace repnet
