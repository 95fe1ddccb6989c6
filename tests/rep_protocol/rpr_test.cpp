#include <rapidcheck.h>

#include <cmath>
#include <set>

#include "repnet/appearance_fields.hpp"
#include "repnet/dis/tag.hpp"
#include "repnet/rpr/interactions.hpp"
#include "support/expect.hpp"
#include "support/rpr_vectors.hpp"

namespace repnet::rpr {
namespace {

using namespace std::chrono_literals;
using test::fails;
using test::hex;
using test::must;

constexpr EntityType abrams{1, 1, 225, 1, 1, 3, 0};
constexpr dis::Motion moving{{{6378137, 2, -3}, {0.5, -0.25, 1}},
                             dis::DeadReckoning::rvw,
                             {0, 10, 0},
                             {1, 0, 0},
                             {0, 0, 0.125F}};

std::vector<dis::PartRecord> turret_and_tag() {
  std::vector<dis::PartRecord> records =
      dis::tag_records({Checksum{0xFC79E24C7972C5D3}, {{0, 350}}});
  records.insert(records.begin(), {.change = 1, .type = 4107, .value = 0.5});
  return records;
}

std::uint32_t appearance_in(const Values& values, const EntityType& type) {
  AppearanceAttributes attributes;
  for (const auto& [name, value] : values) must(attributes.take(name, value));
  return attributes.bits_for(type);
}

TEST(RprVectors, ATankIsWrittenAsOthersWriteIt) {
  const Values written = encode_attributes({.id = {1, 2, 3},
                                            .type = abrams,
                                            .force = 1,
                                            .marking = "TANK1",
                                            .appearance = 0x00428039,
                                            .motion = moving,
                                            .parameters = {turret_and_tag()}});

  const Values expected = test::tank_attributes();
  for (const auto& [name, value] : expected) EXPECT_EQ(written.at(name), value) << name;
  for (const auto& [name, value] : written)
    EXPECT_TRUE(expected.contains(name) || value == Bytes(value.size())) << name;
}

TEST(RprVectors, ATankIsReadAsOthersWriteIt) {
  const Values tank = test::tank_attributes();

  EXPECT_EQ(must(decode_entity_type(tank.at("EntityType"))), abrams);
  EXPECT_EQ(must(decode_entity_id(tank.at("EntityIdentifier"))), (dis::EntityId{1, 2, 3}));
  EXPECT_EQ(must(decode_spatial(tank.at("Spatial"))), Spatial{moving});
  EXPECT_EQ(must(decode_force(tank.at("ForceIdentifier"))), 1);
  EXPECT_EQ(must(decode_marking(tank.at("Marking"))), "TANK1");
  EXPECT_EQ(must(decode_parameters(tank.at("ArticulatedParametersArray"))).parts, turret_and_tag());
  EXPECT_EQ(appearance_in(tank, abrams), 0x00428039);
}

TEST(RprVectors, EachAlgorithmHasItsOwnVectors) {
  const std::string& v = test::spatial_velocity;
  const std::string& a = test::spatial_acceleration;
  const std::string& w = test::spatial_turning;
  const std::array<std::string, 9> vectors{"", v,     v + w,     v + a + w, v + a,
                                           v,  v + w, v + a + w, v + a};
  for (std::uint8_t algorithm = 1; algorithm <= 9; ++algorithm) {
    Spatial spatial{moving, true};
    spatial.motion.algorithm = dis::DeadReckoning{algorithm};
    Bytes expected = hex("0000000000000000" + test::spatial_pose + vectors.at(algorithm - 1));
    expected[0] = algorithm;
    expected[32] = 1;

    EXPECT_EQ(encode_spatial(spatial), expected) << int{algorithm};
    EXPECT_EQ(must(decode_spatial(expected)), (Spatial{carried_motion(spatial.motion), true}));
  }
}

TEST(RprVectors, TheWarfareInteractionsGoBothWays) {
  const dis::Shot shot{.event = {0, 0, 7},
                       .munition = {{2, 2, 225, 2, 13, 0, 0}, 1000, 100, 1, 8},
                       .position = {6378137, 0, 0},
                       .velocity = {0, 1500, 0}};
  const ShotNames names{.shooter = "T1", .issuer = "T1"};
  const WeaponFire fire{{shot, 0, 2000}, names};
  const MunitionDetonation burst{{shot, {1, 0, -1}, 3}, names};

  EXPECT_EQ(encode_fire(fire), test::fire_parameters());
  EXPECT_EQ(must(decode_fire(test::fire_parameters())), fire);
  EXPECT_EQ(encode_detonation(burst), test::detonation_parameters());
  EXPECT_EQ(must(decode_detonation(test::detonation_parameters())), burst);
  EXPECT_EQ(weapon_fire_class().members.size(), 13);
  EXPECT_EQ(munition_detonation_class().members.size(), 14);
}

TEST(RprAppearance, EachAttributeSetsItsOwnBitsInEachDomain) {
  using Bits = std::map<std::string, std::uint32_t>;  // The lowest bit of each.
  const Bits platform{{"Immobilized", 1},   {"DamageState", 3},    {"SmokePlumePresent", 5},
                      {"EngineSmokeOn", 6}, {"FlamesPresent", 15}, {"PowerPlantOn", 22}};
  const auto also = [&](Bits own) {
    own.insert(platform.begin(), platform.end());
    return own;
  };
  const std::map<EntityType, Bits> expected{
      {{1, 1},
       also({{"FirePowerDisabled", 2},
             {"TrailingEffectsCode", 7},
             {"HatchState", 9},
             {"HeadLightsOn", 12},
             {"TailLightsOn", 13},
             {"BrakeLightsOn", 14},
             {"LauncherRaised", 16},
             {"IsConcealed", 19},
             {"TentDeployed", 24},
             {"RampDeployed", 25},
             {"BlackOutLightsOn", 26},
             {"BlackOutBrakeLightsOn", 27},
             {"SpotLightsOn", 28},
             {"InteriorLightsOn", 29}})},
      {{1, 2},
       also({{"TrailingEffectsCode", 7},
             {"HatchState", 9},
             {"LandingLightsOn", 12},
             {"NavigationLightsOn", 13},
             {"AntiCollisionLightsOn", 14},
             {"AfterburnerOn", 16},
             {"FormationLightsOn", 24},
             {"SpotLightsOn", 28},
             {"InteriorLightsOn", 29}})},
      {{1, 3},
       also({{"TrailingEffectsCode", 7},
             {"RunningLightsOn", 12},
             {"SpotLightsOn", 28},
             {"InteriorLightsOn", 29}})},
      {{1, 4}, also({{"HatchState", 9}, {"RunningLightsOn", 12}})},
      {{1, 5}, platform},
      {{2, 2},
       {{"DamageState", 3},
        {"SmokePlumePresent", 5},
        {"EngineSmokeOn", 6},
        {"TrailingEffectsCode", 7},
        {"FlamesPresent", 15},
        {"LauncherFlashPresent", 16},
        {"PowerPlantOn", 22}}},
      {{3, 1},
       {{"DamageState", 3},
        {"ComplianceState", 5},
        {"FlashLightsOn", 12},
        {"StanceCode", 16},
        {"PrimaryWeaponState", 24},
        {"SecondaryWeaponState", 26},
        {"IsConcealed", 30}}},
      {{5, 1},
       {{"DamageState", 3},
        {"SmokePlumePresent", 5},
        {"FlamesPresent", 15},
        {"InternalHeatSourceOn", 22},
        {"ExternalLightsOn", 28},
        {"InternalLightsOn", 29}}},
      {{9, 1},
       also({{"MissionKill", 2},
             {"TrailingEffectsCode", 7},
             {"LightsOn", 12},
             {"AntennaRaised", 16},
             {"IsConcealed", 19},
             {"TentDeployed", 24},
             {"BlackoutLightsOn", 26},
             {"InteriorLightsOn", 29}})}};

  for (const auto& [type, bits] : expected) {
    Bits found;
    for (std::uint32_t bit = 1; bit < 32; ++bit) {
      for (const auto& [name, value] : encode_attributes({.type = type, .appearance = 1U << bit})) {
        if (name == "Spatial" || name == "EntityType" || value.empty() || value.back() != 1)
          continue;
        found[name] = bit;
        EXPECT_EQ(appearance_in({{name, value}}, type), 1U << bit) << name;
      }
    }
    EXPECT_EQ(found, bits) << to_string(type);
  }
}

TEST(RprAppearance, CamouflageGoesWhereTheTypeKeepsIt) {
  const Values forest{{"CamouflageType", hex("00000003")}};

  EXPECT_EQ(appearance_in(forest, abrams), 0x00040001);
  EXPECT_EQ(appearance_in(forest, {3, 1}), 0x20000001);
  EXPECT_EQ(appearance_in(forest, {1, 2}), 1) << "an aircraft's bit 18 is a light";
  EXPECT_EQ(encode_attributes({.type = {1, 2}, .appearance = 1}).at("CamouflageType").back(), 4);
}

TEST(RprClasses, ATypeGoesInItsOwnClass) {
  const std::string physical = "HLAobjectRoot.BaseEntity.PhysicalEntity";

  EXPECT_EQ(class_of(abrams).name, physical + ".Platform.GroundVehicle");
  EXPECT_EQ(class_of({1, 4}).name, physical + ".Platform.SubmersibleVessel");
  EXPECT_EQ(class_of({1, 9}).name, physical + ".Platform");
  EXPECT_EQ(class_of({3, 1}).name, physical + ".Lifeform.Human");
  EXPECT_EQ(class_of({3, 1, 0, 200}).name, physical + ".Lifeform.NonHuman");
  EXPECT_EQ(class_of({77}).name, physical);
}

TEST(RprProperties, AnyEntityHasOnlyAttributesOfItsClassAndGainsNoBit) {
  EXPECT_TRUE(rc::check([](std::uint8_t kind, std::uint8_t domain) {
    const auto bits = *rc::gen::resize(100, rc::gen::arbitrary<std::uint32_t>());
    const EntityType type{static_cast<std::uint8_t>(kind % 11),
                          static_cast<std::uint8_t>(domain % 7)};
    Values values = encode_attributes({.type = type, .appearance = bits});
    for (const auto& [name, value] : values)
      RC_ASSERT(std::ranges::count(class_of(type).members, name) == 1);
    const std::uint32_t kept = appearance_in(values, type);
    RC_ASSERT((kept & ~bits) == 0U);
    RC_ASSERT(encode_attributes({.type = type, .appearance = kept | (bits & appearance::frozen)}) ==
              values);
  }));
}

TEST(RprProperties, PartsAndStoresSurviveAndAnArrayCutAnywhereKeepsItsWholeElements) {
  EXPECT_TRUE(rc::check([](const std::vector<std::uint16_t>& types, std::uint64_t store) {
    ParameterArray array{.attached = {{898, EntityType::unpack(store)}}};
    for (const std::uint16_t type : types) array.parts.push_back({1, type, type, type / 7.0F});
    const Bytes whole = encode_parameters(array);
    RC_ASSERT(must(decode_parameters(whole)) == array);

    const auto size = *rc::gen::inRange<std::size_t>(0, 20 * types.size() + 1);
    array.parts.resize(size / 20);
    RC_ASSERT(must(decode_parameters(ByteView{whole}.first(size))) ==
              (ParameterArray{array.parts, {}, size % 20 != 0}));
  }));
}

TEST(RprParameters, StoresAreKeptAndOtherKindsAndTrailingZerosArePassedOver) {
  const std::string store = "00000000 00000001 00000382 020200e102020300";
  const dis::AttachedPart missile{898, {2, 2, 225, 2, 2, 3, 0}};

  EXPECT_EQ(must(decode_parameters(
                hex("00000000 00000003" + store + test::tank_parameters + std::string(94, '0')))),
            (ParameterArray{turret_and_tag(), {missile}}));
  EXPECT_EQ(encode_parameters({.attached = {missile, {899, missile.type, true}}}), hex(store));
}

TEST(RprFaults, AValueOfAnotherLayoutIsRefusedButPaddingIsNot) {
  AppearanceAttributes attributes;
  EXPECT_TRUE(
      fails(attributes.take("FlamesPresent", hex("00000001")), Errc::malformed, "length is 4"));
  EXPECT_TRUE(fails(attributes.take("DamageState", hex("00000004")), Errc::malformed, "at most 3"));
  EXPECT_TRUE(
      fails(decode_marking(hex("01000000 0000000b 4131310000000000000000")), Errc::malformed));
  EXPECT_TRUE(fails(decode_entity_id(hex("0001000200030004")), Errc::malformed));
  EXPECT_EQ(must(decode_entity_id(hex("0001000200030000"))), (dis::EntityId{1, 2, 3}));
  EXPECT_EQ(must(decode_marking(hex("0254414e4b31000000000000"))), "") << "codes are not text";

  EXPECT_TRUE(fails(decode_parameters(hex("00000000 00000005")), Errc::malformed, "kind 5"));
  EXPECT_TRUE(fails(decode_parameters(hex("00000000 00000000 00000045 00000006 3f000000")),
                    Errc::malformed, "class 69"));
  const std::vector<dis::PartRecord> too_many(256, {.type = 4107});
  EXPECT_TRUE(fails(decode_parameters(encode_parameters({too_many})), Errc::limit_exceeded));
}

TEST(RprFaults, ASpatialNeedsAllOfAFinitePose) {
  const Bytes whole = encode_spatial({moving});
  for (std::size_t size = 0; size < whole.size(); ++size)
    EXPECT_TRUE(fails(decode_spatial(ByteView{whole}.first(size)), Errc::malformed)) << size;

  dis::Motion motion = moving;
  motion.algorithm = dis::DeadReckoning::other;
  EXPECT_EQ(must(decode_spatial(encode_spatial({motion}))).motion.pose, moving.pose);
  motion.pose.position.y = NAN;
  EXPECT_TRUE(fails(decode_spatial(encode_spatial({motion})), Errc::malformed, "not finite"));
}

TEST(RprFaults, AShotNeedsOnlyItsPlaceAndItsErrorNamesTheParameter) {
  const auto with = [](const char* name, const std::string& digits) {
    Values values{{name, hex(digits)}, {"FiringLocation", hex(test::shot_location)}};
    return decode_fire(values);
  };

  EXPECT_EQ(must(with("FiringObjectIdentifier", "5431")).names.shooter, "T1");
  EXPECT_EQ(must(with("FiringObjectIdentifier", "")).names.shooter, "");
  EXPECT_TRUE(fails(with("FiringObjectIdentifier", "000000025431"), Errc::malformed, "FiringObj"));
  EXPECT_TRUE(fails(with("EventIdentifier", "07"), Errc::malformed, "EventIdentifier"));
  EXPECT_TRUE(fails(with("InitialVelocityVector", "7fc00000 00000000 00000000"), Errc::malformed,
                    "InitialVelocityVector: it is not finite"));
  EXPECT_TRUE(fails(decode_detonation({}), Errc::malformed, "DetonationLocation: it is missing"));
}

TEST(RprTag, IsEightUpperCaseDigitsAndMayGoOn) {
  EXPECT_EQ(as_text(encode_tag(0x00ABCDEF)), "00ABCDEF");
  EXPECT_EQ(decode_tag(as_bytes("00abCDEF and more")), 0x00ABCDEF);
  EXPECT_EQ(decode_tag(as_bytes("00ABCDE")), std::nullopt);
  EXPECT_EQ(decode_tag(as_bytes("no stamp")), std::nullopt);
}

TEST(RprTag, AnAbsoluteStampDatesItsValuesAcrossTheHour) {
  const std::chrono::system_clock::time_point hour{500'000h};
  const Time now{10h};
  const auto age_s = [&](std::uint32_t stamp) {
    return to_seconds(now - time_of(encode_tag(stamp), now, hour + 1s));
  };

  EXPECT_EQ(absolute_timestamp(hour + 30min), 0x80000001);
  EXPECT_NEAR(age_s(absolute_timestamp(hour - 2s)), 3, 1e-5);
  EXPECT_EQ(age_s(0x80000000), 0) << "a relative stamp is by the sender's own clock";
}

}  // namespace
}  // namespace repnet::rpr
