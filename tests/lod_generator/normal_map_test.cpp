#include <glm/geometric.hpp>

#include "lod_generator/shapes.hpp"
#include "repnet/lod/chain.hpp"
#include "support/expect.hpp"

namespace repnet::test {
namespace {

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
      for (std::size_t i = 0; i < primitive.positions.size(); ++i) {
        const glm::vec3& place = primitive.positions[i];
        ASSERT_GT(glm::dot(primitive.normals.at(i), leaning(place)), 0.99F);
        ASSERT_LT(glm::distance(primitive.second_uvs.at(i), glm::vec2{place}), 0.06F);
      }
    }
  }
}

}  // namespace
}  // namespace repnet::test
