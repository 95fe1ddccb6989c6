#include "coverage.hpp"

#include "lod_generator/shapes.hpp"
#include "repnet/lod/clean.hpp"
#include "support/expect.hpp"

namespace repnet::lod {
namespace {

using test::mesh_of;
using test::must;

TEST(Coverage, LosingAFaceHarmsOnlyOnceNothingElseCoversIt) {
  const Mesh mesh = must(clean(mesh_of({test::sheet({0, 0, 0}, {1, 0, 0}, {0, 1, 0}, 1)})));
  const Surface surface{mesh};
  Coverage coverage{surface, Visibility{surface, false}};
  const std::vector half{surface.triangle(surface.faces[0])};

  const float harm = coverage.harm_of(half, {});
  EXPECT_GT(harm, 0);
  EXPECT_EQ(coverage.harm_of(half, {}), harm) << "a trial must leave no trace";
  EXPECT_EQ(coverage.harm_of(half, half), 0);

  coverage.replace({}, half);
  EXPECT_EQ(coverage.harm_of(half, {}), 0);

  coverage.replace(half, {});
  coverage.replace(half, {});
  EXPECT_EQ(coverage.harm_of({}, half), -harm);
}

// Cauchy's formula: on average, a convex body's shadow has a quarter of its surface area.
TEST(Coverage, SwellingABallHarmsByTheAreaThatItsShadowGains) {
  const Mesh mesh = must(clean(mesh_of({test::ball({}, 1, 16)})));
  Surface small{mesh};
  const std::vector<Triangle> swollen = small.triangles();
  for (glm::vec3& point : small.points) point *= 0.5F;
  Coverage coverage{small, Visibility{small, false}};

  float surface_area = 0;
  for (const Triangle& triangle : swollen) surface_area += area(triangle);

  EXPECT_NEAR(coverage.harm_of(small.triangles(), swollen), (1 - 0.25) * surface_area / 4, 0.05);
}

}  // namespace
}  // namespace repnet::lod
