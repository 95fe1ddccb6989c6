// What a program with its own middleware hands to a client, and takes from a publisher.

#include <cmath>

#include "support/expect.hpp"
#include "virtual_lan/programs.hpp"

namespace repnet::test {
namespace {

using namespace std::chrono_literals;

class TimeOfValidity : public testing::Test {
 protected:
  const Entity& report(VirtualClient& to) {
    to.call([entity = tank](client::ClientNode& node, Time now) {
      node.entities().on_report(entity, now);
    });
    lan.run_for(1ms);
    return *to.find(tank.id);
  }

  VirtualLan lan;
  VirtualClient client{lan};
  Time start = lan.now();
  EntityReport tank{.id = {1, 1, 1},
                    .motion = {.velocity = {10, 0, 0}},
                    .parts = {{part_class::primary_turret, Metric::azimuth, 0, 0.25F}},
                    .motion_time = start,
                    .parts_time = start};
};

TEST_F(TimeOfValidity, AReportOfDamageAloneSetsNeitherTheHullNorTheTurretBack) {
  report(client);
  lan.run_for(2s);
  tank.appearance = appearance::slight_damage;

  const Entity& entity = report(client);

  EXPECT_EQ(entity.appearance, appearance::slight_damage);
  EXPECT_NEAR(entity.pose_at(start + 3s).position.x, 30, 1e-6);
  EXPECT_NEAR(entity.parts.at(0).value, 0.25 * to_seconds(entity.updated - start), 1e-6);
  EXPECT_NEAR(entity.driven_m_at(start + 3s), 30, 0.05);
}

TEST_F(TimeOfValidity, WithoutOneAReportHoldsAtItsCall) {
  report(client);
  lan.run_for(2s);
  tank.motion_time = tank.parts_time = std::nullopt;

  const Entity& entity = report(client);

  EXPECT_EQ(entity.pose_at(entity.updated).position.x, 0);
  EXPECT_EQ(entity.parts.at(0).value, 0);
}

TEST_F(TimeOfValidity, AFrozenEntityStaysAsItWas) {
  lan.run_for(2s);
  tank.appearance = appearance::frozen;

  const Entity& entity = report(client);

  EXPECT_EQ(entity.pose_at(start + 3s).position.x, 0);
  EXPECT_EQ(entity.parts.at(0).value, 0);
}

TEST_F(TimeOfValidity, SmoothingOfAnOldMotionStartsWhereTheEntityIsDrawn) {
  VirtualClient smooth{lan, {.smoothing = 500ms}};
  report(smooth);
  lan.run_for(9s);
  tank.motion.pose.position = {10, 5, 0};
  tank.motion_time = start + 1s;

  const Entity& entity = report(smooth);

  const glm::dvec3 first = entity.pose_at(entity.updated).position;
  EXPECT_NEAR(first.x, 10 * to_seconds(entity.updated - start), 1e-6);
  EXPECT_NEAR(first.y, 0, 1e-6);
  EXPECT_NEAR(entity.pose_at(entity.updated + 500ms).position.y, 5, 1e-6);
}

TEST_F(TimeOfValidity, APublisherGoesByTheTimeThatItIsGiven) {
  publisher::Announcer announcer{{}};
  tank.parts.clear();
  EXPECT_EQ(must(announcer.update(tank, nullptr, start + 9s)).size(), 1);
  tank.motion.pose.position.x = 10;
  EXPECT_EQ(must(announcer.update(tank, nullptr, start + 10s)).size(), 0);
}

TEST(ReportedShots, BecomeEventsUnlessTheyAreNotFinite) {
  VirtualLan lan;
  VirtualClient client{lan};
  const dis::Fire fire{.shot = {.shooter = {1, 1, 1}, .position = {1, 2, 3}}, .range_m = 900};
  const dis::Detonation burst{.shot = fire.shot, .result = 3};

  client.call([=](client::ClientNode& node, Time now) {
    node.entities().on_shot(fire, now);
    node.entities().on_shot(dis::Fire{{.shooter = {1, 1, 7}, .velocity = {0, NAN, 0}}}, now);
    node.entities().on_shot(burst, now);
  });
  lan.run_for(1ms);

  EXPECT_EQ(client.seen<dis::Fire>(), std::vector{fire});
  EXPECT_EQ(client.seen<dis::Detonation>(), std::vector{burst});
  EXPECT_TRUE(contains(client.seen<Warning>().at(0).error.message(), "1:1:7: a shot"));
}

TEST(RecordsFor, CountsTheChangesOfEachRecordOfEachEntity) {
  Publisher host = must(Publisher::open({.network = must(NetworkOptions::private_loopback())}));
  const auto counts = [&](std::uint16_t entity, std::uint64_t checksum, float heat) {
    std::vector<int> all;
    const std::array<dis::ChannelValue, 1> channels{{{0, heat}}};
    for (const dis::PartRecord& record : host.records_for(host.id(entity), {checksum}, channels))
      all.push_back(record.change);
    return all;
  };
  constexpr std::uint64_t first = 0xFC79E2'4C7972'C5D3;
  constexpr std::uint64_t second = 0x111111'222222'3333;

  EXPECT_EQ(counts(1, first, 350), (std::vector{1, 1, 1, 1}));
  EXPECT_EQ(counts(1, first, 350), (std::vector{1, 1, 1, 1}));
  EXPECT_EQ(counts(1, second, 350), (std::vector{2, 2, 2, 1}));
  EXPECT_EQ(counts(2, first, 300), (std::vector{1, 1, 1, 1}));
  EXPECT_EQ(counts(1, second, 360), (std::vector{2, 2, 2, 2}));
  host.remove(host.id(1));
  EXPECT_EQ(counts(1, first, 350), (std::vector{1, 1, 1, 1}));
}

}  // namespace
}  // namespace repnet::test
