#include <glm/geometric.hpp>

#include "support/expect.hpp"
#include "virtual_lan/programs.hpp"

namespace repnet::test {
namespace {

using namespace std::chrono_literals;

class Smoothing : public testing::Test {
 protected:
  /// It drives along x at 10 m/s, and is reported to be at this y and this heading.
  const Entity& report(VirtualClient& to, double y, double heading = 0) {
    to.call([=](client::ClientNode& node, Time now) {
      const dis::Pose pose{{10 * to_seconds(now - Time{}), y, 0}, {heading, 0, 0}};
      node.entities().on_report({.id = {1, 1, 1}, .motion = {.pose = pose, .velocity = {10, 0, 0}}},
                                now);
    });
    lan.run_for(20ms);
    return *to.find({1, 1, 1});
  }

  VirtualLan lan;
  VirtualClient smooth{lan, {.smoothing = 500ms}};
};

TEST_F(Smoothing, ACorrectionOfFiveMetresIsBlendedInAndOtherwiseJumps) {
  VirtualClient plain{lan, {}};
  report(plain, 0);
  const Entity& jumped = report(plain, 5);
  EXPECT_EQ(jumped.pose_at(jumped.updated).position.y, 5);

  const Entity& fresh = report(smooth, 7, 3);
  EXPECT_EQ(fresh.pose_at(fresh.updated).position.y, 7) << "a new entity comes from nowhere";
  const Entity& entity = report(smooth, 12, -3);
  dis::Pose last = entity.pose_at(entity.updated);
  EXPECT_NEAR(last.position.y, 7, 1e-9);
  EXPECT_NEAR(last.orientation.x, 3, 1e-9);
  for (Duration later = 10ms; later <= 600ms; later += 10ms) {
    const dis::Pose pose = entity.pose_at(entity.updated + later);
    EXPECT_NEAR(pose.position.y - last.position.y, 0.1, 0.1001);
    EXPECT_LT(dis::angle_between(pose.orientation, last.orientation), 0.012)
        << "the short way round";
    last = pose;
  }
  EXPECT_EQ(last.position.y, 12);
  EXPECT_NEAR(entity.velocity_at(entity.updated).y, 0, 1e-9) << "or its sound would change pitch";
}

TEST_F(Smoothing, FrequentUpdatesDoNotHoldItBackAndATeleportIsNotBlended) {
  report(smooth, 0);
  for (int i = 0; i < 50; ++i) report(smooth, 5);
  const Entity& near_by = report(smooth, 5);
  EXPECT_NEAR(near_by.pose_at(near_by.updated).position.y, 5, 0.1);

  const Entity& moved = report(smooth, 500);
  EXPECT_EQ(moved.pose_at(moved.updated).position.y, 500);
}

}  // namespace
}  // namespace repnet::test
