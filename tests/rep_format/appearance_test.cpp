#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "repnet/appearance_fields.hpp"
#include "support/expect.hpp"
#include "support/paths.hpp"

namespace repnet::appearance {
namespace {

using namespace test;

constexpr EntityType tank{1, 1};
constexpr EntityType aircraft{1, 2};
constexpr EntityType ship{1, 3};
constexpr EntityType person{3, 1, 225, 1};

TEST(AppearanceFields, HaveTheBitsOfSisoRef010) {
  const std::vector<std::tuple<EntityType, std::string, std::string, std::uint32_t>> published{
      {tank, "head_lights", "true", 0x1000},
      {tank, "hatch", "open", 0x800},
      {tank, "camouflage", "winter", 0x2'0001},
      {tank, "ramp", "true", 0x200'0000},
      {tank, "launcher", "true", 0x1'0000},
      {tank, "Damage", "DESTROYED", 0x18},
      {aircraft, "afterburner", "true", 0x1'0000},
      {aircraft, "gear_down", "true", 0x200'0000},
      {ship, "wake", "large", 0x180},
      {person, "posture", "prone", 0x5'0000},
      {person, "ir_illuminator", "true", 0x8000},
      {person, "compliance", "detained", 0x20},
      {person, "camouflage", "forest", 0x2000'0001}};
  for (const auto& [type, field, value, bits] : published)
    EXPECT_EQ(must(with(0, type, field, value)), bits) << field;
}

TEST(AppearanceFields, AnErrorListsTheNamesThatWouldDo) {
  EXPECT_TRUE(fails(conditions_for(aircraft, "head_lights"), Errc::not_found, "landing_lights"));
  const auto wrong = conditions_for(tank, "hatch", "ajar");
  ASSERT_FALSE(wrong);
  EXPECT_TRUE(contains(wrong.error().message(), "popped"));
}

TEST(AppearanceFields, APersonsBitsAreNotReadAsFireSmokeOrAnEngine) {
  EXPECT_EQ(as_platform(flaming | smoking | power_plant_on | 3U << 7 | destroyed, person),
            destroyed);
  EXPECT_EQ(as_platform(flaming | smoking | mobility_kill, aircraft),
            flaming | smoking | mobility_kill);
  EXPECT_EQ(as_platform(firepower_kill, aircraft), 0) << "covert lights";
}

TEST(AppearanceFields, AStandInOfAnotherDomainGetsOnlyTheFieldsThatBothHave) {
  EXPECT_EQ(translate(gear_down | 1U << 16 | flaming, aircraft, tank), flaming)
      << "not a ramp and a launcher";
}

TEST(AppearanceFields, TheManualListsThemAll) {
  const std::string manual = read_text(source_path("docs/appearance-fields.md"));
  for (std::uint8_t i = 0; i < 60; ++i) {
    for (const Field& field :
         fields_of({static_cast<std::uint8_t>(i / 6), static_cast<std::uint8_t>(i % 6)}))
      ASSERT_TRUE(contains(manual, "| `" + field.name + "` |"));
  }
}

RC_GTEST_PROP(AppearanceFields, SettingAFieldMeetsItsConditionAndLeavesTheOtherBits,
              (std::uint32_t bits)) {
  const EntityType type{*rc::gen::inRange<std::uint8_t>(0, 11),
                        *rc::gen::inRange<std::uint8_t>(0, 7)};
  for (const Field& field : fields_of(type)) {
    for (const Field::Value& value : field.values) {
      const std::uint32_t set = must(with(bits, type, field.name, value.name));
      RC_ASSERT(any_holds(must(conditions_for(type, field.name, value.name)), set));
      RC_ASSERT((set & ~field.mask) == (bits & ~field.mask));
    }
  }
}

}  // namespace
}  // namespace repnet::appearance
