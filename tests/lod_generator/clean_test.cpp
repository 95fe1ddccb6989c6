#include "repnet/lod/clean.hpp"

#include <cmath>

#include "lod_generator/shapes.hpp"
#include "support/expect.hpp"

namespace repnet::lod {
namespace {

using test::fails;
using test::mesh_of;
using test::must;

Primitive square() {
  return test::sheet({0, 0, 0}, {1, 0, 0}, {0, 1, 0}, 1);
}

Primitive square_with(std::initializer_list<std::uint32_t> more) {
  Primitive primitive = square();
  primitive.positions.emplace_back(2, 0, 0);  // In line with the first two.
  primitive.uvs.emplace_back(0, 0);
  primitive.indices.insert(primitive.indices.end(), more);
  return primitive;
}

TEST(Clean, DropsTrianglesWithoutAreaAndTheVerticesOnlyTheyUsed) {
  const Mesh cleaned = must(clean(mesh_of({square_with({0, 0, 1, 0, 1, 4})})));

  EXPECT_EQ(cleaned.triangle_count(), 2U);
  EXPECT_EQ(cleaned.primitives.at(0).positions.size(), 4U);
}

TEST(Clean, DropsRepeatsInAnyRotationAndAcrossPrimitives) {
  const Mesh cleaned = must(clean(mesh_of({square_with({1, 3, 0}), square()})));

  EXPECT_EQ(cleaned.triangle_count(), 2U);
  EXPECT_EQ(cleaned.primitives.size(), 1U);
}

TEST(Clean, KeepsTheBackOfASheetAnOverlayAndAnotherPartsFace) {
  Primitive overlay = square();
  overlay.material = 1;
  Primitive moving = square();
  moving.part = PartIndex{0};

  EXPECT_EQ(must(clean(mesh_of({square_with({3, 1, 0}), overlay, moving}))).triangle_count(), 7U);
}

TEST(Clean, DropsUnreadUvsUnusedMaterialsAndBrokenNormals) {
  Primitive primitive = square();
  primitive.material = 2;
  primitive.uvs[0].x = NAN;
  primitive.normals.assign(4, {0, 0, 1});
  primitive.normals[1] = {0, 0, 0};

  const Mesh cleaned = must(clean(mesh_of({primitive})));

  ASSERT_EQ(cleaned.materials.size(), 1U);
  EXPECT_EQ(cleaned.materials[0].name, "2");
  EXPECT_TRUE(cleaned.primitives.at(0).uvs.empty());
  EXPECT_TRUE(cleaned.primitives.at(0).normals.empty());
}

TEST(Clean, ChangesNothingTheSecondTime) {
  const Mesh once = must(clean(mesh_of({test::tangle(1, 12, 300), test::ball({}, 1, 6)})));

  EXPECT_EQ(must(clean(once)), once);
}

TEST(Clean, RefusesWhatItCannotMendAndSaysWhy) {
  const auto spoilt = [](const auto& spoil) {
    Mesh mesh = mesh_of({square()});
    mesh.materials[0] = {.name = "hull", .texture = 0};
    spoil(mesh.primitives[0]);
    return clean(mesh);
  };

  EXPECT_TRUE(fails(spoilt([](Primitive& p) { p.positions[2].y = NAN; }), Errc::malformed,
                    "vertex 2 of material 'hull' has a position that is not finite"));
  EXPECT_TRUE(fails(spoilt([](Primitive& p) { p.uvs[1].x = INFINITY; }), Errc::malformed,
                    "texture coordinate that is not finite"));
  EXPECT_TRUE(
      fails(spoilt([](Primitive& p) { p.uvs.pop_back(); }), Errc::malformed, "4 vertices but 3"));
  EXPECT_TRUE(
      fails(spoilt([](Primitive& p) { p.indices[0] = 9; }), Errc::malformed, "lacks a vertex"));
  EXPECT_TRUE(fails(spoilt([](Primitive& p) { p.material = 5; }), Errc::malformed, "material 5"));
  EXPECT_TRUE(fails(spoilt([](Primitive& p) { p.indices = {0, 0, 1}; }), Errc::malformed,
                    "no triangle with any area"));
}

}  // namespace
}  // namespace repnet::lod
