#include <numbers>

#include "c_api/fixture.hpp"
#include "repnet/signing.hpp"
#include "support/toy_features.hpp"
#include "support/toy_tank.hpp"

namespace repnet::test {
namespace {

TEST_F(CApi, NamesAppearanceFieldsByTheType) {
  std::uint32_t bits = 0;
  const char* value = nullptr;
  ASSERT_EQ(repnet_appearance_set({1, 1}, "hatch", "open", &bits), REPNET_OK);
  EXPECT_EQ(bits, 0x800);
  ASSERT_EQ(repnet_appearance_get({1, 1}, "hatch", bits, &value), REPNET_OK);
  EXPECT_STREQ(value, "open");
  EXPECT_NE(repnet_appearance_set({1, 2}, "hatch", "open", &bits), REPNET_OK);
  EXPECT_TRUE(contains(repnet_last_error(), "canopy"));
}

TEST_F(CApi, GivesTheLightsStoresAndGuiseThatWerePublished) {
  open(nullptr, toy_carrier());
  tank.appearance = 1U << 12 | 1U << 24;
  const repnet_attached itself{2, tank.type};
  const repnet_extras extras{&itself, 1, {1, 1, 0, 9}};
  ASSERT_EQ(repnet_publisher_update_with(publisher, &tank, nullptr, 0, nullptr, 0, &extras),
            REPNET_OK);
  next(REPNET_EVENT_DRAWABLE);
  repnet_model* model = repnet_client_model(client, tank.id, REPNET_VISUAL);

  repnet_model_features features{};
  ASSERT_EQ(repnet_model_describe_features(model, &features), REPNET_OK);
  EXPECT_NE(features.configuration, 0);
  EXPECT_EQ(features.stations, 2);
  std::array<repnet_light, 2> lights{};
  size_t count = lights.size();
  ASSERT_EQ(repnet_client_lights(client, tank.id, model, lights.data(), &count), REPNET_OK);
  EXPECT_EQ(count, 1);
  EXPECT_EQ(lights[0].intensity_cd, 900);
  repnet_type shown{};
  ASSERT_EQ(repnet_client_shown_type(client, tank.id, &shown), REPNET_OK);
  EXPECT_EQ(shown.category, 2) << "the client was told no force";

  repnet_store store{};
  for (int i = 0; i < 300 && store.model == nullptr;
       ++i, repnet_client_wait(client, 0.1), repnet_client_poll(client)) {
    count = 1;
    ASSERT_EQ(repnet_client_stores(client, tank.id, model, &store, &count), REPNET_OK);
  }
  EXPECT_EQ(store.station, 2);
  EXPECT_EQ(store.to_carrier[12], 2);
  repnet_model_release(store.model);
  repnet_model_release(model);
}

TEST_F(CApi, PosesASkinsBonesAndItsVertices) {
  open(nullptr, toy_person());
  tank.appearance = 4U << 16;
  ASSERT_EQ(repnet_publisher_update(publisher, &tank, nullptr, 0, nullptr, 0), REPNET_OK);
  next(REPNET_EVENT_DRAWABLE);
  repnet_model* model = repnet_client_model(client, tank.id, REPNET_VISUAL);

  std::array<float, 32> bones{};
  for (int i = 0; i < 300 && bones[29] == 0;
       ++i, repnet_client_wait(client, 0.1), repnet_client_poll(client))
    ASSERT_EQ(repnet_client_pose_bones(client, tank.id, model, bones.data(), 2), REPNET_OK);
  std::array<glm::vec3, 36> positions{};
  ASSERT_EQ(repnet_model_skin(model, 0, bones.data(), 2, &positions[0].x, nullptr), REPNET_OK);
  Bounds posed;
  for (const glm::vec3& position : positions) posed.include(position);
  EXPECT_NEAR(posed.max.y, 1.5, 0.001);
  EXPECT_EQ(repnet_model_skin(model, 0, bones.data(), 1, &positions[0].x, nullptr),
            REPNET_INVALID_ARGUMENT);
  repnet_model_release(model);
}

TEST_F(CApi, TakesEveryOptionOfReleaseOneAndNamesNoFlagInAnError) {
  // Options are read in order, so the complaint is about the last only if the others were taken.
  const auto then_a_bad_one = [](std::vector<const char*> options) {
    options.insert(
        options.end(),
        {"interface=127.0.0.1", "dis=127.0.0.1:1", "dis-to=127.0.0.1:1", "transfer=127.0.0.1:2",
         "use-dis=false", "exercise=0x10", "dis-version=6", "ttl=0", "part-class=0x3800",
         "request-datum=7", "tag-datum=0x8", "limit=blobs=9", "interface=no-such-one", nullptr});
    return options;
  };
  const auto for_client =
      then_a_bad_one({"cache=c", "cache-size=1Gi", "memory=1M", "fetch-everything=true",
                      "timeout=0.0001", "replay=r", "speed=1e7", "upstream=", "upstream-token=t",
                      "ca-file=f", "trust=k", "record=r"});
  const auto for_publisher =
      then_a_bad_one({"site=0", "application=65535", "rate=1M", "tagging=none", "heartbeat=1",
                      "position-threshold=2", "angle-threshold=360"});

  EXPECT_EQ(repnet_client_open(for_client.data(), &client), REPNET_INVALID_ARGUMENT);
  EXPECT_TRUE(contains(repnet_last_error(), "give the option 'interface' one of"));
  EXPECT_EQ(repnet_publisher_open(for_publisher.data(), &publisher), REPNET_INVALID_ARGUMENT);
  EXPECT_TRUE(contains(repnet_last_error(), "give the option 'interface' one of"));
}

TEST_F(CApi, CarriesAVehicleItsModelItsTurretAndItsShots) {
  ASSERT_NO_FATAL_FAILURE(open("exercise=3"));
  const repnet_record turret{.type = 4107, .value = std::numbers::pi_v<float> / 2};
  ASSERT_EQ(repnet_publisher_update(publisher, &tank, &turret, 1, nullptr, 0), REPNET_OK);
  EXPECT_EQ(next(REPNET_EVENT_DRAWABLE).checksum, tank.checksum);

  repnet_entity seen{};
  ASSERT_EQ(repnet_client_entity(client, 0, &seen), REPNET_OK);
  EXPECT_STREQ(seen.marking, "A11");
  EXPECT_EQ(seen.type.country, 222);

  repnet_model* model = repnet_client_model(client, seen.id, REPNET_VISUAL);
  repnet_model_info info{};
  repnet_primitive hull{};
  repnet_texture paint{};
  ASSERT_EQ(repnet_model_describe(model, &info), REPNET_OK);
  EXPECT_STREQ(info.state, "intact");
  ASSERT_EQ(repnet_model_primitive(model, 0, &hull), REPNET_OK);
  EXPECT_EQ(hull.index_count, 36);
  EXPECT_NE(hull.normals, nullptr);
  ASSERT_EQ(repnet_model_texture(model, hull.texture, &paint), REPNET_OK);
  EXPECT_GT(paint.rgba[1], paint.rgba[0]);  // The hull is green.

  std::array<double, 16> place{};
  std::vector<float> parts(16 * info.parts);
  ASSERT_EQ(repnet_client_pose(client, seen.id, place.data()), REPNET_OK);
  EXPECT_EQ(place[12], 6'378'137);
  EXPECT_EQ(repnet_client_pose_parts(client, seen.id, model, parts.data(), 1),
            REPNET_INVALID_ARGUMENT);
  ASSERT_EQ(repnet_client_pose_parts(client, seen.id, model, parts.data(), info.parts), REPNET_OK);
  EXPECT_NEAR(parts[8], -1, 1e-5);  // The turret's forward axis points to the right.
  repnet_model_release(model);

  const repnet_shot shot{.shooter = tank.id, .result = 3};
  repnet_publisher_detonate(publisher, &shot);
  EXPECT_EQ(next(REPNET_EVENT_DETONATION).shot.result, 3);
  repnet_publisher_remove(publisher, tank.id);
  EXPECT_EQ(next(REPNET_EVENT_REMOVED).entity.entity, 1);
}

TEST_F(CApi, ServesProgramsThatHaveTheirOwnMiddleware) {
  ASSERT_NO_FATAL_FAILURE(open("use-dis=false"));
  const repnet_channel mast{3, 0.5F};
  std::array<repnet_record, 8> records{};
  size_t count = records.size();
  const repnet_entity reflected{.id = {9, 9, 9}};
  ASSERT_EQ(repnet_publisher_records(publisher, reflected.id, tank.checksum, &mast, 1,
                                     records.data(), &count),
            REPNET_OK);
  EXPECT_EQ(count, 4);

  ASSERT_EQ(repnet_client_report(client, &reflected, records.data(), count), REPNET_OK);

  EXPECT_EQ(next(REPNET_EVENT_DRAWABLE).checksum, tank.checksum);
}

TEST_F(CApi, TakesNewTrustedKeysAndKeepsTheOldIfTheyAreBad) {
  open(nullptr);
  ASSERT_EQ(repnet_publisher_update(publisher, &tank, nullptr, 0, nullptr, 0), REPNET_OK);
  next(REPNET_EVENT_DRAWABLE);
  const std::string key = to_text(folder / "acme.pub");
  const std::array<const char*, 2> keys{key.c_str()};

  EXPECT_NE(repnet_client_set_trust(client, keys.data()), REPNET_OK);
  EXPECT_TRUE(contains(repnet_last_error(), "acme.pub"));
  must(must(SigningKey::generate()).write(folder / "acme.key", to_path(key)));
  EXPECT_EQ(repnet_client_set_trust(client, keys.data()), REPNET_OK);

  EXPECT_TRUE(contains(next(REPNET_EVENT_WARNING).message, "no longer drawn"));
}

TEST_F(CApi, GivesAPublishersWarnings) {
  const std::string closed_port =
      std::to_string(must(NetworkOptions::private_loopback()).dis->port);
  open(("upstream=http://127.0.0.1:" + closed_port).c_str());

  std::string warning;
  EXPECT_TRUE(
      eventually([&] { return !(warning = repnet_publisher_next_warning(publisher)).empty(); }));
  EXPECT_TRUE(contains(warning, "is not upstream"));
  EXPECT_STREQ(repnet_publisher_next_warning(publisher), "");
}

TEST_F(CApi, ReportsMistakesAndSurvivesThem) {
  const std::array<const char*, 2> misspelt{"cach=x"};
  EXPECT_EQ(repnet_client_open(misspelt.data(), &client), REPNET_INVALID_ARGUMENT);
  EXPECT_TRUE(contains(repnet_last_error(), " cache "));
  EXPECT_EQ(repnet_client_remove(client, {}), REPNET_INVALID_ARGUMENT);
  EXPECT_EQ(repnet_client_poll(client), 0);

  ASSERT_NO_FATAL_FAILURE(open(nullptr));
  EXPECT_EQ(repnet_publisher_publish(publisher, "absent.rep", &tank.checksum, nullptr),
            REPNET_NOT_FOUND);
  EXPECT_TRUE(contains(repnet_last_error(), "absent.rep"));
  EXPECT_EQ(repnet_client_entity(client, 5, &tank), REPNET_INVALID_ARGUMENT);
  EXPECT_EQ(repnet_client_model(client, {1, 2, 3}, REPNET_VISUAL), nullptr);
}

TEST_F(CApi, GivesBlockCompressedMipmapsOfAStreamedFile) {
  open(nullptr,
       toy_panel({.maps = {{.kind = Material::Map::Kind::normal}}}, {8, 4, Bytes(128, 200)}),
       "block-compression=true");
  ASSERT_EQ(repnet_publisher_withdraw(publisher, tank.checksum), REPNET_OK);
  ASSERT_EQ(repnet_publisher_stream(publisher, file.c_str(), &tank.checksum, nullptr), REPNET_OK);
  ASSERT_EQ(repnet_publisher_update(publisher, &tank, nullptr, 0, nullptr, 0), REPNET_OK);
  next(REPNET_EVENT_DRAWABLE);
  repnet_model* model = repnet_client_model(client, tank.id, REPNET_VISUAL);
  ASSERT_NE(model, nullptr);

  repnet_map map{};
  ASSERT_EQ(repnet_model_map(model, 0, REPNET_MAP_NORMAL, &map), REPNET_OK);
  EXPECT_EQ(map.image.rgba, nullptr);
  repnet_mip mip{};
  ASSERT_EQ(repnet_model_map_mip(model, 0, REPNET_MAP_NORMAL, 1, &mip), REPNET_OK);
  EXPECT_EQ((std::array{mip.width, mip.height, mip.levels, mip.format}),
            (std::array<std::uint32_t, 4>{4, 2, 4, REPNET_FORMAT_BC5}));
  EXPECT_EQ(mip.bytes, 16U);
  EXPECT_NE(repnet_model_map_mip(model, 0, REPNET_MAP_NORMAL, 4, &mip), REPNET_OK);
  EXPECT_NE(repnet_model_texture_mip(model, 9, 0, &mip), REPNET_OK);
  repnet_model_release(model);
}

TEST_F(CApi, GivesTheRestOfAMaterialAndEndsAPrefetchWithItsType) {
  const Material::Map map{.kind = Material::Map::Kind::emissive,
                          .factor = {1, 0.5, 0},
                          .uv_set = 1,
                          .transform = {2, 0, 0, 3, 0.5, 0}};
  open(nullptr, toy_panel({.clearcoat = 0.25F, .maps = {map}}, {1, 1, {9, 8, 7, 255}}));
  ASSERT_EQ(repnet_client_prefetch(client, tank.type), REPNET_OK);
  EXPECT_EQ(next(REPNET_EVENT_COMPLETE).type.domain, 1);
  ASSERT_EQ(repnet_publisher_update(publisher, &tank, nullptr, 0, nullptr, 0), REPNET_OK);
  next(REPNET_EVENT_DRAWABLE);
  repnet_model* model = repnet_client_model(client, tank.id, REPNET_VISUAL);

  repnet_material material{};
  repnet_primitive primitive{};
  repnet_map glow{};
  ASSERT_EQ(repnet_model_material(model, 0, &material), REPNET_OK);
  ASSERT_EQ(repnet_model_primitive(model, 0, &primitive), REPNET_OK);
  ASSERT_EQ(repnet_model_map(model, 0, REPNET_MAP_EMISSIVE, &glow), REPNET_OK);

  EXPECT_EQ(material.clearcoat, 0.25F);
  EXPECT_EQ(material.maps, 1 << REPNET_MAP_EMISSIVE);
  EXPECT_EQ(primitive.texture, -1);
  EXPECT_EQ(glow.image.rgba[0], 9);
  EXPECT_EQ(glow.uvs[0], 1 - primitive.uvs[0]);
  EXPECT_EQ(std::vector(glow.transform, glow.transform + 6),
            (std::vector<float>{2, 0, 0, 3, 0.5, 0}));
  EXPECT_EQ(glow.factor[1], 0.5F);
  EXPECT_EQ(repnet_model_map(model, 0, REPNET_MAP_NORMAL, &glow), REPNET_NOT_FOUND);
  EXPECT_EQ(repnet_publisher_is_entity_frozen(publisher, tank.id), 0);
  repnet_model_release(model);
}

}  // namespace
}  // namespace repnet::test
