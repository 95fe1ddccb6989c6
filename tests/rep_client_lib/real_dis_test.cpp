// DIS as other people's simulators and networks deliver it.

#include <cmath>

#include "support/expect.hpp"
#include "virtual_lan/programs.hpp"

namespace repnet::test {
namespace {

using namespace std::chrono_literals;

constexpr dis::EntityId vehicle_id{1, 1, 1};

/// With the stamp of `time` past the hour, at `x` metres.
Bytes state(Duration time, double x, std::uint32_t appearance_bits = 0,
            dis::EntityId id = vehicle_id) {
  return dis::encode(
      {{.timestamp = dis::relative_timestamp(Time{time})},
       dis::EntityState{
           .id = id, .motion = {.pose = {.position = {x, 0, 0}}}, .appearance = appearance_bits}});
}

Bytes without_length(Bytes pdu) {
  pdu[8] = pdu[9] = 0;
  return pdu;
}

Bytes joined(std::initializer_list<Bytes> pieces) {
  Bytes all;
  for (const Bytes& piece : pieces) all.insert(all.end(), piece.begin(), piece.end());
  return all;
}

class RealDis : public testing::Test {
 protected:
  void hear(const Bytes& datagram, Duration pause = 10ms, std::uint16_t sender = 1) {
    client.call([=](client::ClientNode& node, Time now) {
      node.on_datagram(lan::Port::dis, {Address::loopback(), sender}, datagram, now);
    });
    lan.run_for(pause);
  }

  void report(const EntityReport& entity) {
    client.call(
        [=](client::ClientNode& node, Time now) { node.entities().on_report(entity, now); });
    lan.run_for(10ms);
  }

  std::optional<double> x(dis::EntityId id = vehicle_id) {
    const Entity* entity = client.find(id);
    return entity != nullptr ? std::optional{entity->motion.pose.position.x} : std::nullopt;
  }

  VirtualLan lan;
  VirtualClient client{lan};
};

TEST_F(RealDis, AnOlderUpdateIsDroppedAcrossTheHourAndAnEqualOneIsNot) {
  hear(state(3599s, 1));
  hear(state(3601s, 2));
  hear(state(3599s + 500ms, 3));
  hear(dis::encode(
      {{.timestamp = dis::relative_timestamp(Time{3599s})},
       dis::EntityStateUpdate{.id = vehicle_id, .appearance = appearance::deactivated}}));
  EXPECT_EQ(x(), 2);
  EXPECT_EQ(client.traffic().dropped_late, 2U);

  hear(state(3601s, 4));
  EXPECT_EQ(x(), 4);
}

TEST_F(RealDis, ALateUpdateDoesNotReviveARemovedVehicleAndANewOneDoes) {
  hear(state(10s, 1));
  hear(state(12s, 1, appearance::deactivated), 3s);
  hear(state(11s, 2));
  EXPECT_EQ(x(), std::nullopt);

  hear(state(15s, 3));
  EXPECT_EQ(x(), 3);
}

TEST_F(RealDis, ASenderThatRestartsItsClockIsFollowedWithinFiveSeconds) {
  for (const Duration gap : {Duration{50ms}, Duration{1s}, Duration{5s}}) {
    hear(state(1000s, -1));
    for (Duration time{}; time <= 5s; time += gap) hear(state(time, to_seconds(time)), gap);
    EXPECT_EQ(x(), 5);
  }
}

TEST_F(RealDis, ALengthOfZeroIsWorkedOut) {
  hear(joined({without_length(state(1s, 1)), without_length(state(1s, 2, 0, {1, 1, 2}))}));

  EXPECT_EQ(x(), 1);
  EXPECT_EQ(x({1, 1, 2}), 2);
  EXPECT_TRUE(client.seen<Warning>().empty());
}

TEST_F(RealDis, ABundleMayBePaddedToEightBytes) {
  const Bytes start = dis::encode({{}, dis::StartResume{}});
  ASSERT_EQ(start.size() % 8, 4U);

  hear(joined({start, Bytes(4), state(1s, 1), start, state(1s, 2, 0, {1, 1, 2}), Bytes(4)}));

  EXPECT_EQ(x(), 1);
  EXPECT_EQ(x({1, 1, 2}), 2);
  EXPECT_EQ(client.traffic().dropped_malformed, 0U);
}

TEST_F(RealDis, EachSenderOfMalformedPdusGetsOneWarningAtABoundedRate) {
  Bytes cut = state(1s, 1);
  cut.resize(100);
  hear(cut);
  hear(cut);
  hear(state(1s, NAN), 10ms, 2);
  const std::vector<Warning> warnings = client.seen<Warning>();
  ASSERT_EQ(warnings.size(), 2U);
  EXPECT_TRUE(contains(warnings[0].error.message(), "127.0.0.1:1: a PDU from here was dropped"));
  EXPECT_TRUE(contains(warnings[0].error.cause, "past the end"));
  EXPECT_TRUE(contains(warnings[1].error.cause, "not finite"));

  for (std::uint16_t sender = 3; sender < 1003; ++sender) hear(cut, 10ms, sender);

  EXPECT_EQ(client.seen<Warning>().size(), 16U + 10U);
}

TEST_F(RealDis, AReportIsHeldToTheSameRulesAsAPdu) {
  report({.id = vehicle_id, .parts = {{part_class::primary_turret, Metric::azimuth, NAN}}});
  EXPECT_TRUE(client.find(vehicle_id)->parts.empty());

  report({.id = vehicle_id, .motion = {.pose = {.position = {NAN, 0, 0}}}});
  EXPECT_EQ(x(), 0);
  EXPECT_EQ(client.seen<Warning>().size(), 1U);

  report({.id = vehicle_id, .appearance = appearance::deactivated});
  EXPECT_EQ(x(), std::nullopt);
}

}  // namespace
}  // namespace repnet::test
