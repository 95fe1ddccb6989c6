#include "c_api/fixture.hpp"
#include "support/sensed_tank.hpp"
#include "support/toy_features.hpp"
#include "support/toy_tank.hpp"

namespace repnet::test {
namespace {

class CSenses : public CApi {
 protected:
  ~CSenses() override { repnet_model_release(model); }

  /// Announces the tank, and takes its model once all has loaded.
  void load(std::vector<repnet_channel> channels = {}, std::vector<repnet_record> parts = {}) {
    ASSERT_EQ(repnet_publisher_update(publisher, &tank, parts.data(), parts.size(), channels.data(),
                                      channels.size()),
              REPNET_OK);
    ASSERT_TRUE(eventually([this] { return progress().ready == 1; }));
    model = repnet_client_model(client, tank.id, REPNET_VISUAL);
    ASSERT_EQ(repnet_model_describe_contents(model, &contents), REPNET_OK);
  }

  [[nodiscard]] repnet_progress progress() const {
    repnet_progress now{};
    EXPECT_EQ(repnet_client_progress(client, &now), REPNET_OK);
    return now;
  }

  repnet_model* model = nullptr;
  repnet_model_contents contents{};
};

TEST_F(CSenses, GivesZonesTheirMasksAndTheHostsTemperatures) {
  open(nullptr, sensed_tank());
  const repnet_viewpoint imager{{6'378'157, 0, 0}, 10, 480, 0, REPNET_INFRARED};
  const std::array views{imager, repnet_viewpoint{{6'378'157, 0, 0}, 45, 1080}};
  ASSERT_EQ(repnet_client_set_viewpoints(client, views.data(), views.size()), REPNET_OK);
  ASSERT_NO_FATAL_FAILURE(load({{7, 900}}));

  ASSERT_EQ(contents.zones, 2);
  std::array<repnet_temperature, 2> heat{};
  const repnet_weather night{270, 0};
  ASSERT_EQ(repnet_client_temperatures(client, tank.id, model, &night, heat.data(), 2), REPNET_OK);
  EXPECT_EQ(heat[0].kelvin, 600) << "the top of its channel's range";
  EXPECT_FALSE(heat[0].derived);
  EXPECT_EQ(heat[1].kelvin, 270);
  EXPECT_TRUE(heat[1].derived);
  EXPECT_NE(repnet_client_temperatures(client, tank.id, model, &night, heat.data(), 1), REPNET_OK);

  uint32_t zone = 0;
  repnet_image mask{};
  ASSERT_EQ(repnet_model_primitive_zone(model, 0, &zone), REPNET_OK);
  EXPECT_EQ(zone, 1);
  EXPECT_EQ(repnet_model_is_under_mask(model, 0, 0), 1);
  EXPECT_EQ(repnet_model_is_under_mask(model, 0, 1), 0);
  ASSERT_EQ(repnet_client_zone_mask(client, tank.id, model, 0, &mask), REPNET_OK);
  ASSERT_NE(mask.key, 0);
  EXPECT_EQ(mask.pixels.rgba[3], 9);
  // A black body at 300 K gives 38.5 W/m2/sr from 8 to 12 um.
  EXPECT_NEAR(repnet_radiance(REPNET_LONG_WAVE, 300, 1, 250, 0), 38.5, 0.1);
}

TEST_F(CSenses, PosesAgreeAtAFixedTimeAndFollowTheReportedValues) {
  open(nullptr, sensed_tank());
  tank.dead_reckoning = 2;
  tank.velocity[1] = 10;
  ASSERT_NO_FATAL_FAILURE(load({{3, 0.25F}}, {{4107, 1}, {4108, 0.5F}}));
  repnet_entity_state state{};
  ASSERT_EQ(repnet_client_entity_state(client, tank.id, &state), REPNET_OK);

  ASSERT_EQ(repnet_client_set_time(client, state.updated_s + 2), REPNET_OK);

  std::array<double, 16> pose{};
  ASSERT_EQ(repnet_client_pose(client, tank.id, pose.data()), REPNET_OK);
  EXPECT_NEAR(pose[13], 20, 1e-6);
  repnet_part_value turret{};
  size_t count = 1;
  ASSERT_EQ(repnet_client_part_values(client, tank.id, &turret, &count), REPNET_OK);
  EXPECT_EQ(turret.dis_class, 4096);
  EXPECT_NEAR(turret.value, 2, 1e-6);
  std::array<float, 2> channels{};
  repnet_channel_info mast{};
  ASSERT_EQ(repnet_client_channels(client, tank.id, model, channels.data(), 2), REPNET_OK);
  ASSERT_EQ(repnet_model_channel(model, 0, &mast), REPNET_OK);
  EXPECT_STREQ(mast.name, "mast_height");
  EXPECT_EQ(channels[0], 0.25F);
  EXPECT_EQ(repnet_client_set_time(client, 1.8e9), REPNET_INVALID_ARGUMENT) << "a time of day";
}

TEST_F(CSenses, MixesTheEngineAndShowsAShotThatCameInAnEarlierPoll) {
  open(nullptr, sensed_tank(), "sound=true");
  ASSERT_EQ(repnet_appearance_set(tank.type, "running", "true", &tank.appearance), REPNET_OK);
  ASSERT_NO_FATAL_FAILURE(load());
  repnet_mixer* mixer = nullptr;
  ASSERT_EQ(repnet_mixer_open(16, nullptr, &mixer), REPNET_OK);
  const repnet_listener ears{.position = {6'378'147, 0, 0}, .right = {0, 3, 0}};
  ASSERT_EQ(repnet_mixer_update(mixer, client, &ears), REPNET_OK);
  std::vector<float> stereo(2 * REPNET_SAMPLE_RATE);
  ASSERT_EQ(repnet_mixer_mix(mixer, stereo.data(), REPNET_SAMPLE_RATE), REPNET_OK);
  repnet_mixer_close(mixer);
  double energy = 0;
  for (const float pascals : std::span{stereo}.last(stereo.size() / 2)) energy += pascals * pascals;
  // 94 dB is 1 Pa at 1 m, and so a tenth of that at 10 m.
  EXPECT_NEAR(std::sqrt(2 * energy / int{REPNET_SAMPLE_RATE}), 0.12, 0.04);
  repnet_clip clip{};
  ASSERT_EQ(repnet_client_clip(client, tank.id, model, 0, 1, &clip), REPNET_OK);
  EXPECT_EQ(clip.sample_count, REPNET_SAMPLE_RATE / 5);
  EXPECT_EQ(clip.at, 10);

  const repnet_shot shot{.shooter = tank.id};
  repnet_publisher_fire(publisher, &shot);
  next(REPNET_EVENT_FIRE);
  repnet_client_poll(client);
  repnet_effect flash{};
  ASSERT_EQ(repnet_client_effect_count(client), 1);
  ASSERT_EQ(repnet_client_effect(client, 0, &flash), REPNET_OK);
  EXPECT_EQ(flash.shape, REPNET_EFFECT_FLASH);
  EXPECT_TRUE(flash.is_new);
  EXPECT_EQ(flash.position[0], 6'378'142) << "the muzzle is 5 m ahead";
  ASSERT_NE(flash.texture.key, 0);
  EXPECT_EQ(flash.texture.pixels.rgba[3], 77);
}

TEST_F(CSenses, GivesEchoesAndSaysWhichOptionASenseNeeds) {
  open(nullptr, sensed_tank(), "reflection=true");
  ASSERT_NO_FATAL_FAILURE(load());
  const std::array<double, 3> on_the_right{6'378'137, 1000, 0};
  double decibels = 0;
  ASSERT_EQ(repnet_client_echo(client, tank.id, REPNET_RADAR, on_the_right.data(), 1e10, &decibels),
            REPNET_OK);
  EXPECT_NEAR(decibels, 20, 0.01);
  EXPECT_EQ(repnet_client_echo(client, tank.id, REPNET_SONAR, on_the_right.data(), 1e4, &decibels),
            REPNET_NOT_FOUND);
  repnet_clip clip{};
  EXPECT_EQ(repnet_client_clip(client, tank.id, model, 0, 0, &clip), REPNET_INVALID_ARGUMENT);
  EXPECT_TRUE(contains(repnet_last_error(), "sound=true"));
}

TEST_F(CSenses, NamesSwitchesLiveryAndStationsAndGuessesWhereAMarkingGoes) {
  open(nullptr, toy_carrier());
  ASSERT_EQ(repnet_appearance_set(tank.type, "camouflage", "winter", &tank.appearance), REPNET_OK);
  ASSERT_NO_FATAL_FAILURE(load());
  EXPECT_STREQ(contents.livery, "winter");
  std::vector<bool> shown(contents.switches);
  for (uint32_t i = 0; i < contents.switches; ++i) {
    repnet_switch one{};
    ASSERT_EQ(repnet_model_switch(model, i, &one), REPNET_OK);
    shown[i] = one.shown != 0;
  }
  EXPECT_EQ(std::ranges::count(shown, true), 1) << "the wheel, and not the tent";
  repnet_station station{};
  repnet_part ramp{};
  ASSERT_EQ(repnet_model_station(model, 1, &station), REPNET_OK);
  ASSERT_EQ(repnet_model_part(model, station.place.part, &ramp), REPNET_OK);
  EXPECT_STREQ(ramp.name, "ramp");

  repnet_marking left{};
  uint32_t total = 0;
  ASSERT_EQ(repnet_model_marking(model, 0, &left, &total), REPNET_OK);
  EXPECT_EQ(total, 2);
  EXPECT_TRUE(left.derived);
  EXPECT_NEAR(left.place.direction[0], 1, 0.01);
}

TEST_F(CSenses, LoadsAModelWithNoEntityByChecksumOrTypeAndCountsItAtOnce) {
  open(nullptr, toy_tank());
  repnet_id wreck{};
  repnet_id distant{};
  const repnet_request by_checksum{.checksum = tank.checksum, .appearance = 3U << 3};
  const repnet_request far_off{.checksum = tank.checksum, .range_m = 20'000};
  ASSERT_EQ(repnet_client_load(client, &by_checksum, &wreck), REPNET_OK);
  ASSERT_EQ(repnet_client_load(client, &far_off, &distant), REPNET_OK);
  EXPECT_GT(progress().pending, 0);
  EXPECT_LT(progress().fraction, 1);

  ASSERT_TRUE(eventually([this] { return progress().pending == 0; }));

  EXPECT_EQ(progress().ready, 1);
  EXPECT_EQ(repnet_client_entity_count(client), 0);
  repnet_model_info info{};
  model = repnet_client_model(client, wreck, REPNET_VISUAL);
  ASSERT_EQ(repnet_model_describe(model, &info), REPNET_OK);
  EXPECT_STREQ(info.state, "destroyed");
  EXPECT_EQ(repnet_client_model_key(client, wreck, REPNET_VISUAL), repnet_model_key(model));
  repnet_model* coarse = repnet_client_model(client, distant, REPNET_VISUAL);
  ASSERT_EQ(repnet_model_describe(coarse, &info), REPNET_OK);
  EXPECT_EQ(info.level, 1);
  repnet_model_release(coarse);

  repnet_buffer glb{};
  ASSERT_EQ(repnet_client_glb(client, model, &glb), REPNET_OK);
  EXPECT_EQ(as_text(ByteView{glb.data, 4}), "glTF");
  repnet_buffer_release(&glb);
  repnet_client_remove(client, wreck);
  repnet_client_poll(client);
  EXPECT_EQ(repnet_client_model(client, wreck, REPNET_VISUAL), nullptr);
  const repnet_request nothing{};
  EXPECT_EQ(repnet_client_load(client, &nothing, &wreck), REPNET_INVALID_ARGUMENT);
}

TEST_F(CSenses, AModelLoadedByChecksumAloneWearsItsLivery) {
  open(nullptr, toy_carrier());
  repnet_request request{.checksum = tank.checksum};
  ASSERT_EQ(repnet_appearance_set(tank.type, "camouflage", "winter", &request.appearance),
            REPNET_OK);
  repnet_id id{};
  ASSERT_EQ(repnet_client_load(client, &request, &id), REPNET_OK);
  ASSERT_TRUE(eventually([this] { return progress().pending == 0; }));
  model = repnet_client_model(client, id, REPNET_VISUAL);
  ASSERT_EQ(repnet_model_describe_contents(model, &contents), REPNET_OK);
  EXPECT_STREQ(contents.livery, "winter");
}

TEST_F(CSenses, APrefetchWithoutMapsEndsAsReady) {
  open(nullptr, toy_panel({.maps = {{.kind = Material::Map::Kind::normal}}}, {1, 1, Bytes(4, 200)}),
       "maps=false");
  ASSERT_EQ(repnet_client_prefetch(client, tank.type), REPNET_OK);
  EXPECT_EQ(progress().pending, 1);
  ASSERT_TRUE(eventually([this] { return progress().pending == 0; }));
  EXPECT_EQ(progress().ready, 1);
  EXPECT_EQ(progress().fraction, 1);
}

TEST_F(CSenses, ALoadByTypeEndsAsReadyOrUnavailable) {
  open(nullptr);
  repnet_id known{};
  repnet_id unknown{};
  const repnet_request a_tank{.type = tank.type};
  const repnet_request a_ship{.type = {1, 3}};
  ASSERT_EQ(repnet_client_load(client, &a_tank, &known), REPNET_OK);
  ASSERT_EQ(repnet_client_load(client, &a_ship, &unknown), REPNET_OK);

  ASSERT_TRUE(eventually([this] { return progress().pending == 0; }));

  EXPECT_EQ(progress().ready, 1);
  EXPECT_EQ(progress().unavailable, 1);
  EXPECT_NE(repnet_client_model_key(client, known, REPNET_VISUAL), nullptr);
  uint64_t pictures = 0;
  ASSERT_EQ(repnet_client_counter(client, "pictures_received", &pictures), REPNET_OK);
  EXPECT_EQ(pictures, 1);
  EXPECT_EQ(repnet_publisher_counter(publisher, "nonsense", &pictures), REPNET_NOT_FOUND);
}

}  // namespace
}  // namespace repnet::test
