// How simplified levels look: outlines, textures, faces and baked colours.

#include <algorithm>
#include <cmath>
#include <random>

#include "lod_generator/shapes.hpp"
#include "pieces.hpp"
#include "repair/repair.hpp"
#include "repnet/lod/bake.hpp"
#include "repnet/lod/chain.hpp"
#include "repnet/lod/clean.hpp"
#include "support/expect.hpp"

namespace repnet::lod {
namespace {

using test::ball;
using test::mesh_of;
using test::must;
using test::pole;
using test::sheet;

Mesh simplified(const Mesh& mesh, std::size_t triangles, bool best_effort = false) {
  const double share =
      static_cast<double>(triangles) / static_cast<double>(must(clean(mesh)).triangle_count());
  return must(build_chain({&mesh, 1}, {}, {{share, share / 2}, best_effort}))[1].mesh;
}

double outline_error(const Mesh& reference, const Mesh& level) {
  const Frame frame = Frame::around(reference);
  const std::vector<View> views = View::all_round(7, 256);
  double sum = 0;
  for (const View& view : views) {
    const auto outline_of = [&](const Mesh& mesh) {
      Outline outline{view};
      for (const Triangle& triangle : triangles_of(mesh, frame))
        outline.draw(view.project(triangle));
      return outline;
    };
    sum += outline_of(reference).mismatch(outline_of(level));
  }
  return sum / static_cast<double>(views.size());
}

TEST(Look, AThinMastOutlastsMostOfTheHull) {
  const Mesh level = simplified(mesh_of({ball({}, 2, 30), pole({0, 1.9, 0}, 0.04F, 4, 10)}), 120);

  EXPECT_GT(level.bounds().max.y, 5.7);
}

TEST(Look, AHiddenPieceGivesItsTrianglesToTheOutside) {
  Primitive inner = ball({}, 1.5F, 20);
  inner.material = 1;

  const Mesh level = simplified(mesh_of({ball({}, 2, 20), inner}), 200);

  EXPECT_GT(level.primitives.at(0).triangle_count(), 150U);
}

TEST(Look, NoFaceOfABallIsTurnedInwards) {
  for (const Triangle& triangle : triangles_of(simplified(mesh_of({ball({}, 1, 30)}), 100), {})) {
    EXPECT_GT(glm::dot(direction(area_normal(triangle)), direction(centroid(triangle))), 0.7);
  }
}

TEST(Look, AFlatSheetKeepsItsCornersAndItsTextureStaysPut) {
  Mesh mesh = mesh_of({sheet({0, 0, 0}, {4, 0, 0}, {0, 2, 0}, 20)});
  mesh.materials[0].texture = 0;

  const Primitive level = simplified(mesh, 8).primitives.at(0);

  float covered = 0;
  for (const Triangle& triangle : triangles_of(mesh_of({level}), {}))
    covered += area_normal(triangle).z;
  EXPECT_NEAR(covered, 8, 0.05);
  for (std::size_t i = 0; i < level.positions.size(); ++i) {
    EXPECT_LT(glm::distance(level.uvs[i], glm::vec2{level.positions[i]} / glm::vec2{4, 2}), 0.005);
  }
}

TEST(Look, NoFaceSmearsATextureAcrossItsSeam) {
  Mesh mesh = mesh_of({ball({}, 1, 30)});
  mesh.materials[0].texture = 0;

  const Primitive level = simplified(mesh, 150).primitives.at(0);

  for (std::size_t i = 0; i < level.triangle_count(); ++i) {
    const auto [a, b, c] = gather(level.uvs, corners_of(level, i));
    if (std::min({a.y, b.y, c.y}) < 0.15 || std::max({a.y, b.y, c.y}) > 0.85) continue;  // Poles.
    EXPECT_LT(std::max({a.x, b.x, c.x}) - std::min({a.x, b.x, c.x}), 0.3);
  }
}

TEST(Look, APieceThatLosesItsStrutIsNotLeftAfloatButOneThatFloatedStaysSo) {
  const Mesh mesh = mesh_of({ball({0, 0, 0}, 2, 12), pole({0, 1.9, 0}, 0.0001F, 2.2F, 1),
                             ball({0, 5, 0}, 1, 12), ball({5, 0, 0}, 1, 12)});

  const Mesh level = simplified(mesh, 60);

  const Surface surface{level};
  const auto count = [&](const std::vector<std::uint32_t>& groups) {
    return std::ranges::count_if(areas_of(groups, surface), [](float size) { return size > 0; });
  };
  EXPECT_EQ(count(find_islands(surface)), 2);
}

TEST(Look, ASunkenDecalIsLiftedClearOfItsDeck) {
  Primitive decal = sheet({4, 4, 0.002}, {1, 0, 0}, {0, 1, 0}, 1);
  decal.material = 1;
  const Mesh mesh = must(clean(mesh_of({sheet({0, 0, 0}, {10, 0, 0}, {0, 10, 0}, 2), decal})));
  const Source source{Surface{mesh}, false};
  Shape shape = source.surface;
  for (glm::vec3& point : shape.points) point.z = point.z > 0 ? -0.005F : 0;

  lift_decals(shape, source);

  for (const Face& face : shape.faces) {
    const float height = shape.points[face.points[0]].z;
    EXPECT_TRUE(face.primitive == 0 ? height == 0 : height > 0) << height;
  }
}

TEST(Look, BacksShowOnlyWhereAHoleHasOpened) {
  const Mesh mesh = must(clean(mesh_of({ball({}, 1, 8)})));
  const Source source{Surface{mesh}, false};
  Shape shape = source.surface;

  seal_holes(shape, source);
  EXPECT_TRUE(std::ranges::none_of(shape.faces, &Face::two_sided));

  shape.faces.resize(shape.faces.size() - 20);
  seal_holes(shape, source);
  EXPECT_TRUE(std::ranges::any_of(shape.faces, &Face::two_sided));
}

TEST(Look, BestEffortGivesACloserOutline) {
  const Mesh mesh = mesh_of({ball({0, 0, 0}, 2, 12), ball({2, 1, 0}, 1, 12)});

  EXPECT_LT(outline_error(mesh, simplified(mesh, 40, true)),
            0.9 * outline_error(mesh, simplified(mesh, 40)));
}

TEST(Bake, ColoursEachSideAsItsTextureAndMaterialDid) {
  Mesh mesh = mesh_of({ball({}, 1, 20)});
  mesh.materials[0] = {.colour = {1, 1, 0.5, 1}, .texture = 0};
  // sRGB 188 is half as bright as white. The top row of the image is at the ball's foot.
  const Image image{.width = 1, .height = 2, .rgba = {188, 0, 0, 255, 0, 0, 255, 255}};
  const std::vector<const Image*> images{&image};

  const Mesh baked = bake_colours(simplified(mesh, 200), must(clean(mesh)), images);

  ASSERT_EQ(baked.primitives.size(), 1U);
  const Primitive& primitive = baked.primitives[0];
  EXPECT_EQ(primitive.triangle_count(), 200U);
  EXPECT_FALSE(baked.materials.at(0).texture);
  for (std::size_t i = 0; i < primitive.positions.size(); ++i) {
    const float height = primitive.positions[i].y;
    if (std::abs(height) < 0.5) continue;
    const glm::vec4 wanted = height < 0 ? glm::vec4{0.5, 0, 0, 1} : glm::vec4{0, 0, 0.5, 1};
    EXPECT_LT(glm::distance(primitive.colours.at(i), wanted), 0.02);
  }
}

TEST(Bake, TurnsFacesThatWereInsideOut) {
  Mesh mesh = mesh_of({ball({}, 1, 5)});
  mesh.materials[0].two_sided = true;
  std::vector<std::uint32_t>& indices = mesh.primitives[0].indices;
  for (std::size_t i = 0; i < indices.size(); i += 6) std::swap(indices[i], indices[i + 1]);
  mesh = must(clean(mesh));

  for (const Triangle& triangle : triangles_of(bake_colours(mesh, mesh, {}), {})) {
    EXPECT_GT(glm::dot(area_normal(triangle), centroid(triangle)), 0);
  }
}

TEST(Bake, ErrorGrowsWithTheSizeOfThePatternThatIsLost) {
  Mesh mesh = mesh_of({sheet({0, 0, 0}, {10, 0, 0}, {0, 10, 0}, 1)});
  mesh.materials[0].texture = 0;
  const auto error_with = [&](std::uint32_t side) {
    std::mt19937 random{side};
    Image image{.width = side, .height = side};
    for (std::uint32_t i = 0; i < side * side; ++i) {
      const std::uint8_t grey = random() % 2 == 0 ? 200 : 150;
      image.rgba.insert(image.rgba.end(), {grey, grey, grey, 255});
    }
    const std::vector<const Image*> images{&image};
    return colour_error_m(bake_colours(mesh, mesh, images), mesh, images);
  };

  EXPECT_EQ(error_with(1), 0);
  EXPECT_GT(error_with(200), 10.0 / 200);
  EXPECT_GT(error_with(10), error_with(200));
}

TEST(Bake, ARotorDiscStaysSeeThroughAndDoesNotTintTheHull) {
  Primitive disc = sheet({-2, 1.1, 2}, {4, 0, 0}, {0, 0, -4}, 1);
  disc.material = 1;
  Mesh mesh = mesh_of({ball({}, 1, 4), disc});
  mesh.materials[1] = {.colour = {0, 0, 0, 0.25}, .alpha = Material::Alpha::blend};
  mesh = must(clean(mesh));

  const Mesh baked = bake_colours(mesh, mesh, {});

  ASSERT_EQ(baked.primitives.size(), 2U);
  EXPECT_EQ(baked.materials.at(1).alpha, Material::Alpha::blend);
  for (const glm::vec4& colour : baked.primitives[0].colours) EXPECT_NEAR(colour.r, 1, 1e-3);
  for (const glm::vec4& colour : baked.primitives[1].colours) EXPECT_NEAR(colour.a, 0.25, 1e-3);
}

}  // namespace
}  // namespace repnet::lod
