#include <repnet_hla.h>

#include <cmath>

#include "c_api/fixture.hpp"
#include "support/rpr_vectors.hpp"

namespace repnet::test {
namespace {

/// It stands in for the RTI, by handing what the host sends to the image generator.
class CApiHla : public CApi {
 protected:
  void SetUp() override { open("use-dis=false"); }

  /// Returns how many attributes were sent.
  std::size_t step(bool all = false) {
    const repnet_record turret{.type = 4107, .value = 0.5F};
    const repnet_extras extras{&missile, 1};
    repnet_hla_values due{};
    std::array<std::uint8_t, REPNET_HLA_TAG_BYTES> tag{};
    EXPECT_EQ(repnet_hla_attributes(publisher, &tank, &turret, 1, nullptr, 0, &extras, all, &due),
              REPNET_OK);
    EXPECT_EQ(repnet_hla_tag(1, tag.data()), REPNET_OK);
    const double time = repnet_hla_time_of(tag.data(), tag.size());
    EXPECT_EQ(repnet_hla_reflect(client, "T1", due.values, due.count, tag.data(), tag.size(), time),
              REPNET_OK)
        << repnet_last_error();
    const std::size_t count = due.count;
    repnet_hla_values_release(&due);
    return count;
  }

  int reflect(const rpr::Values& values, double time = 0) const {
    std::vector<repnet_hla_value> views;
    for (const auto& [name, value] : values)
      views.push_back({name.c_str(), value.data(), value.size()});
    return repnet_hla_reflect(client, "T1", views.data(), views.size(), nullptr, 0, time);
  }

  /// Once it has this appearance.
  [[nodiscard]] repnet_entity_state state_at(double time, repnet_id id,
                                             std::uint32_t appearance_bits) const {
    repnet_entity_state state{};
    repnet_client_set_time(client, time);
    EXPECT_TRUE(eventually([&] {
      return repnet_client_entity_state(client, id, &state) == REPNET_OK &&
             state.appearance == appearance_bits;
    }));
    return state;
  }

  repnet_attached missile{898, {2, 2, 225, 2, 2, 3, 0}};
};

TEST_F(CApiHla, ALateJoinerGetsTheModelTheTurretTheStoresAndTheDamage) {
  tank.appearance = appearance::slight_damage;
  repnet_hla_values unheard{};
  ASSERT_EQ(repnet_hla_attributes(publisher, &tank, nullptr, 0, nullptr, 0, nullptr, 0, &unheard),
            REPNET_OK);
  repnet_id id{};
  EXPECT_EQ(repnet_hla_object_id(client, "T1", &id), REPNET_NOT_FOUND);

  EXPECT_EQ(step(/*all=*/true), unheard.count);
  repnet_hla_values_release(&unheard);

  EXPECT_EQ(next(REPNET_EVENT_DRAWABLE).checksum, tank.checksum);
  ASSERT_EQ(repnet_hla_object_id(client, "T1", &id), REPNET_OK);
  repnet_entity seen{};
  repnet_part_value turret{};
  repnet_attached store{};
  std::size_t count = 1;
  ASSERT_EQ(repnet_client_find(client, id, &seen), REPNET_OK);
  ASSERT_EQ(repnet_client_part_values(client, id, &turret, &count), REPNET_OK);
  ASSERT_EQ(repnet_client_attached(client, id, &store, &count), REPNET_OK);
  EXPECT_EQ(seen.appearance, tank.appearance);
  EXPECT_STREQ(seen.marking, "A11");
  EXPECT_EQ(turret.value, 0.5F);
  EXPECT_EQ(store.station, missile.station);

  EXPECT_EQ(repnet_hla_remove(client, "T1"), REPNET_OK);
  EXPECT_EQ(next(REPNET_EVENT_REMOVED).entity.entity, 1);
}

TEST_F(CApiHla, ALoneDamageStateDoesNotThrowATankBack) {
  const double now = repnet_now();
  ASSERT_EQ(reflect(tank_attributes(), now - 2), REPNET_OK);
  ASSERT_EQ(reflect({{"DamageState", hex("00000000")}}), REPNET_OK);

  EXPECT_NEAR(state_at(now, {1, 2, 3}, 0x00428021).position[1], 2 + 20, 1e-3);
}

TEST_F(CApiHla, AnyMiddlewareCanDateAReportAndGiveShots) {
  const double now = repnet_now();
  tank.dead_reckoning = 2;
  tank.velocity[1] = 10;
  const repnet_shot shot{.position = {1, 2, 3}, .shooter = tank.id, .result = 3};

  ASSERT_EQ(repnet_client_report_at(client, &tank, nullptr, 0, nullptr, now - 3, 0), REPNET_OK);
  EXPECT_NEAR(state_at(now, tank.id, 0).position[1], 30, 1e-3);
  ASSERT_EQ(repnet_client_report_fire(client, &shot), REPNET_OK);
  EXPECT_EQ(next(REPNET_EVENT_FIRE).shot.position[2], 3);
  ASSERT_EQ(repnet_client_report_detonation(client, &shot), REPNET_OK);
  EXPECT_EQ(next(REPNET_EVENT_DETONATION).shot.result, 3);
}

TEST_F(CApiHla, AShotNamesItsShooterAndComesWithItsId) {
  step();
  const repnet_shot shot{.position = {1, 2, 3}, .event = {0, 0, 7}, .result = 3};
  const auto heard = [&](auto write, const char* interaction, repnet_event_kind kind) {
    repnet_hla_values sent{};
    EXPECT_EQ(write(&shot, "T1", nullptr, &sent), REPNET_OK);
    EXPECT_EQ(repnet_hla_receive(client, interaction, sent.values, sent.count), REPNET_OK);
    repnet_hla_values_release(&sent);
    return next(kind).shot;
  };

  const repnet_shot fire = heard(repnet_hla_fire, REPNET_HLA_WEAPON_FIRE, REPNET_EVENT_FIRE);
  EXPECT_EQ(fire.shooter.application, tank.id.application);
  EXPECT_EQ(fire.event.entity, 7);
  EXPECT_EQ(
      heard(repnet_hla_detonation, REPNET_HLA_MUNITION_DETONATION, REPNET_EVENT_DETONATION).result,
      3);
}

TEST_F(CApiHla, BadArgumentsAndValuesAreNamed) {
  const repnet_hla_value nameless{};
  EXPECT_EQ(repnet_hla_reflect(client, "T1", &nameless, 1, nullptr, 0, 0), REPNET_INVALID_ARGUMENT);
  EXPECT_EQ(reflect({}, NAN), REPNET_INVALID_ARGUMENT);
  EXPECT_EQ(reflect({{"Marking", hex("01")}}), REPNET_MALFORMED);
  EXPECT_TRUE(contains(repnet_last_error(), "Marking of T1: its length is 1, and should be 12"));
  EXPECT_EQ(repnet_hla_receive(client, "Collision", nullptr, 0), REPNET_UNSUPPORTED);
}

TEST(CApiHlaNames, EachListEndsInANull) {
  const char* ground_vehicle = repnet_hla_class_of({1, 1});
  EXPECT_TRUE(contains(ground_vehicle, "Platform.GroundVehicle"));
  EXPECT_STREQ(repnet_hla_object_class(0), "HLAobjectRoot.BaseEntity.PhysicalEntity");
  EXPECT_EQ(repnet_hla_object_class(18), nullptr);
  EXPECT_STREQ(repnet_hla_member(ground_vehicle, 0), "EntityType");
  EXPECT_NE(repnet_hla_member(REPNET_HLA_WEAPON_FIRE, 12), nullptr);
  EXPECT_EQ(repnet_hla_member(REPNET_HLA_WEAPON_FIRE, 13), nullptr);
  EXPECT_EQ(repnet_hla_member("GroundVehicle", 0), nullptr);
  EXPECT_TRUE(contains(repnet_last_error(), "whole name"));
}

}  // namespace
}  // namespace repnet::test
