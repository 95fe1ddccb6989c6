#include "repnet/description.hpp"

#include <rapidcheck.h>

#include <numbers>

#include "support/expect.hpp"
#include "support/toy_tank.hpp"

namespace repnet {
namespace {

using test::fails;
using test::must;

EntityType type(std::string_view text) {
  return must(EntityType::parse(text));
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  return text.replace(text.find(from), from.size(), to);
}

Description fully_equipped() {
  Description tank = test::toy_tank().description();
  tank.vendor = "Société \"A\"\n";
  tank.zones = {{.name = "engine", .emissivity = 0.8F, .channel = 3}};
  tank.blobs.push_back({Digest::of(as_bytes("ogg")), 3, std::string{media_type::sound}});
  const auto recording = static_cast<BlobIndex>(tank.blobs.size() - 1);
  tank.sounds = {{.name = "engine", .when = "running", .recordings = {{recording, 4, 95}}}};
  tank.effects = {
      {.name = "muzzle", .kind = "flash", .munition = EntityType{2}, .sound = "engine"}};
  tank.reflectors = {{"hull", 0.5F, 0.25F}};
  return tank;
}

TEST(Description, SurvivesJsonWithEverythingThatItCanHold) {
  const Description tank = fully_equipped();
  EXPECT_EQ(must(parse_description(to_json(tank))), tank);
}

TEST(Description, SkipsUnknownFieldsAndRefusesANewerFormatByName) {
  const std::string json = to_json(fully_equipped());
  EXPECT_EQ(must(parse_description(replaced(json, "{", R"({"later":[{"a":1}],)"))),
            fully_equipped());
  EXPECT_TRUE(fails(parse_description(replaced(json, R"("format":1)", R"("format":2)")),
                    Errc::unsupported, "2"));
}

TEST(Description, RefusesIndicesThatPointNowhere) {
  Description tank = fully_equipped();
  tank.parts[0].parent = PartIndex{7};
  EXPECT_TRUE(fails(validate(tank), Errc::malformed, tank.parts[0].name));
  tank = fully_equipped();
  tank.states[0].levels[0].mesh = BlobIndex{99};
  EXPECT_TRUE(fails(validate(tank), Errc::malformed, "intact"));
}

TEST(Description, NamesTheLimitThatItIsOver) {
  EXPECT_TRUE(fails(validate(fully_equipped(), {.blobs = 2}), Errc::limit_exceeded, "blobs"));
  EXPECT_FALSE(parse_description(std::string(100'000, '[')));
}

TEST(Description, IsValidOrRefusedAfterAnyOneEdit) {
  const std::string json = to_json(fully_equipped());
  EXPECT_TRUE(rc::check([&] {
    std::string edited = json;
    edited[*rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, json.size()))] =
        *rc::gen::elementOf(std::string{"0129-e.\"[]{},:x"});
    const Result<Description> parsed = parse_description(edited);
    const bool is_sound =
        parsed ? static_cast<bool>(validate(*parsed)) : !parsed.error().remedy.empty();
    RC_ASSERT(is_sound);
  }));
}

TEST(Description, ShowsTheStateOfHighestPriorityThatTheBitsSelect) {
  Description tank;
  tank.states = {State::named("intact"), State::named("destroyed"), State::named("damaged")};
  EXPECT_EQ(tank.state_for(appearance::power_plant_on), 0);
  EXPECT_EQ(tank.state_for(0x00008038), 1);  // As VR-Forces sends a kill.
  EXPECT_EQ(tank.state_for(appearance::moderate_damage), 2);
}

TEST(Checksum, IsTheXxh3OfTheDescriptionsSha256) {
  const Digest digest = Digest::of(as_bytes("abc"));  // FIPS 180-4's example.
  EXPECT_EQ(digest.hex(), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  EXPECT_EQ(to_string(Checksum::of(digest)), "246feea17ece718b");  // By xxhsum -H3.
}

TEST(EntityType, IsReadHoweverPeopleWriteIt) {
  for (const char* text : {"1:1:222:1:2:1:0", "1, 1, 222, 1, 2, 1, 0", "1-1-222-1-2-1-0",
                           " 1 1 222 1 2 1 0 ", "(1.1.222.1.2.1.0)"}) {
    EXPECT_EQ(to_string(type(text)), "1.1.222.1.2.1.0") << text;
  }
  EXPECT_TRUE(fails(EntityType::parse("1.1.222.300.2.1.0"), Errc::invalid_argument, "300"));
}

TEST(EntityType, AStandInSharesTheDomainAndThenTheCategoryAndThenTheCountry) {
  const std::vector offered{type("1.1.222.2.1.0.0"), type("1.1.225.1.1.3.0"),
                            type("1.1.78.1.2.0.0"), type("1.2.222.20.2.0.0")};
  EXPECT_EQ(best_match(type("1.1.225.1.9.0.0"), offered), offered[1]);
  EXPECT_EQ(best_match(type("1.1.222.1.9.0.0"), offered), offered[2]);
  EXPECT_EQ(best_match(type("1.1.222.6.1.0.0"), offered), offered[0]);
  EXPECT_EQ(best_match(type("1.3.222.6.1.0.0"), offered), std::nullopt);
}

TEST(Parts, APositiveAzimuthTurnsTheGunToTheRightAndElevationRaisesIt) {
  const std::vector<Part> parts{
      {"turret", {}, part_class::primary_turret, {}, standard_joints(part_class::primary_turret)},
      {"gun", PartIndex{0}, part_class::primary_gun, {}, standard_joints(part_class::primary_gun)}};
  const std::vector<PartValue> values{
      {part_class::primary_turret, Metric::azimuth, std::numbers::pi_v<float> / 2},
      {part_class::primary_gun, Metric::elevation, std::numbers::pi_v<float> / 6}};
  std::vector<glm::mat4> transforms(2);
  pose_parts(parts, values, 0, transforms);
  const glm::vec4 muzzle = transforms[1] * glm::vec4{0, 0, 2, 1};
  EXPECT_NEAR(muzzle.x, -std::numbers::sqrt3, 1e-5);  // +X is the vehicle's left.
  EXPECT_NEAR(muzzle.y, 1, 1e-5);
}

}  // namespace
}  // namespace repnet
