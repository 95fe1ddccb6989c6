#include <deque>
#include <random>

#include "repnet/mesh_codec.hpp"
#include "repnet/texture_codec.hpp"
#include "support/expect.hpp"
#include "support/paths.hpp"
#include "support/toy_tank.hpp"
#include "virtual_lan/programs.hpp"

namespace repnet::test {
namespace {

using namespace std::chrono_literals;

constexpr std::uint32_t full_side = 1024;
/// With its mipmaps.
constexpr std::uint64_t full_image_bytes = 5'592'404;
/// Enough for one vehicle's two images at their full size, and not for two vehicles'.
constexpr std::uint64_t tight_budget = 20 << 20;

struct Recipe {
  std::uint8_t shade = 0;  ///< Vehicles of one shade share their images.
  bool states_sizes = true;
  std::uint32_t padding_bytes = 0;  ///< In each large image, in a chunk that readers skip.
};

Bytes flat_webp(std::uint32_t side, std::uint8_t shade, std::uint8_t tint, std::uint32_t padding) {
  Image image{side, side, Bytes(std::size_t{4} * side * side, 255)};
  for (std::uint8_t* pixel = image.rgba.data(); pixel != &image.rgba.back() + 1; pixel += 4) {
    pixel[0] = shade;
    pixel[1] = tint;
  }
  Bytes webp = must(encode_texture(image, {.lossless = true}));
  const auto put_size = [&webp](std::size_t place, std::size_t size) {
    for (int i = 0; i < 4; ++i) webp[place + i] = static_cast<std::uint8_t>(size >> 8 * i);
  };
  webp.insert(webp.end(), {'J', 'U', 'N', 'K', 0, 0, 0, 0});
  put_size(webp.size() - 4, padding);
  webp.resize(webp.size() + padding);
  put_size(4, webp.size() - 8);
  return webp;
}

/// Levels 0 and 1 have two large images, level 2 two small ones, and level 3 none. The wreck has
/// the same meshes and other images.
Representation vehicle(std::uint16_t number, const Recipe& recipe) {
  RepresentationBuilder builder;
  const auto image = [&](std::uint32_t side, std::uint8_t tint) {
    Bytes webp = flat_webp(side, recipe.shade, tint, side == full_side ? recipe.padding_bytes : 0);
    return recipe.states_sizes ? builder.add_texture(std::move(webp))
                               : builder.add(std::move(webp), media_type::texture);
  };
  const auto mesh = [&](float height_m, bool is_textured) {
    Mesh box{{{}, {}},
             {toy_box({-1, 0, -3}, {1, 1, 3}, 0), toy_box({-1, 1, -1}, {1, height_m, 1}, 1)}};
    for (std::uint32_t slot = 0; is_textured && slot < 2; ++slot)
      box.materials[slot].texture = slot;
    return builder.add(encode_mesh(box), media_type::mesh);
  };
  Description description{.name = std::to_string(number),
                          .entity_types = {{1, 1, number, 1}},
                          .bounds = {{-1, 0, -3}, {1, 2, 3}}};
  for (const char* name : {"intact", "destroyed"}) {
    const auto tint = static_cast<std::uint8_t>(2 * description.states.size());
    const std::vector large{image(full_side, tint), image(full_side, tint + 1)};
    State& state = description.states.emplace_back(State::named(name));
    state.levels = {{mesh(2.0F, true), large, 24},
                    {mesh(1.9F, true), large, 24, 0.02F},
                    {mesh(1.8F, true), {image(64, tint), image(64, tint + 1)}, 24, 0.5F},
                    {mesh(1.7F, false), {}, 24, 2}};
  }
  return must(builder.build(description));
}

class MemoryBudget : public testing::Test {
 protected:
  /// They stand 20 m apart along X, and are numbered from 1.
  void line_up(std::uint8_t count, Recipe recipe = {}, bool shares_images = false) {
    for (std::uint8_t number = 1; number <= count; ++number) {
      recipe.shade = shares_images ? 0 : number;
      EntityReport& entity = host.show(vehicle(number, recipe), number);
      entity.motion.pose.position = {20.0 * number, 0, 0};
      entities.push_back(&entity);
    }
  }

  VirtualClient& viewer(const ClientOptions& options, const glm::dvec3& place = {20, 5, 0}) {
    VirtualClient& client = clients.emplace_back(lan, options);
    client.look_from({{place}});
    return client;
  }

  /// Of the first image on show, or 0 if there is none.
  static std::uint32_t side_of(VirtualClient& client, std::uint16_t number) {
    const Entity* entity = client.find({1, 1, number});
    if (entity == nullptr || !entity->drawable || entity->drawable->model.textures.empty())
      return 0;
    return entity->drawable->model.textures.front()->width;
  }

  static bool is_sharp(VirtualClient& client, std::uint16_t number) {
    return side_of(client, number) == full_side && client.level_of({1, 1, number}) == 0;
  }

  /// Runs, and fails if the client is ever over its budget.
  void run_within(VirtualClient& client, std::uint64_t budget, Duration span) {
    EXPECT_FALSE(lan.run_until([&] { return client.status().decoded_bytes > budget; }, span));
  }

  TempFolder folder;
  VirtualLan lan;
  VirtualHost host{lan, 1, {.bits_per_second = 100'000'000}};
  std::vector<EntityReport*> entities;
  std::deque<VirtualClient> clients;
};

class OfEitherRelease : public MemoryBudget, public testing::WithParamInterface<bool> {};
INSTANTIATE_TEST_SUITE_P(MemoryBudget, OfEitherRelease, testing::Bool());

TEST_P(OfEitherRelease, TheNearestIsSharpAndTheRestAreTexturedWhereverTheCameraGoes) {
  line_up(6, {.states_sizes = GetParam()});
  VirtualClient& client = viewer({.memory_bytes = tight_budget});
  for (const int nearest : {1, 5, 2, 6}) {
    client.look_from({{{20.0 * nearest, 5, 0}}});
    run_within(client, tight_budget, 3s);

    for (std::uint16_t number = 1; number <= 6; ++number) {
      EXPECT_EQ(is_sharp(client, number), number == nearest) << number << " from " << nearest;
      EXPECT_GE(side_of(client, number), 64U) << number << " from " << nearest;
    }
  }
  EXPECT_EQ(client.status().unused_decodes, 0U);
  EXPECT_TRUE(contains(client.seen<Warning>().at(0).error.message(), "smaller images"));
}

TEST_P(OfEitherRelease, EveryVehicleIsTexturedBeforeAnyIsSharp) {
  line_up(8, {.states_sizes = GetParam()});
  viewer({.cache = folder / "cache", .fetch_everything = true});
  lan.run_for(3s);
  VirtualClient& client = viewer({.cache = folder / "cache"});
  client.call([&](client::ClientNode& node, Time now) {
    for (const EntityReport* entity : entities) node.entities().on_report(*entity, now);
  });

  ASSERT_TRUE(lan.run_until([&] { return is_sharp(client, 1); }));
  for (std::uint16_t number = 2; number <= 8; ++number) EXPECT_GT(side_of(client, number), 0U);
}

TEST_F(MemoryBudget, TwoVehiclesAtMuchTheSameRangeDoNotTakeTurns) {
  line_up(2);
  VirtualClient& client = viewer({.memory_bytes = tight_budget}, {29, 0, 0});
  lan.run_for(3s);
  ASSERT_TRUE(is_sharp(client, 1));
  const std::size_t changes = client.seen<DrawableChanged>().size();

  for (int swing = 0; swing < 20; ++swing) {
    client.look_from({{{swing % 2 == 0 ? 30.6 : 29.4, 0, 0}}});
    lan.run_for(1s);
  }
  EXPECT_EQ(client.seen<DrawableChanged>().size(), changes);
}

TEST_F(MemoryBudget, ImagesThatVehiclesShareAreCountedOnce) {
  line_up(5, {}, /*shares_images=*/true);
  VirtualClient& client = clients.emplace_back(lan, ClientOptions{.memory_bytes = tight_budget});
  lan.run_for(3s);

  for (std::uint16_t number = 1; number <= 5; ++number) EXPECT_TRUE(is_sharp(client, number));
  EXPECT_GT(client.status().decoded_bytes, 2 * full_image_bytes);
  EXPECT_LT(client.status().decoded_bytes, 2 * full_image_bytes + 100'000);
  EXPECT_TRUE(client.seen<Warning>().empty());
}

TEST_F(MemoryBudget, ADistantVehiclesImagesAreNoLargerThanCanShowUnlessThatIsDeclined) {
  line_up(1);
  VirtualClient& client = viewer({}, {20, 100, 0});
  VirtualClient& whole = viewer({.images_by_range = false}, {20, 100, 0});
  lan.run_for(3s);

  EXPECT_EQ(client.level_of({1, 1, 1}), 1);
  EXPECT_EQ(side_of(client, 1), 512U);
  EXPECT_EQ(client.find({1, 1, 1})->drawable->max_image_side, 512U);
  EXPECT_EQ(side_of(whole, 1), full_side);
  EXPECT_TRUE(client.seen<Warning>().empty());
}

TEST_F(MemoryBudget, AMeshThatIsStatedNotToFitIsNeverFetched) {
  Description description = vehicle(1, {}).description();
  const BlobIndex finest = description.states[0].levels[0].mesh;
  description.blobs[at(finest)].decoded_bytes = 2 * tight_budget;
  const Representation model{must(Root::parse(Blob{to_bytes(as_bytes(to_json(description)))})),
                             vehicle(1, {}).blobs};
  host.show(model);
  VirtualClient& client =
      viewer({.cache = folder / "cache", .memory_bytes = tight_budget}, {0, 5, 0});
  lan.run_for(3s);

  EXPECT_EQ(client.level_of({1, 1, 1}), 1);
  EXPECT_FALSE(must(Store::open(folder / "cache")).has(description.blobs[at(finest)]));
  EXPECT_EQ(client.seen<Warning>().size(), 1U);
}

TEST_F(MemoryBudget, TheNearestVehiclesImagesCrossTheLanFirst) {
  line_up(5, {.padding_bytes = 3'000'000});
  VirtualClient& client = viewer({}, {80, 5, 0});

  ASSERT_TRUE(lan.run_until([&] { return is_sharp(client, 4); }));
  EXPECT_LT(client.traffic().blob_bytes_received, 7'000'000U);
  ASSERT_TRUE(lan.run_until([&] { return side_of(client, 1) > 64; }));
}

TEST_F(MemoryBudget, AWreckTakesTheRoomOfTheVehicleThatItWas) {
  line_up(1);
  VirtualClient& client = viewer({.memory_bytes = tight_budget});
  lan.run_for(2s);
  entities[0]->appearance = appearance::destroyed;
  run_within(client, tight_budget, 3s);

  EXPECT_EQ(client.find({1, 1, 1})->drawable->state, 1U);
  EXPECT_TRUE(is_sharp(client, 1));
}

TEST_F(MemoryBudget, ALiveryThatCannotFitBesideTheOldPaintComesByWayOfALightLevel) {
  const Representation plain = vehicle(1, {});
  Description description = plain.description();
  Livery& livery = description.liveries.emplace_back(Livery{"winter", {{1U << 17, 1U << 17}}});
  for (std::size_t slot = 0; slot < 2; ++slot) {
    livery.images.push_back({description.states[0].levels[0].textures[slot],
                             description.states[1].levels[0].textures[slot]});
  }
  EntityReport& entity =
      host.show({must(Root::parse(Blob{to_bytes(as_bytes(to_json(description)))})), plain.blobs});
  VirtualClient& client = viewer({.memory_bytes = tight_budget}, {0, 5, 0});
  lan.run_for(2s);
  const std::size_t before = client.seen<DrawableChanged>().size();
  entity.appearance = 1U << 17;
  run_within(client, tight_budget, 3s);

  ASSERT_TRUE(is_sharp(client, 1));
  EXPECT_EQ(client.find(entity.id)->drawable->model.textures[0]->rgba[1], 2);
  const std::vector<DrawableChanged> changes = client.seen<DrawableChanged>();
  for (const DrawableChanged& change : std::span{changes}.subspan(before))
    EXPECT_FALSE(change.drawable->model.textures.empty());
}

TEST_F(MemoryBudget, BlockCompressionLetsMoreBeSharp) {
  line_up(6);
  VirtualClient& client = clients.emplace_back(
      lan,
      ClientOptions{.memory_bytes = tight_budget, .texture_form = {.block_compression = true}});
  run_within(client, tight_budget, 5s);

  for (std::uint16_t number = 1; number <= 6; ++number) EXPECT_TRUE(is_sharp(client, number));
  const Image& image = *client.find({1, 1, 1})->drawable->model.textures[0];
  EXPECT_EQ(image.format, Image::Format::bc1);
  EXPECT_EQ(image.mip_count(), 11U);
}

TEST_F(MemoryBudget, WhateverTheCameraDoesTheBudgetHoldsAndAllSettles) {
  line_up(8);
  std::mt19937 random{16};
  for (const std::uint64_t budget : {3U << 20, 9U << 20, 20U << 20, 45U << 20}) {
    VirtualClient& client = viewer({.memory_bytes = budget});
    for (int move = 0; move < 25; ++move) {
      client.look_from({{{random() % 180, 4 + random() % 30, 0}}});
      entities[random() % 8]->appearance = random() % 4 == 0 ? appearance::destroyed : 0;
      run_within(client, budget, lan.up_to(700ms));
    }
    run_within(client, budget, 5s);
    const std::size_t changes = client.seen<DrawableChanged>().size();
    lan.run_for(5s);
    EXPECT_EQ(client.seen<DrawableChanged>().size(), changes) << budget;
    for (std::uint16_t number = 1; number <= 8; ++number) EXPECT_GT(side_of(client, number), 0U);
    client.kill();
  }
}

}  // namespace
}  // namespace repnet::test
