#include "shapes.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/gtc/constants.hpp>
#include <glm/gtc/quaternion.hpp>
#include <numeric>
#include <ranges>

namespace repnet::samples {
namespace {

Shape mapped(Shape shape, auto move) {
  for (auto& triangle : shape.triangles) {
    for (vec3& corner : triangle) corner = move(corner);
  }
  return shape;
}

void turn_inside_out(Shape& shape) {
  for (auto& [a, b, c] : shape.triangles) std::swap(b, c);
}

vec2 on_circle(int step, int steps) {
  const float angle = glm::two_pi<float>() * static_cast<float>(step) / static_cast<float>(steps);
  return {std::cos(angle), std::sin(angle)};
}

vec3 centre_of(const Ring& ring) {
  return std::accumulate(ring.begin(), ring.end(), vec3{0}) / static_cast<float>(ring.size());
}

/// The Catmull-Rom spline through the stations, `t` of the way from station `i` to the next.
Station between(const std::vector<Station>& stations, int i, float t) {
  const auto at = [&](int offset) {
    const Station& s = stations[std::clamp(i + offset, 0, static_cast<int>(stations.size()) - 1)];
    return glm::vec4{s.z, s.half_width, s.bottom, s.top};
  };
  const glm::vec4 out = (at(1) - at(-1)) / 2.0F;
  const glm::vec4 in = (at(2) - at(0)) / 2.0F;
  const glm::vec4 point =
      glm::mix(at(0), at(1), t * t * (3 - 2 * t)) + t * (1 - t) * (out * (1 - t) - in * t);
  return {point[0], point[1], point[2], point[3]};
}

}  // namespace

Shape Shape::moved(vec3 offset) const {
  return mapped(*this, [&](vec3 point) { return point + offset; });
}

Shape Shape::scaled(vec3 factors) const {
  Shape shape = mapped(*this, [&](vec3 point) { return point * factors; });
  if (factors.x * factors.y * factors.z < 0) turn_inside_out(shape);
  return shape;
}

Shape Shape::turned(double degrees, vec3 axis) const {
  const glm::quat turn = glm::angleAxis(static_cast<float>(glm::radians(degrees)), axis);
  return mapped(*this, [&](vec3 point) { return turn * point; });
}

Shape Shape::paired() const {
  return *this + scaled({-1, 1, 1});
}

Shape Shape::repeated(int count, vec3 step) const {
  Shape copies;
  for (int i = 0; i < count; ++i) copies += moved(step * static_cast<float>(i));
  return copies;
}

Shape Shape::around(int count, vec3 axis) const {
  Shape copies;
  for (int i = 0; i < count; ++i) copies += turned(360.0 * i / count, axis);
  return copies;
}

Shape& Shape::operator+=(const Shape& other) {
  triangles.insert(triangles.end(), other.triangles.begin(), other.triangles.end());
  return *this;
}

Shape loft(const std::vector<Ring>& rings) {
  Shape shape;
  float volume = 0;
  const vec3 inside = centre_of(rings.front());
  const auto face = [&](vec3 a, vec3 b, vec3 c) {
    const vec3 across = glm::cross(b - a, c - a);
    if (glm::length(across) < 1e-7F) return;
    shape.triangles.push_back({a, b, c});
    volume += glm::dot(across, a - inside);
  };
  const std::size_t count = rings.front().size();
  const auto hub = [&](const Ring& ring) { return count <= 4 ? ring[0] : centre_of(ring); };
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t next = (i + 1) % count;
    face(hub(rings.front()), rings.front()[next], rings.front()[i]);
    face(hub(rings.back()), rings.back()[i], rings.back()[next]);
    for (std::size_t r = 0; r + 1 < rings.size(); ++r) {
      face(rings[r][i], rings[r][next], rings[r + 1][next]);
      face(rings[r][i], rings[r + 1][next], rings[r + 1][i]);
    }
  }
  if (volume < 0) turn_inside_out(shape);
  return shape;
}

Shape box(vec3 centre, vec3 size) {
  return slab({{-1, -1}, {1, -1}, {1, 1}, {-1, 1}}, -1, 1).scaled(size / 2.0F).moved(centre);
}

Shape slab(const std::vector<vec2>& side, float from_x, float to_x) {
  std::vector<Ring> rings(2);
  for (const vec2 point : side) {
    rings[0].emplace_back(from_x, point[1], point[0]);
    rings[1].emplace_back(to_x, point[1], point[0]);
  }
  return loft(rings);
}

Ring plan(float y, const std::vector<vec2>& left_half) {
  Ring ring;
  for (const vec2 point : left_half) ring.emplace_back(point[0], y, point[1]);
  for (const vec2 point : left_half | std::views::reverse)
    ring.emplace_back(-point[0], y, point[1]);
  return ring;
}

Shape house(vec3 floor_centre, vec3 size, float lean, float chamfer) {
  const auto level = [&](float y, float inset) {
    const float x = size.x / 2 - inset;
    const float z = size.z / 2 - inset;
    const float cut = std::max(0.0F, chamfer - inset * (2 - glm::root_two<float>()));
    return plan(y, {{x - cut, z}, {x, z - cut}, {x, cut - z}, {x - cut, -z}});
  };
  return loft({level(0, 0), level(size.y, lean)}).moved(floor_centre);
}

Shape lathe(vec3 axis, const std::vector<vec2>& profile, int sides) {
  const vec3 u = glm::normalize(glm::cross(axis, std::abs(axis.y) < 0.9F ? y_axis : x_axis));
  const vec3 v = glm::cross(axis, u);
  std::vector<Ring> rings;
  for (const vec2 point : profile) {
    Ring& ring = rings.emplace_back();
    for (int i = 0; i < sides; ++i) {
      const vec2 out = on_circle(i, sides) * point[1];
      ring.push_back(axis * point[0] + u * out.x + v * out.y);
    }
  }
  return loft(rings);
}

Shape rod(vec3 from, vec3 to, float radius, int sides) {
  return lathe(glm::normalize(to - from), {{0, radius}, {glm::distance(from, to), radius}}, sides)
      .moved(from);
}

Shape rail(const std::vector<vec3>& points, float radius, int sides) {
  Shape rods;
  for (std::size_t i = 1; i < points.size(); ++i)
    rods += rod(points[i - 1], points[i], radius, sides);
  return rods;
}

Shape ball(vec3 centre, float radius, int sides) {
  std::vector<vec2> profile;
  profile.reserve(sides / 2 + 1);
  for (int i = 0; i < sides / 2; ++i) profile.push_back(on_circle(i, sides) * radius);
  profile.emplace_back(-radius, 0);
  return lathe(y_axis, profile, sides).moved(centre);
}

Ring aerofoil(vec3 leading_edge, float chord, float thickness) {
  Ring ring;
  for (const vec2 point : std::initializer_list<vec2>{{0, 0},
                                                      {0.06, 0.3},
                                                      {0.3, 0.5},
                                                      {0.65, 0.32},
                                                      {1, 0},
                                                      {0.65, -0.32},
                                                      {0.3, -0.5},
                                                      {0.06, -0.3}}) {
    ring.push_back(leading_edge + vec3{0, point[1] * thickness, -point[0] * chord});
  }
  return ring;
}

Shape body(const std::vector<Station>& stations, float squareness, int sides) {
  constexpr int steps = 3;
  std::vector<Ring> rings;
  for (int i = 0; i <= steps * (static_cast<int>(stations.size()) - 1); ++i) {
    const Station at = between(stations, i / steps, static_cast<float>(i % steps) / steps);
    Ring& ring = rings.emplace_back();
    for (int side = 0; side < sides; ++side) {
      const vec2 round = on_circle(side, sides);
      const vec2 powers = glm::pow(glm::abs(round), vec2{squareness});
      const vec2 out = round / std::pow(powers.x + powers.y, 1 / squareness);
      ring.emplace_back(out.x * at.half_width, glm::mix(at.bottom, at.top, (out.y + 1) / 2), at.z);
    }
  }
  return loft(rings);
}

}  // namespace repnet::samples
