#include <rapidcheck.h>

#include <cmath>
#include <random>

#include "client/remote_objects.hpp"
#include "publisher/local_objects.hpp"
#include "support/expect.hpp"
#include "support/rpr_vectors.hpp"

namespace repnet::test {
namespace {

using namespace std::chrono_literals;

class Reflections : public testing::Test {
 protected:
  using Changes = client::RemoteObjects::Changes;

  /// It comes at `when`, and is stamped with `sent`, or else with the same.
  Changes reflect(const rpr::Values& values, Duration when = {}, const std::string& name = "T1",
                  std::optional<Duration> sent = {}) {
    const Bytes tag = rpr::encode_tag(dis::relative_timestamp(start + sent.value_or(when)));
    return objects.reflect(name, values, tag, start + when);
  }

  static rpr::Values at(double x, bool is_frozen = false) {
    return {{"Spatial", rpr::encode_spatial({{.pose = {{x, 0, 0}}}, is_frozen})}};
  }

  const Time start{5h - 1s};  // So that the stamps wrap.
  const rpr::Values tank = tank_attributes();
  const rpr::Values slight_damage{{"DamageState", hex("00000001")}};
  client::RemoteObjects objects{{}, {.entities = 3}};
};

TEST_F(Reflections, InAnyOrderTheyMakeOneEntityOnceItHasATypeAnIdAndAPlace) {
  EXPECT_TRUE(rc::check([&](std::uint32_t seed) {
    std::vector<std::pair<std::string, Bytes>> pieces{tank.begin(), tank.end()};
    std::ranges::shuffle(pieces, std::mt19937{seed});
    std::set<std::string> lacking{"EntityType", "EntityIdentifier", "Spatial"};
    Changes last;
    for (const auto& piece : pieces) {
      lacking.erase(piece.first);
      last = reflect({piece});
      RC_ASSERT(last.reports.empty() == !lacking.empty());
      RC_ASSERT(objects.id_of("T1").has_value() == lacking.empty());
    }
    const EntityReport& report = last.reports.at(0);
    RC_ASSERT(report.appearance == 0x00428039U);
    RC_ASSERT(report.checksum == Checksum{0xFC79E24C7972C5D3});
    RC_ASSERT(report.marking == "TANK1" && report.force == 1);
    RC_ASSERT(report.parts.at(0).value == 0.5F && report.channels.at(0).value == 350);
    RC_ASSERT(objects.remove("T1").removed == (dis::EntityId{1, 2, 3}));
  }));
}

TEST_F(Reflections, MotionAndPartsKeepTheTimeOfTheirLastChange) {
  reflect(tank);

  const EntityReport damaged = reflect(slight_damage, 2s).reports.at(0);
  EXPECT_EQ(damaged.appearance & appearance::damage_mask, appearance::slight_damage);
  EXPECT_EQ(damaged.motion_time, start);

  const EntityReport repeated = reflect(tank, 3s).reports.at(0);
  EXPECT_EQ(repeated.motion_time, start) << "that was an answer to some late joiner";
  EXPECT_EQ(repeated.parts_time, start);

  const EntityReport moved = reflect(at(5), 4s).reports.at(0);
  EXPECT_EQ(moved.motion_time, start + 4s);
  EXPECT_EQ(moved.parts_time, start);
}

TEST_F(Reflections, PartsStandStillForAsLongAsTheEntityIsFrozen) {
  reflect(tank);
  reflect({{"ArticulatedParametersArray", rpr::encode_parameters({{{.type = 4108, .value = 1}}})}});

  const EntityReport frozen = reflect(at(0, true), 2s).reports.at(0);
  const EntityReport resumed = reflect(at(0), 60s).reports.at(0);

  EXPECT_NE(frozen.appearance & appearance::frozen, 0);
  EXPECT_EQ(frozen.parts.at(0).value, 2);
  EXPECT_EQ(resumed.parts.at(0).value, 2);
  EXPECT_EQ(resumed.parts_time, start + 60s);
}

TEST_F(Reflections, ALateUpdateGivesOnlyWhatNoNewerOneHas) {
  reflect(tank);
  reflect(at(2), 1100ms);
  rpr::Values late = at(1);
  late.insert(*slight_damage.begin());

  const EntityReport report = reflect(late, 1200ms, "T1", 900ms).reports.at(0);

  EXPECT_EQ(report.motion.pose.position.x, 2);
  EXPECT_EQ(report.appearance & appearance::damage_mask, appearance::slight_damage);
  EXPECT_EQ(reflect(at(3), 4s, "T1", -9min).reports.at(0).motion.pose.position.x, 3)
      << "a new owner has another clock";
}

TEST_F(Reflections, ABadValueIsNamedAndTheRestAreTaken) {
  reflect(tank);
  rpr::Values values = at(NAN);
  values.insert(*slight_damage.begin());

  const Changes changes = reflect(values, 1s);

  EXPECT_TRUE(fails(changes.outcome, Errc::malformed, "Spatial of T1"));
  EXPECT_EQ(changes.reports.at(0).motion.pose.position.x, 6378137);
  EXPECT_EQ(changes.reports.at(0).appearance & appearance::damage_mask, appearance::slight_damage);

  const Changes cut = reflect({{"ArticulatedParametersArray", hex(tank_parameters + "01")}}, 2s);
  EXPECT_TRUE(fails(cut.outcome, Errc::malformed, "inside an element"));
  EXPECT_TRUE(cut.reports.at(0).checksum);
}

TEST_F(Reflections, OfTwoObjectsWithOneIdTheNewerIsShownUntilItGoes) {
  reflect(tank, 0s, "old");
  EXPECT_TRUE(fails(reflect(tank, 0s, "new").outcome, Errc::conflict, "1:2:3, as has old"));
  EXPECT_TRUE(reflect(at(9), 1s, "old").reports.empty());

  const Changes uncovered = objects.remove("new");
  EXPECT_FALSE(uncovered.removed);
  EXPECT_EQ(uncovered.reports.at(0).motion.pose.position.x, 9);

  reflect(tank, 2s, "newest");
  EXPECT_FALSE(objects.remove("old").removed);
}

TEST_F(Reflections, AnObjectThatChangesItsIdLeavesNoEntityBehind) {
  reflect(tank);

  const Changes changes = reflect({{"EntityIdentifier", hex("000100020004")}}, 1s);

  EXPECT_EQ(changes.removed, (dis::EntityId{1, 2, 3}));
  EXPECT_EQ(changes.reports.at(0).id, (dis::EntityId{1, 2, 4}));
}

TEST_F(Reflections, ObjectsPastTheLimitAreRefused) {
  for (const char* name : {"a", "b", "c", "a"}) EXPECT_TRUE(reflect({}, 0s, name).outcome);
  EXPECT_TRUE(fails(reflect({}, 0s, "d").outcome, Errc::limit_exceeded, "entities"));
}

TEST_F(Reflections, AShotGetsTheIdsOfTheObjectsThatItNames) {
  reflect(tank);

  const dis::Shot shot = objects.with_ids(must(rpr::decode_fire(fire_parameters()))).shot;

  EXPECT_EQ(shot.shooter, (dis::EntityId{1, 2, 3}));
  EXPECT_EQ(shot.event, (dis::EntityId{1, 2, 7}));
  EXPECT_EQ(shot.target, dis::EntityId{});
}

class DueAttributes : public testing::Test {
 protected:
  using Names = std::vector<std::string>;

  Names sent_at(Duration when, Attributes which = Attributes::due) {
    Names names;
    for (const auto& [name, value] : must(objects.update(tank, nullptr, which, Time{when})))
      names.push_back(name);
    return names;
  }

  publisher::LocalObjects objects{{.tagging = Tagging::data_pdu}};
  EntityReport tank{.id = {1, 2, 3}, .type = {1, 1}, .checksum = Checksum{77}};
};

TEST_F(DueAttributes, AreThoseThatChangedAndAllForALateJoinerOrAHeartbeat) {
  const Names all = sent_at(0s);
  EXPECT_GT(all.size(), 20);
  EXPECT_EQ(sent_at(1s), Names{});
  tank.appearance = appearance::destroyed;
  EXPECT_EQ(sent_at(2s), Names{"DamageState"});
  tank.checksum = Checksum{78};
  EXPECT_EQ(sent_at(3s), Names{"ArticulatedParametersArray"});
  EXPECT_EQ(sent_at(5s), all);
  EXPECT_EQ(sent_at(6s, Attributes::all), all);
  objects.remove(tank.id, Time{6s});
  EXPECT_EQ(sent_at(7s), all);
}

TEST_F(DueAttributes, IncludeTheSpatialOnlyWhenDeadReckoningNeedsIt) {
  tank.checksum.reset();
  tank.motion.velocity = {10, 0, 0};
  sent_at(0s);
  tank.motion.pose.position = {10, 0.5, 0};
  EXPECT_EQ(sent_at(1s), Names{});
  tank.motion.pose.position = {20, 1.5, 0};
  EXPECT_EQ(sent_at(2s), Names{"Spatial"});
}

TEST_F(DueAttributes, AreRefusedForAnEntityThatIsDeactivatedOrNotFinite) {
  tank.appearance = appearance::deactivated;
  EXPECT_TRUE(fails(objects.update(tank, nullptr, {}, {}), Errc::invalid_argument, "delete"));
  tank = {.motion = {.velocity = {NAN, 0, 0}}};
  EXPECT_TRUE(fails(objects.update(tank, nullptr, {}, {}), Errc::invalid_argument, "not finite"));
}

}  // namespace
}  // namespace repnet::test
