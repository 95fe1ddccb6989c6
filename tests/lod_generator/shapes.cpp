#include "lod_generator/shapes.hpp"

#include <cmath>
#include <numbers>
#include <random>

namespace repnet::test {
namespace {

constexpr float pi = std::numbers::pi_v<float>;

/// `place(uv)` over a grid.
Primitive patch(int columns, int rows, const auto& place) {
  Primitive primitive;
  for (int row = 0; row <= rows; ++row) {
    for (int column = 0; column <= columns; ++column) {
      primitive.uvs.push_back(glm::vec2{column, row} / glm::vec2{columns, rows});
      primitive.positions.push_back(place(primitive.uvs.back()));
      if (row == rows || column == columns) continue;
      const auto a = static_cast<std::uint32_t>(primitive.positions.size() - 1);
      const std::uint32_t b = a + columns + 1;
      primitive.indices.insert(primitive.indices.end(), {a, a + 1, b + 1, a, b + 1, b});
    }
  }
  return primitive;
}

glm::vec3 round_y(float turns) {
  const float angle = 2 * pi * std::fmod(turns, 1.0F);
  return {std::sin(angle), 0, std::cos(angle)};
}

}  // namespace

Primitive ball(glm::vec3 centre, float radius, int rings) {
  return patch(2 * rings, rings, [&](glm::vec2 uv) {
    const float ring = std::sin(pi * std::min(uv.y, 1 - uv.y));
    return centre + radius * (ring * round_y(uv.x) - glm::vec3{0, std::cos(pi * uv.y), 0});
  });
}

Primitive sheet(glm::vec3 corner, glm::vec3 across, glm::vec3 up, int cells) {
  return patch(cells, cells, [&](glm::vec2 uv) { return corner + across * uv.x + up * uv.y; });
}

Primitive pole(glm::vec3 foot, float radius, float height, int lengths) {
  return patch(8, lengths, [&](glm::vec2 uv) {
    return foot + radius * round_y(uv.x) + glm::vec3{0, height * uv.y, 0};
  });
}

Primitive tangle(std::uint32_t seed, int points, int triangles) {
  std::mt19937 random{seed};
  const auto number = [&] { return static_cast<float>(random() % 1000) / 100; };
  Primitive primitive{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, .indices = {0, 1, 2}};
  for (int i = 0; i < points; ++i) {
    const glm::vec3 point{number(), number(), number()};  // Braces fix the order of the calls.
    primitive.positions.push_back(point);
  }
  for (const glm::vec3& position : primitive.positions) primitive.uvs.emplace_back(position);
  for (int i = 0; i < 3 * triangles; ++i) {
    primitive.indices.push_back(static_cast<std::uint32_t>(random() % primitive.positions.size()));
  }
  return primitive;
}

Mesh mesh_of(std::vector<Primitive> primitives) {
  Mesh mesh{.primitives = std::move(primitives)};
  for (const Primitive& primitive : mesh.primitives) {
    while (mesh.materials.size() <= primitive.material) {
      mesh.materials.push_back({.name = std::to_string(mesh.materials.size())});
    }
  }
  return mesh;
}

}  // namespace repnet::test
