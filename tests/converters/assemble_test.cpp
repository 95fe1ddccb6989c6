#include "repnet/convert/assemble.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <random>

#include "repnet/first_picture.hpp"
#include "repnet/model.hpp"
#include "support/expect.hpp"

namespace repnet::convert {
namespace {

using test::fails;
using test::must;

/// Rolling ground, 10 m square, of 2 x cells x cells triangles, with its true normals.
Mesh hills(std::uint32_t cells, std::uint32_t image) {
  Primitive ground;
  for (std::uint32_t row = 0; row <= cells; ++row) {
    for (std::uint32_t column = 0; column <= cells; ++column) {
      const glm::vec2 uv = glm::vec2{column, row} / static_cast<float>(cells);
      const glm::vec2 at = 10.0F * uv;
      ground.uvs.push_back(uv);
      ground.positions.emplace_back(at.x, std::sin(at.x) + std::sin(at.y), at.y);
      ground.normals.push_back(glm::normalize(glm::vec3{-std::cos(at.x), 1, -std::cos(at.y)}));
      if (row == cells || column == cells) continue;
      const std::uint32_t a = row * (cells + 1) + column;
      const std::uint32_t b = a + cells + 1;
      ground.indices.insert(ground.indices.end(), {a, b, b + 1, a, b + 1, a + 1});
    }
  }
  return {.materials = {{.name = "paint", .texture = image}}, .primitives = {ground}};
}

SourceImage speckled(std::uint32_t side, std::uint8_t red) {
  std::mt19937 random{red};
  Image image{.width = side, .height = side};
  for (std::uint32_t i = 0; i < side * side; ++i) {
    const auto grey = static_cast<std::uint8_t>(100 + random() % 16);
    image.rgba.insert(image.rgba.end(), {red, grey, grey, 255});
  }
  return {"speckled.png", image};
}

Vehicle vehicle_of(const Mesh& mesh, std::uint32_t image_side = 16) {
  return {.description = {.name = "hills"},
          .states = {{State::named("intact"), {mesh}}},
          .images = {speckled(image_side, 200), speckled(image_side, 20)}};
}

const std::vector<Level>& levels_of(const Representation& representation, std::size_t state = 0) {
  return representation.description().states.at(state).levels;
}

Model decoded(const Representation& representation, std::size_t level) {
  return must(decode_level(representation, levels_of(representation).at(level)));
}

TEST(Assemble, EveryStateAndSkinEndsInASmallLevelThatNeedsNoTexture) {
  Vehicle vehicle = vehicle_of(hills(40, 0));
  vehicle.states.push_back({State::named("destroyed"), {hills(12, 1)}, {hills(12, 0)}});

  const Representation packed = must(assemble(vehicle));

  const std::vector<State>& states = packed.description().states;
  EXPECT_EQ(states.at(1).when, State::named("destroyed").when);
  EXPECT_EQ(packed.description().bounds, hills(40, 0).bounds());
  for (const auto& levels : {states[0].levels, states[1].levels, states[1].infrared_levels}) {
    ASSERT_GE(levels.size(), 3U);
    EXPECT_EQ(levels.front().error_m, 0);
    EXPECT_TRUE(std::ranges::is_sorted(levels, {}, &Level::error_m));
    for (const Level& level : levels) {
      const Model model = must(decode_level(packed, level));
      EXPECT_EQ(model.mesh->triangle_count(), level.triangles);
      EXPECT_EQ(model.textures.empty(), &level == &levels.back());
      EXPECT_EQ(model.mesh->primitives.at(0).colours.empty(), &level != &levels.back());
    }
    EXPECT_LE(levels.back().triangles, 400U);
  }
  EXPECT_EQ(levels_of(packed)[0].triangles, 3200U);
  const Blob& coarsest = packed.blob(first_picture_mesh(packed.description(), 0));
  EXPECT_LE(encode_first_picture({packed.root, coarsest}).size(), 8000U);
}

TEST(Assemble, ALongListOfPartsLeavesTheFirstPictureFewerTriangles) {
  Vehicle vehicle = vehicle_of(hills(30, 0));
  std::mt19937 random{1};
  for (int i = 0; i < 380; ++i) {
    const glm::vec3 pivot{random() % 10000, random() % 10000, random() % 10000};
    vehicle.description.parts.push_back(
        {.name = std::to_string(random()), .pivot = pivot / 1000.0F});
  }

  const Representation packed = must(assemble(vehicle));

  const Blob& coarsest = packed.blob(first_picture_mesh(packed.description(), 0));
  EXPECT_LE(encode_first_picture({packed.root, coarsest}).size(), 8000U);
  EXPECT_LT(levels_of(packed).back().triangles, 380U);
}

TEST(Assemble, ARepaintSharesEveryMeshButTheBakedOne) {
  Vehicle vehicle = vehicle_of(hills(20, 0));
  vehicle.states.push_back({State::named("damaged"), {hills(20, 1)}});
  const Representation packed = must(assemble(vehicle));
  const Representation repainted = must(assemble(vehicle_of(hills(20, 1), 64)));

  const std::vector<Level>& levels = levels_of(packed);
  for (std::size_t i = 0; i < levels.size(); ++i) {
    const bool is_baked = i + 1 == levels.size();
    EXPECT_EQ(levels[i].mesh != levels_of(packed, 1)[i].mesh, is_baked);
    EXPECT_EQ(packed.blob(levels[i].mesh).digest() !=
                  repainted.blob(levels_of(repainted)[i].mesh).digest(),
              is_baked);
  }
}

TEST(Assemble, StoresEqualImagesOnceAndUnusedOnesNotAtAll) {
  Vehicle vehicle = vehicle_of(hills(6, 0));
  vehicle.images.push_back({"copy.png", vehicle.images[0].image});
  vehicle.states.push_back({State::named("damaged"), {hills(6, 2)}});

  const Representation packed = must(assemble(vehicle));

  EXPECT_EQ(levels_of(packed, 0), levels_of(packed, 1));
  EXPECT_EQ(packed.blobs.size(), levels_of(packed).size() + 1);
}

TEST(Assemble, TheChecksumDoesNotDependOnTheThreads) {
  Vehicle vehicle = vehicle_of(hills(14, 0), 64);
  vehicle.states.push_back({State::named("damaged"), {hills(14, 1)}, {hills(10, 0)}});

  EXPECT_EQ(must(assemble(vehicle, {.threads = 1})).checksum(),
            must(assemble(vehicle, {.threads = 5})).checksum());
}

TEST(Assemble, CoarserLevelsGetSmallerTexturesAndLosslessKeepsEveryPixel) {
  const Vehicle vehicle = vehicle_of(hills(20, 0), 256);

  const Representation packed = must(
      assemble(vehicle, {.level_shares = {0.02, 0.01}, .texture_quality = {.lossless = true}}));

  EXPECT_EQ(*decoded(packed, 0).textures.at(0), vehicle.images[0].image);
  const Image small = *decoded(packed, 1).textures.at(0);
  EXPECT_EQ(small.width, 64U) << levels_of(packed)[1].error_m;
  EXPECT_EQ(small.rgba.at(0), 200);
  EXPECT_NEAR(small.rgba.at(1), 107, 4);
}

TEST(Assemble, LeavesOutNormalsThatACreaseAngleRebuildsAndKeepsOthers) {
  const auto packed_with = [](const auto& change) {
    Mesh mesh = hills(40, 0);
    change(mesh.primitives[0].normals);
    return must(assemble(vehicle_of(mesh)));
  };
  const auto digest = [](const Representation& packed) {
    return packed.blob(levels_of(packed)[0].mesh).digest();
  };
  const glm::vec3 up{0, 1, 0};

  EXPECT_EQ(digest(packed_with([](auto& /*normals*/) {})),
            digest(packed_with([](auto& normals) { normals.clear(); })));
  const Model flat =
      decoded(packed_with([&](auto& normals) { std::ranges::fill(normals, up); }), 0);
  for (const glm::vec3& normal : flat.mesh->primitives.at(0).normals) EXPECT_GT(normal.y, 0.999);
}

TEST(Assemble, NamesTheStateOrImageThatItRefuses) {
  Vehicle vehicle = vehicle_of(hills(4, 0));
  EXPECT_TRUE(fails(assemble(vehicle, {.limits = {.texture_side = 8}}), Errc::limit_exceeded,
                    "speckled.png"));
  EXPECT_TRUE(fails(assemble(vehicle, {.limits = {.source_triangles = 8}}), Errc::limit_exceeded,
                    "source_triangles"));
  EXPECT_TRUE(fails(assemble(vehicle_of(hills(4, 7))), Errc::malformed, "image 7"));
  EXPECT_TRUE(fails(assemble({}), Errc::invalid_argument, "no state"));

  vehicle.states.push_back({State::named("damaged"), {hills(4, 0)}});
  vehicle.states[1].levels[0].primitives[0].positions[3].x = NAN;
  EXPECT_TRUE(fails(assemble(vehicle), Errc::malformed, "in state 'damaged', vertex 3"));
}

}  // namespace
}  // namespace repnet::convert
