#include <glm/geometric.hpp>

#include "lod_generator/shapes.hpp"
#include "repnet/lod/chain.hpp"
#include "support/expect.hpp"

namespace repnet::test {
namespace {

/// Along the normal of the face that has this corner.
glm::vec3 twice_area(const Primitive& faces, std::size_t corner) {
  const auto at = [&](std::size_t c) { return faces.positions[faces.indices[corner / 3 * 3 + c]]; };
  return glm::cross(at(1) - at(0), at(2) - at(0));
}

TEST(NormalMap, EachLevelKeepsTheNormalsThatItsMapWasMadeForAndItsSecondUvs) {
  // They lean, as a baker's do, so normals rebuilt from the faces would be 45 degrees off.
  const auto leaning = [](const glm::vec3& place) {
    return glm::normalize(glm::normalize(place) + glm::vec3{0, 0.7, 0});
  };
  Primitive faces = ball({}, 1, 30);
  faces.normals.clear();
  for (const glm::vec3& place : faces.positions) {
    faces.normals.push_back(leaning(place));
    faces.second_uvs.emplace_back(place.x, place.y);
  }
  Mesh mesh = mesh_of({faces});
  mesh.materials[0].maps = {{.kind = Material::Map::Kind::normal},
                            {.kind = Material::Map::Kind::occlusion, .slot = 1, .uv_set = 1}};

  const std::vector<lod::ChainLevel> chain = must(lod::build_chain({&mesh, 1}, {}));

  ASSERT_GE(chain.size(), 3U);
  for (const lod::ChainLevel& level : chain) {
    for (const Primitive& primitive : level.mesh.primitives) {
      EXPECT_EQ(level.mesh.materials[primitive.material].maps, mesh.materials[0].maps);
      for (std::size_t c = 0; c < primitive.indices.size(); ++c) {
        const std::uint32_t i = primitive.indices[c];
        const glm::vec3& place = primitive.positions[i];
        // A sliver that stands on edge has no counterpart on the ball.
        if (glm::dot(glm::normalize(twice_area(primitive, c)), place) < 0.9F) continue;
        ASSERT_GT(glm::dot(primitive.normals.at(i), leaning(place)), 0.99F);
        ASSERT_LT(glm::distance(primitive.second_uvs.at(i), glm::vec2{place}), 0.06F);
      }
    }
  }
}

/// The edge's normals lean this far, in radians.
void expect_a_flat_panel_despite_a_rolled_edge(float lean) {
  Primitive panel = sheet({}, {4, 0, 0}, {0, 4, 0}, 60);
  panel.normals.assign(panel.positions.size(), {0, 0, 1});
  for (std::size_t i = 0; i < panel.positions.size(); ++i) {
    glm::vec3& place = panel.positions[i];
    if (place.x > 0) continue;
    place = {4.0F / 60 - 0.001F * std::cos(0.7F * lean), place.y, -0.001F * std::sin(0.7F * lean)};
    panel.normals[i] = {-std::sin(lean), 0, std::cos(lean)};
  }
  Mesh mesh = mesh_of({panel});
  mesh.materials[0].maps = {{.kind = Material::Map::Kind::normal}};

  const Mesh coarse = must(lod::build_chain({&mesh, 1}, {}, {.coarsest = 20})).back().mesh;

  for (const Primitive& primitive : coarse.primitives) {
    for (std::size_t i = 0; i < primitive.indices.size(); ++i) {
      const bool is_large = glm::length(twice_area(primitive, i)) > 0.1F;
      EXPECT_TRUE(!is_large || primitive.normals.at(primitive.indices[i]).z > 0.99F) << lean;
    }
  }
}

TEST(NormalMap, TheNormalsOfARolledEdgeDoNotSpreadOverThePanel) {
  for (const float lean : {1.57F, 0.7F, 0.3F}) expect_a_flat_panel_despite_a_rolled_edge(lean);
}

}  // namespace
}  // namespace repnet::test
