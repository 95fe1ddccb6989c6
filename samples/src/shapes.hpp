#pragma once

#include <array>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <vector>

/// Closed solids, in metres, with +Y up, +Z forward and +X to the left.
namespace repnet::samples {

using glm::vec2;
using glm::vec3;

inline constexpr vec3 x_axis{1, 0, 0};
inline constexpr vec3 y_axis{0, 1, 0};
inline constexpr vec3 z_axis{0, 0, 1};

struct Shape {
  std::vector<std::array<vec3, 3>> triangles;

  [[nodiscard]] Shape moved(vec3 offset) const;
  [[nodiscard]] Shape scaled(vec3 factors) const;
  [[nodiscard]] Shape turned(double degrees, vec3 axis) const;
  /// This and its image on the vehicle's other side.
  [[nodiscard]] Shape paired() const;
  /// `count` copies, each `step` on from the last.
  [[nodiscard]] Shape repeated(int count, vec3 step) const;
  /// `count` copies, evenly round an axis through the origin.
  [[nodiscard]] Shape around(int count, vec3 axis) const;

  Shape& operator+=(const Shape& other);
  friend Shape operator+(Shape a, const Shape& b) { return a += b; }
};

/// A closed outline, every point of which can be seen from its centre.
using Ring = std::vector<vec3>;

/// A skin over rings of equally many points, capped at both ends. They may run either way round.
[[nodiscard]] Shape loft(const std::vector<Ring>& rings);

[[nodiscard]] Shape box(vec3 centre, vec3 size);

/// A side view, as (z, y) points, given a thickness.
[[nodiscard]] Shape slab(const std::vector<vec2>& side, float from_x, float to_x);

/// A level ring from the (x, z) points of its left half.
[[nodiscard]] Ring plan(float y, const std::vector<vec2>& left_half);

/// A box with its upright edges cut off by `chamfer`, whose walls lean in by `lean` at the top.
[[nodiscard]] Shape house(vec3 floor_centre, vec3 size, float lean, float chamfer);

/// (distance along the axis, radius) points, spun about `axis`.
[[nodiscard]] Shape lathe(vec3 axis, const std::vector<vec2>& profile, int sides = 16);

[[nodiscard]] Shape rod(vec3 from, vec3 to, float radius, int sides = 6);

/// Rods from each point to the next.
[[nodiscard]] Shape rail(const std::vector<vec3>& points, float radius, int sides = 4);

[[nodiscard]] Shape ball(vec3 centre, float radius, int sides = 12);

/// A level wing section that runs aft from its leading edge.
[[nodiscard]] Ring aerofoil(vec3 leading_edge, float chord, float thickness);

/// A cross-section of a streamlined body.
struct Station {
  float z;
  float half_width;
  float bottom;
  float top;
};

/// A smooth body through the stations. A `squareness` of 2 makes them ellipses; more, boxier.
[[nodiscard]] Shape body(const std::vector<Station>& stations, float squareness, int sides);

}  // namespace repnet::samples
