#include <glm/geometric.hpp>

#include "repnet/reflection/table.hpp"
#include "repnet/sound_codec.hpp"
#include "repnet/soundscape.hpp"
#include "repnet/texture_codec.hpp"
#include "support/expect.hpp"
#include "support/sensed_tank.hpp"
#include "support/toy_tank.hpp"
#include "support/waves.hpp"
#include "virtual_lan/programs.hpp"

namespace repnet::test {
namespace {

using namespace std::chrono_literals;
using Trigger = Effect::Trigger;
using Words = std::vector<std::string>;

constexpr EntityType sabot{2, 2, 222, 2, 11};

class Sensing : public testing::Test {
 protected:
  const Entity& seen_by(VirtualClient& client) {
    lan.run_for(2s);
    return *client.find(report.id);
  }

  VirtualLan lan;
  VirtualHost host{lan};
  Representation tank = sensed_tank();
  EntityReport& report = host.show(tank);
};

TEST_F(Sensing, AClientFetchesOnlyWhatItsSensesCanUse) {
  // Each has a LAN of its own, since neighbours overhear each other.
  const auto blobs_sent = [&](const Senses& senses, Sensor sensor) {
    VirtualLan own;
    VirtualHost sender{own};
    sender.show(tank);
    VirtualClient client{own, {.senses = senses}};
    client.look_from({{.position = {20, 0, 0}}, {.position = {20, 0, 0}, .sensor = sensor}});
    own.run_for(3s);
    return sender.traffic().blobs_sent;
  };
  const std::uint64_t models = blobs_sent({.effects = false}, Sensor::visual);
  EXPECT_EQ(models, 1 + tank.description().states[0].levels[0].textures.size());
  EXPECT_EQ(blobs_sent({}, Sensor::visual), models + 1);
  EXPECT_EQ(blobs_sent({.effects = false, .sound = true}, Sensor::visual), models + 3);
  EXPECT_EQ(blobs_sent({.effects = false, .reflection = true}, Sensor::visual), models + 1);
  EXPECT_EQ(blobs_sent({.effects = false}, Sensor::infrared), models + 2)
      << "the skin and the mask";
}

TEST_F(Sensing, EffectsAndTheirSoundsArriveBeforeAnyShot) {
  VirtualClient client{lan, {.senses = {.sound = true}}};
  const Assets& assets = *seen_by(client).assets;
  EXPECT_NE(assets.image(tank.description().effects[0].texture), nullptr);
  EXPECT_EQ(assets.clips.size(), 3);
  EXPECT_EQ(assets.image(tank.description().zones[0].mask), nullptr);
}

TEST_F(Sensing, ASoundThatIsBrokenOrDoesNotFitIsReportedOnceAndTheRestGoesOn) {
  VirtualClient cramped{lan, {.memory_bytes = 200'000, .senses = {.sound = true}}};
  EXPECT_EQ(seen_by(cramped).assets->clips.size(), 1);
  const auto is_of_a_sound = [](const Warning& warning) -> bool {
    return contains(warning.error.cause, "a sound or an image is left out");
  };
  EXPECT_EQ(std::ranges::count_if(cramped.seen<Warning>(), is_of_a_sound), 2);

  host.show(sensed_tank(true));
  VirtualClient client{lan, {.senses = {.sound = true}}};
  EXPECT_EQ(seen_by(client).assets->clips.size(), 2);
  ASSERT_EQ(client.seen<Warning>().size(), 1);
  EXPECT_TRUE(contains(client.seen<Warning>()[0].error.cause, "not Ogg Opus"));
}

TEST_F(Sensing, TheEchoIsLookedUpByWhereTheRadarIs) {
  VirtualClient client{lan, {.senses = {.reflection = true}}};
  const Entity& entity = seen_by(client);
  const auto echo = [&](reflection::Kind kind, glm::dvec3 radar) {
    return entity.echo_db(kind, radar, 1e10, lan.now());
  };
  // With no rotation, the world's x is ahead and its y is to the right.
  EXPECT_NEAR(*echo(reflection::Kind::radar, {900, 0, 0}), 10, 1e-6);
  EXPECT_NEAR(*echo(reflection::Kind::radar, {0, 900, 0}), 20, 1e-6);
  EXPECT_EQ(echo(reflection::Kind::sonar, {0, 900, 0}), std::nullopt);
}

TEST_F(Sensing, AZoneTakesItsChannelClampedAndCountedOrElseADerivedTemperature) {
  VirtualClient client{lan, {}};
  const auto temperature = [&](const Entity& entity) {
    return entity.temperature_of(tank.description().zones[0], tank.description(), {290, 0});
  };
  report.appearance = appearance::power_plant_on;
  EXPECT_EQ(temperature(seen_by(client)).kelvin, 330);
  EXPECT_TRUE(temperature(seen_by(client)).derived);

  report.channels = {{7, 380}};
  EXPECT_EQ(temperature(seen_by(client)).kelvin, 380);
  EXPECT_FALSE(temperature(seen_by(client)).derived);
  EXPECT_EQ(client.traffic().clamped_values, 0);

  report.channels = {{7, 1e9}};
  EXPECT_EQ(temperature(seen_by(client)).kelvin, 600);
  EXPECT_GE(client.traffic().clamped_values, 1);

  EntityReport own = report;
  own.id.entity = 9;
  own.channels = {{7, NAN}};
  client.call([&](client::ClientNode& node, Time now) { node.entities().on_report(own, now); });
  lan.run_for(1s);
  EXPECT_TRUE(temperature(*client.find(own.id)).derived);
  EXPECT_EQ(client.traffic().dropped_values, 1);
}

class Scene : public testing::Test {
 protected:
  Scene() {
    entity.id = {1, 1, 1};
    entity.assets = std::make_shared<const Assets>(must(Assets::of(sensed_tank())));
  }

  [[nodiscard]] dis::Shot shot(EntityType munition = {2, 8}) const {
    return {.shooter = entity.id,
            .munition = {munition},
            .position = {7, 8, 9},
            .velocity = {900, 0, 0}};
  }

  Words names_after(const std::vector<Event>& events, Duration wait = 10s) {
    now += wait;
    std::vector<Event> timed = events;
    for (Event& event : timed) event.time = now;
    live = effects.update({&entity, 1}, timed, now);
    Words names;
    for (const LiveEffect& one : live)
      names.push_back(one.effect->name + (one.effect->derived ? "*" : ""));
    return names;
  }

  Stereo hear(const glm::dvec3& from, double seconds, const std::vector<Event>& events = {}) {
    sound::Mixer mixer;
    Soundscape soundscape{mixer};
    soundscape.update({{&entity, 1}, events, effects.update({&entity, 1}, events, now)},
                      {.position = from, .velocity = entity.motion.velocity}, now);
    Stereo heard{std::vector<float>(2 * std::lround(seconds * Clip::rate_hz))};
    mixer.mix(heard.samples);
    return heard;
  }

  Entity entity;
  LiveEffects effects;
  std::span<const LiveEffect> live;
  Time now{};
};

TEST_F(Scene, TheClosestMatchOfEachKindPlays) {
  EXPECT_EQ(names_after({{{}, dis::Fire{shot()}}}), Words{"any flash"});
  EXPECT_EQ(names_after({{{}, dis::Fire{shot(sabot)}}}), Words{"sabot flash"});
  EXPECT_EQ(names_after({{{}, dis::Detonation{.shot = shot(), .result = 1}}}), Words{"hit"});
  EXPECT_EQ(names_after({{{}, dis::Detonation{.shot = shot(), .result = 6}}}), Words{}) << "a dud";
  EXPECT_EQ(names_after({{{}, dis::Detonation{.shot = shot(), .result = 3}}}), Words{"miss"});
  EXPECT_EQ(live[0].position, shot().position);
  EXPECT_EQ(names_after({}, 900ms), Words{"miss"});
  EXPECT_EQ(names_after({}, 200ms), Words{});
}

TEST_F(Scene, AFlashIsAtTheMuzzleWhereverTheTurretPoints) {
  entity.parts = {{part_class::primary_turret, Metric::azimuth, std::numbers::pi_v<float> / 2}};
  names_after({{{}, dis::Fire{shot()}}});
  EXPECT_LT(glm::distance(live[0].direction, {0, 1, 0}), 1e-5);
  EXPECT_GT(live[0].position.y, 4);
}

TEST_F(Scene, WhatTheVendorLeavesOutIsDerived) {
  entity.appearance = appearance::flaming;
  EXPECT_EQ(names_after({}), (Words{"smoke*", "flame*"}));
  entity.appearance = 0;
  dis::Fire strangers{.shot = shot(), .range_m = 450};
  strangers.shot.shooter = {9, 9, 9};
  EXPECT_EQ(names_after({{{}, strangers}}), (Words{"flash*", "tracer*"}));
  EXPECT_EQ(names_after({}, 400ms), Words{"tracer*"});
  EXPECT_NEAR(live[0].position.x, 7 + 360, 1e-3);
  EXPECT_EQ(names_after({}, 200ms), Words{}) << "it has landed";
  strangers.shot.position.x = NAN;
  EXPECT_EQ(names_after({{{}, strangers}}), Words{});
}

TEST_F(Scene, ChaffAndFlaresGetNoGunsFlash) {
  dis::Fire flare{.shot = shot()};
  flare.shot.munition.type = {8, 2};
  EXPECT_EQ(names_after({{{}, flare}}), Words{});
  flare.shot.munition = {.type = sabot, .has_expendable_descriptor = true};
  EXPECT_EQ(names_after({{{}, flare}}), Words{});
}

TEST_F(Scene, APersonsIlluminatorAndCustodyAreNeitherFlamesNorSmoke) {
  entity.type = {3, 1, 225, 1};
  entity.appearance = appearance::flaming | appearance::smoking | appearance::power_plant_on;
  EXPECT_EQ(names_after({}), Words{});
  EXPECT_FALSE(entity.activity().running);
  EXPECT_EQ(hear({0, 10, 0}, 0.6).rms(0, 0, 0.6), 0);
}

TEST_F(Scene, ALoopFollowsSpeedAndBlendsItsRecordingsAtEvenPower) {
  const auto at_speed = [&](float speed) {
    entity.motion.velocity.x = speed;
    return hear({0, 10, 0}, 0.6);
  };
  EXPECT_EQ(at_speed(0).rms(0, 0, 0.6), 0) << "the engine is off";
  entity.appearance = appearance::power_plant_on;
  EXPECT_NEAR(frequency_hz(at_speed(0).ear(0, 0.1, 0.6)), 200, 0.5);
  EXPECT_NEAR(frequency_hz(at_speed(20).ear(0, 0.1, 0.6)), 1200, 0.5);
  EXPECT_NEAR(at_speed(5).level_db(0.1, 0.6, sound::to_pascals(0)), 74, 0.3);
}

TEST_F(Scene, AShotAKilometreAwayIsHeardLongAfterItsFlash) {
  const Stereo heard = hear({5, 1000, 0}, 3.3, {{now, dis::Fire{shot()}}});
  EXPECT_NEAR(heard.onset_s(), 2.914, 0.005);
}

TEST_F(Scene, WhenVoicesRunShortTheNearestAreHeard) {
  entity.appearance = appearance::power_plant_on;
  std::vector<Entity> crowd(40, entity);
  for (std::uint16_t i = 0; i < 40; ++i) {
    crowd[i].id.entity = i;
    crowd[i].motion.pose.position.y = i == 33 ? 10 : 3000;
  }
  sound::Mixer mixer{8};
  Soundscape{mixer}.update({crowd}, {}, now);
  Stereo heard{std::vector<float>(Clip::rate_hz)};
  mixer.mix(heard.samples);
  EXPECT_EQ(mixer.busy_voices(), 6);
  EXPECT_NEAR(heard.level_db(0.1, 0.5, sound::to_pascals(0)), 74, 0.5);
}

}  // namespace
}  // namespace repnet::test
