#include <gtest/gtest.h>

#include <glm/gtc/quaternion.hpp>
#include <random>

#include "ir_acoustic_models/targets.hpp"
#include "repnet/infrared/heat.hpp"
#include "repnet/infrared/radiance.hpp"
#include "support/expect.hpp"
#include "support/toy_tank.hpp"

namespace repnet::test {
namespace {

using namespace infrared;
using namespace reflection;

TEST(Reflection, AnAbsorberInFrontShadowsWhatIsBehindIt) {
  Mesh mesh = plate(1);
  mesh.materials.push_back({.name = "foam"});
  mesh.primitives.push_back({.material = 1});
  add_polygon(mesh, {{0.5, -1, 1}, {2, -1, 1}, {2, 2, 1}, {0.5, 2, 1}});

  EXPECT_NEAR(echo(mesh, {}, 10e9, {{"foam", 0, 0}}) / echo(plate(1), {}), 0.25, 0.01);
}

TEST(Reflection, AMaterialWeakensEachBounce) {
  const std::vector<Reflector> half{{"metal", 0.5, 1}};
  EXPECT_NEAR(echo(plate(1), {}, 10e9, half) / echo(plate(1), {}), 0.25, 1e-6);
  EXPECT_NEAR(echo(dihedral(1), {-45}, 10e9, half) / echo(dihedral(1), {-45}), 0.0625, 0.005);
}

TEST(Reflection, ACornerNeedsAllItsBounces) {
  const Mesh corner = trihedral(1, false);
  const Aspect axis = Aspect::of({1, 1, 1});
  EXPECT_LT(echo(corner, axis, 10e9, {}, 2), echo(corner, axis) / 100);
}

TEST(Reflection, DoubledFacesReflectOnceFromEitherSide) {
  const double single = echo(plate(1), {});
  EXPECT_NEAR(echo(plate(1), {180}) / single, 1, 1e-6);

  Mesh doubled = plate(1);
  add_polygon(doubled, {{1, 0, 0}, {0, 0, 0}, {0, 1, 0}, {1, 1, 0}});
  add_polygon(doubled, {{0.6, 0.1, 0}, {0.9, 0.1, 0}, {0.9, 0.4, 0}});
  EXPECT_NEAR(echo(doubled, {}) / single, 1, 1e-6);
  EXPECT_NEAR(echo(doubled, {180}) / single, 1, 1e-6);
}

TEST(Reflection, TurningAndMovingTargetAndRadarTogetherChangesLittle) {
  std::mt19937 random{7};
  std::normal_distribution<float> normal;
  const double upright = echo(trihedral(0.3F, true), Aspect::of({1, 1, 1}));
  for (int trial = 0; trial < 5; ++trial) {
    const glm::quat turn =
        glm::normalize(glm::quat{normal(random), normal(random), normal(random), normal(random)});
    Mesh mesh = trihedral(0.3F, true);
    for (glm::vec3& position : mesh.primitives[0].positions) position = turn * position + 20.0F;
    EXPECT_NEAR(echo(mesh, Aspect::of(turn * glm::vec3{1})) / upright, 1, 0.02);
  }
}

TEST(Reflection, TheNumberOfThreadsChangesNothing) {
  Survey survey{
      .frequencies_hz = {3e9, 10e9}, .aspects = {{-10}, {-40, 5}, {-70, 20}}, .threads = 1};
  const std::vector<double> alone = must(cross_sections(trihedral(1, true), {}, survey));
  survey.threads = 3;
  EXPECT_EQ(must(cross_sections(trihedral(1, true), {}, survey)), alone);
  EXPECT_EQ(alone[4], echo(trihedral(1, true), {-40, 5}, 10e9));
}

TEST(Reflection, AnEmptyMeshHasNoEcho) {
  EXPECT_EQ(to_decibels(Kind::radar, echo({}, {})), floor_db);
}

TEST(ReflectionTable, InterpolatesPowerAndWrapsRound) {
  const ReflectionTable table{.frequencies_hz = {1e9, 3e9}, .elevations_deg = {0}, .azimuths = 4};
  const Bytes blob = encode_table(std::vector<double>{0, 10, -20.5, 20, 30, 30, 30, 30});
  EXPECT_EQ(blob[2] << 8 | blob[3], 1000);

  EXPECT_NEAR(look_up_db(table, blob, {180}, 1e9), -20.5, 1e-9);
  EXPECT_NEAR(look_up_db(table, blob, {-45, 60}, 1e6), 10 * std::log10(50.5), 1e-9);
  EXPECT_NEAR(look_up_db(table, blob, {90}, 2e9), 10 * std::log10(505), 1e-9);
  EXPECT_NEAR(look_up_db(table, blob, {NAN, NAN}, NAN), 0, 1e-9);
}

TEST(Radiance, RisesWithTemperatureAndInverts) {
  for (const Waveband& band : {mid_wave, long_wave}) {
    for (int kelvin = 100; kelvin < 9000; kelvin += kelvin / 3) {
      EXPECT_NEAR(apparent_temperature_k(band, blackbody_radiance(band, kelvin)), kelvin, 1e-5);
    }
    EXPECT_EQ(blackbody_radiance(band, 0), 0);
  }
}

TEST(Gain, AFireLeavesAWarmHullVisible) {
  const auto radiance = [](double kelvin) { return blackbody_radiance(long_wave, kelvin); };
  const Gain gain = Gain::automatic(long_wave, 288, radiance(1200));
  EXPECT_DOUBLE_EQ(gain.brightness(radiance(1200)), 1);
  EXPECT_GT(gain.brightness(radiance(298)) - gain.brightness(radiance(288)), 0.1);
}

TEST(Heat, AModelWithNoZonesGetsDerivedOnesThatFollowSpeedAndAppearance) {
  const Description tank = toy_tank().description();
  const std::vector<Zone> zones = zones_of(tank);
  ASSERT_EQ(zones.size(), 2);
  EXPECT_TRUE(zones[0].derived);
  EXPECT_LT(zones[0].box->max.z, tank.bounds.centre().z) << "a turret means a rear engine";

  const auto rise = [&](std::size_t zone, std::uint32_t bits, double speed) {
    return steady_temperature_k(zones[zone].heating, Activity::of(bits, speed), {290, 0}) - 290;
  };
  EXPECT_EQ(rise(0, 0, 0), 0);
  EXPECT_GT(rise(0, appearance::power_plant_on, 0), 20);
  EXPECT_GT(rise(0, 0, 10), rise(0, appearance::power_plant_on, 0));
  EXPECT_EQ(rise(1, appearance::power_plant_on, 0), 0);
  EXPECT_GT(rise(1, 0, 10), 20);
  EXPECT_GT(rise(1, appearance::destroyed | appearance::flaming, 0), 200);
}

}  // namespace
}  // namespace repnet::test
