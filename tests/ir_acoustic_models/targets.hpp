#pragma once

// Meshes of the calibration targets.

#include <cmath>
#include <functional>
#include <numbers>

#include "repnet/reflection/target.hpp"

namespace repnet::test {

inline void add_polygon(Mesh& mesh, const std::vector<glm::vec3>& corners) {
  if (mesh.primitives.empty()) mesh = {.materials = {{.name = "metal"}}, .primitives = {{}}};
  Primitive& primitive = mesh.primitives.back();
  const auto first = static_cast<std::uint32_t>(primitive.positions.size());
  primitive.positions.insert(primitive.positions.end(), corners.begin(), corners.end());
  for (std::uint32_t i = 2; i < corners.size(); ++i) {
    primitive.indices.insert(primitive.indices.end(), {first, first + i - 1, first + i});
  }
}

/// It faces forward.
inline Mesh plate(float side) {
  Mesh mesh;
  add_polygon(mesh, {{0, 0, 0}, {side, 0, 0}, {side, side, 0}, {0, side, 0}});
  return mesh;
}

/// It opens towards +X and +Z.
inline Mesh dihedral(float side) {
  Mesh mesh = plate(side);
  add_polygon(mesh, {{0, 0, 0}, {0, side, 0}, {0, side, side}, {0, 0, side}});
  return mesh;
}

/// It opens towards +X, +Y and +Z.
inline Mesh trihedral(float edge, bool is_square) {
  Mesh mesh;
  for (int axis = 0; axis < 3; ++axis) {
    glm::vec3 one{0};
    glm::vec3 other{0};
    one[axis] = other[(axis + 1) % 3] = edge;
    add_polygon(mesh, {{0, 0, 0}, one, other});
    if (is_square) add_polygon(mesh, {one, one + other, other});
  }
  return mesh;
}

/// Turns an outline of (radius, height) about the Y axis.
inline Mesh revolved(const std::vector<glm::vec2>& outline, int sides) {
  const auto point = [&](std::size_t i, int side) {
    const double angle = 2 * std::numbers::pi * (side % sides) / sides;
    return glm::vec3{outline[i].x * std::sin(angle), outline[i].y, outline[i].x * std::cos(angle)};
  };
  Mesh mesh;
  for (std::size_t i = 1; i < outline.size(); ++i) {
    for (int side = 0; side < sides; ++side) {
      add_polygon(mesh,
                  {point(i - 1, side), point(i - 1, side + 1), point(i, side + 1), point(i, side)});
    }
  }
  return mesh;
}

inline Mesh cylinder(float radius, float length, int sides) {
  return revolved({{0, 0}, {radius, 0}, {radius, length}, {0, length}}, sides);
}

inline Mesh sphere(float radius, int sides) {
  std::vector<glm::vec2> outline;
  for (int i = 0; i <= sides / 2; ++i) {
    const double angle = 2 * std::numbers::pi * i / sides;
    outline.emplace_back(radius * std::sin(angle), -radius * std::cos(angle));
  }
  return revolved(outline, sides);
}

/// The radar cross-section, in m².
inline double echo(const Mesh& mesh, reflection::Aspect aspect, double frequency_hz = 10e9,
                   const std::vector<Reflector>& reflectors = {}, unsigned bounces = 3) {
  return reflection::cross_sections(
             mesh, reflectors,
             {.frequencies_hz = {frequency_hz}, .aspects = {aspect}, .bounces = bounces})
      ->front();
}

}  // namespace repnet::test
