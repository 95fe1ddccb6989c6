#include "repnet/ig/portrait.hpp"

#include <algorithm>
#include <set>

#include "image_generator/pixels.hpp"
#include "repnet/infrared/radiance.hpp"
#include "repnet/rep_file.hpp"
#include "support/expect.hpp"
#include "support/process.hpp"
#include "support/toy_features.hpp"
#include "support/toy_tank.hpp"

namespace repnet::ig {
namespace {

using namespace test;

PortraitOptions from(double azimuth_deg, double elevation_deg) {
  return {.azimuth_deg = azimuth_deg, .elevation_deg = elevation_deg, .width = 160, .height = 120};
}

Image draw(const PortraitOptions& options, const Representation& vehicle = toy_tank()) {
  return must(render_portrait(vehicle, options));
}

Image draw_with(Setting setting, PortraitOptions options) {
  options.settings = {std::move(setting)};
  return draw(options);
}

/// A square that faces forward, at `z`.
Primitive pane(float z, std::uint32_t material = 0) {
  Primitive face = toy_box({-1, 0, z - 1}, {1, 2, z}, material);
  face.indices.resize(6);
  return face;
}

TEST(Portrait, FromTheRightTheGunPointsRightAndTheTurretIsOnTop) {
  const Image picture = draw(from(90, 5));

  EXPECT_GT(find(picture, Hue::red).x, find(picture, Hue::blue).x + 30);
  EXPECT_LT(find(picture, Hue::blue).y, find(picture, Hue::green).y - 10);
}

TEST(Portrait, TheVehicleFillsThePictureWithoutTouchingItsEdges) {
  const Material red{.colour = {1, 0, 0, 1}};
  for (const float length : {0.1F, 300.0F}) {
    const Mesh mesh{{red}, {toy_box({5, 5, 5}, glm::vec3{5} + length * glm::vec3{0.4, 0.4, 1})}};
    Image picture = draw(from(40, 18), toy_vehicle(mesh));
    const std::size_t whole = find(picture, Hue::red).pixels;
    EXPECT_GT(whole, 160 * 120 / 3);

    for (std::uint32_t y = 3; y < 117; ++y) {
      std::fill_n(&picture.rgba[4 * (y * 160 + 3)], 4 * 154, 0);
    }
    EXPECT_EQ(find(picture, Hue::red).pixels, 0);
  }
}

TEST(Portrait, APositiveAzimuthTurnsTheTurretAndItsGunToTheRight) {
  for (const char* name : {"turret", "cupola", "Cupola.azimuth"}) {
    const Image picture = draw_with({name, 90}, from(180, 90));  // From above, nose up.

    EXPECT_GT(find(picture, Hue::red).x, find(picture, Hue::blue).x + 20) << name;
    EXPECT_NEAR(find(picture, Hue::red).y, find(picture, Hue::blue).y, 2) << name;
  }
}

TEST(Portrait, APositiveElevationRaisesTheGun) {
  const Image picture = draw_with({"gun", 40}, from(90, 0));

  EXPECT_LT(find(picture, Hue::red).y, find(picture, Hue::blue).y - 15);
}

TEST(Portrait, AChannelMovesItsPart) {
  EXPECT_EQ(find(draw(from(90, 0)), Hue::cyan).pixels, 0);
  EXPECT_GT(find(draw_with({"mast_height", 2}, from(90, 0)), Hue::cyan).pixels, 50);
}

TEST(Portrait, DrawsTheStateAndTheLevelAskedFor) {
  PortraitOptions options = from(40, 18);
  options.selection = {.level = 1};
  const Image coarse = draw(options);
  options.selection = {.state = "destroyed"};
  const Image wreck = draw(options);

  EXPECT_GT(find(coarse, Hue::yellow).pixels, 2000);
  EXPECT_EQ(find(coarse, Hue::green).pixels, 0);
  EXPECT_GT(find(wreck, Hue::magenta).pixels, 2000);
  EXPECT_EQ(find(wreck, Hue::red).pixels, 0);
}

TEST(Portrait, AtARangeItDrawsTheLevelThatThePictureNeeds) {
  PortraitOptions options = from(90, 0);
  options.range_m = 100;
  EXPECT_GT(find(draw(options), Hue::green).pixels, 1000);

  options.field_of_view_deg = 45;  // Now a pixel is 0.69 m, which hides level 1's error.
  const Image far = draw(options);
  EXPECT_EQ(find(far, Hue::green).pixels, 0);
  EXPECT_GT(find(far, Hue::yellow).pixels, 4);
}

TEST(Portrait, TheMarkingIsOnItsOwnSideAndReadsFromLeftToRight) {
  PortraitOptions options = from(90, 5);
  const std::size_t unmarked = find(draw(options), Hue::white).pixels;
  options.marking = "M....";
  const Image marked = draw(options);
  options.azimuth_deg = -90;

  EXPECT_EQ(unmarked, 0);
  EXPECT_GT(find(marked, Hue::white).pixels, 50);
  EXPECT_LT(find(marked, Hue::white).x, find(marked, Hue::green).x - 4);
  EXPECT_EQ(find(draw(options), Hue::white).pixels, 0);
}

TEST(Portrait, WithNoPlaceGivenTheMarkingGoesOnTheFlatOfBothSides) {
  Mesh mesh{{{.colour = {0, 0.5F, 0, 1}}}, {toy_box({-1, 0, -3}, {1, 1, 3})}};
  for (int rib = -10; rib < 4; ++rib) {  // All but the front is ribbed.
    const float z = 0.3F * static_cast<float>(rib);
    mesh.primitives.push_back(toy_box({-1.2F, 0, z}, {1.2F, 1, z + 0.1F}));
  }
  for (const double side : {1, -1}) {
    const PortraitOptions options{
        .marking = "88", .azimuth_deg = 90 * side, .elevation_deg = 0, .width = 400, .height = 100};
    const Patch letters = find(draw(options, toy_vehicle(mesh)), Hue::white);

    EXPECT_GT(letters.pixels, 30);
    EXPECT_GT(side * (letters.x - 200), 60);
  }
}

TEST(Portrait, AHullThatHangsFromAChassisJointIsMarkedAndATurretIsNot) {
  Mesh mesh{{{.colour = {0, 0.8F, 0, 1}}}, {toy_box({-1.5F, 0, -3}, {1.5F, 1.5F, 3})}};
  mesh.primitives[0].part = PartIndex{0};
  PortraitOptions options = from(90, 0);
  options.marking = "A21";
  options.width = 640;
  options.height = 200;
  const auto paint_on = [&](std::uint32_t dis_class) {
    const Part body{"body", {}, dis_class, {}, {Joint::standard(Metric::azimuth)}};
    return find(draw(options, toy_vehicle(mesh, {}, {.parts = {body}})), Hue::white).pixels;
  };

  EXPECT_GT(paint_on(part_class::none), 50);
  EXPECT_EQ(paint_on(part_class::primary_turret), 0);
}

double kelvin_at(const PortraitOptions& options, std::size_t x, std::size_t y) {
  const RadianceMap map = must(render_radiance(toy_tank(), options));
  return infrared::apparent_temperature_k(infrared::long_wave, map.values[y * map.width + x]);
}

TEST(Portrait, InfraredTakesTheVendorsSkinAsATemperature) {
  PortraitOptions options = from(40, 18);
  options.band = Band::lwir;

  EXPECT_NEAR(kelvin_at(options, 80, 60), 288.15 + 60 * 200 / 255.0, 3);
}

TEST(Portrait, InfraredGivesAModelWithNoDataAnEngineAndRunningGearThatFollowSpeed) {
  const Mesh truck{{{}}, {toy_box({-1.25, 0, -3}, {1.25, 2, 3})}};
  PortraitOptions options = from(0, 0);
  options.band = Band::lwir;
  const auto bonnet_and_wheels = [&] {
    const RadianceMap map = must(render_radiance(toy_vehicle(truck), options));
    return std::pair{map.values[60 * map.width + 80], map.values[108 * map.width + 80]};
  };
  const auto idling = bonnet_and_wheels();
  options.speed = 12;
  const auto driving = bonnet_and_wheels();

  EXPECT_GT(idling.first, 1.3 * idling.second);
  EXPECT_GT(driving.first, 1.3 * idling.first);
  EXPECT_GT(driving.second, 1.3 * idling.second);
}

TEST(Portrait, ATextureIsUprightAndAsBrightAsTheSameLinearColour) {
  const Image red_over_blue{1, 2, {128, 0, 0, 255, 0, 0, 128, 255}};
  const Material textured{.texture = 0, .wrap_v = Material::Wrap::clamp};
  const Material plain{.colour = {0.2159F, 0, 0, 1}};  // sRGB 128.
  const Image picture = draw(from(0, 0), toy_vehicle({{textured}, {pane(0)}}, {red_over_blue}));
  const Image reference = draw(from(0, 0), toy_vehicle({{plain}, {pane(0)}}));

  EXPECT_LT(find(picture, Hue::red).y, find(picture, Hue::blue).y - 30);
  EXPECT_NEAR(pixel(picture, 80, 20)[0], pixel(reference, 80, 20)[0], 1);
}

TEST(Portrait, OnlyATwoSidedFaceIsSeenFromBehindAndItIsLitThere) {
  Material red{.colour = {0.5F, 0, 0, 1}};
  EXPECT_EQ(find(draw(from(180, 0), toy_vehicle({{red}, {pane(0)}})), Hue::red).pixels, 0);

  red.two_sided = true;
  const Representation sheet = toy_vehicle({{red}, {pane(0)}});
  EXPECT_NEAR(pixel(draw(from(180, 0), sheet), 80, 60)[0],
              pixel(draw(from(0, 0), sheet), 80, 60)[0], 2);
}

TEST(Portrait, AlphaIsIgnoredCutOrBlendedAsTheMaterialSays) {
  const auto centre = [](Material::Alpha mode, float alpha) {
    const Mesh mesh{{{.colour = {1, 0, 0, alpha}, .alpha = mode}, {.colour = {0, 0, 1, 1}}},
                    {pane(0.1F, 0), pane(0, 1)}};
    const Image picture = draw(from(0, 0), toy_vehicle(mesh));
    return std::pair{pixel(picture, 80, 60)[0] > 90, pixel(picture, 80, 60)[2] > 90};
  };

  EXPECT_EQ(centre(Material::Alpha::opaque, 0), std::pair(true, false));
  EXPECT_EQ(centre(Material::Alpha::mask, 0.6F), std::pair(true, false));
  EXPECT_EQ(centre(Material::Alpha::mask, 0.4F), std::pair(false, true));
  EXPECT_EQ(centre(Material::Alpha::blend, 0.4F), std::pair(true, true));
}

TEST(Portrait, EdgesAreSmoothed) {
  PortraitOptions options = from(40, 18);
  options.band = Band::lwir;  // Flat and bright, on an even ground.
  const Image picture = draw(options);

  std::set<int> shades;
  for (std::size_t i = 0; i < picture.rgba.size(); i += 4) {
    if (picture.rgba[i] > 90 && picture.rgba[i] < 195) shades.insert(picture.rgba[i]);
  }
  EXPECT_GE(shades.size(), 6);
}

TEST(Sheet, HasLevelsAcrossAndStatesDown) {
  const Image sheet = must(render_sheet(toy_tank(), from(40, 18)));

  const Patch fine = find(sheet, Hue::green);
  EXPECT_NEAR(find(sheet, Hue::yellow).x, fine.x + 170, 3);
  EXPECT_NEAR(find(sheet, Hue::yellow).y, fine.y, 3);
  EXPECT_GT(find(sheet, Hue::magenta).y, fine.y + 120);
  EXPECT_GT(find(sheet, Hue::white).pixels, 100) << "the captions";
}

TEST(Portrait, RefusesWhatTheVehicleLacksAndSaysWhatItHas) {
  const auto attempt = [](const PortraitOptions& options) {
    return render_portrait(toy_tank(), options);
  };

  EXPECT_TRUE(fails(attempt({.selection = {.state = "sunk"}}), Errc::not_found, "destroyed"));
  EXPECT_TRUE(fails(attempt({.selection = {.level = 2}}), Errc::not_found, "to 1"));
  EXPECT_TRUE(fails(attempt({.settings = {{"rotor", 1}}}), Errc::not_found, "mast_height"));
  EXPECT_TRUE(fails(attempt({.settings = {{"gun.azimuth", 1}}}), Errc::not_found, "barrel"));
  EXPECT_TRUE(fails(attempt({.range_m = 2}), Errc::invalid_argument, "5 m or more"));
}

TEST(Setting, IsANameAndAFiniteNumber) {
  const Setting setting = must(Setting::parse(" gun.elevation = +12.5 "));
  EXPECT_EQ(setting.name, "gun.elevation");
  EXPECT_EQ(setting.value, 12.5);

  for (const char* text : {"turret=", "=3", "turret=3deg", "turret=nan", "turret=1e99"}) {
    EXPECT_TRUE(fails(Setting::parse(text), Errc::invalid_argument, "turret=30")) << text;
  }
}

class RenderCommand : public testing::Test {
 protected:
  RenderCommand() { must(write_rep(folder / "tank.rep", toy_tank())); }

  Outcome render(Arguments arguments) {
    arguments.insert(arguments.begin(), {"render", folder / "tank.rep"});
    return run(program("repnet-view", arguments));
  }

  TempFolder folder;
  std::filesystem::path png = folder / "tank.png";
};

TEST_F(RenderCommand, WritesAPngAndPrintsNothing) {
  const Outcome outcome = render({"-o", png, "--size", "200x100", "--set", "turret=-90", "--level",
                                  "1", "--azimuth", "180", "--elevation", "90"});

  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.out + outcome.err, "");
  const Image picture = read_png(png);
  EXPECT_EQ(std::pair(picture.width, picture.height), std::pair(200U, 100U));
  EXPECT_GT(find(picture, Hue::yellow).pixels, 500);
  EXPECT_LT(find(picture, Hue::red).x, find(picture, Hue::blue).x - 20);
}

TEST_F(RenderCommand, TakesAppearanceFieldsByName) {
  must(write_rep(folder / "tank.rep", toy_carrier()));
  const auto pixels = [&](Hue hue, Arguments arguments) {
    arguments.insert(arguments.end(), {"-o", png, "--size", "200x100", "--azimuth", "-60"});
    EXPECT_EQ(render(arguments).err, "");
    return find(read_png(png), hue).pixels;
  };

  EXPECT_GT(pixels(Hue::red, {}), 100);
  EXPECT_GT(pixels(Hue::blue, {"--set", "camouflage=winter"}), 100);
  EXPECT_EQ(pixels(Hue::red, {"--set", "mobility_kill"}), 0);
  EXPECT_TRUE(contains(render({"-o", png, "--set", "gear_down"}).err, "head_lights"));
}

TEST_F(RenderCommand, AHeadlightShowsAtNightFromAheadWhenItsVehicleIsUnderAPixel) {
  must(write_rep(folder / "tank.rep", toy_carrier()));
  const auto brightest = [&](const std::string& azimuth, const std::string& lights) {
    // A pixel is 35 m across at this range.
    EXPECT_EQ(render({"-o", png, "--size", "200x100", "--night", "--range", "5000", "--fov", "40",
                      "--elevation", "3", "--azimuth", azimuth, "--set", "head_lights=" + lights})
                  .err,
              "");
    const Image picture = read_png(png);
    return pixel(picture, 100, 50)[0];
  };
  EXPECT_GT(brightest("0", "true"), 150);
  EXPECT_LT(brightest("0", "false"), 60);
  EXPECT_LT(brightest("180", "true"), 60);
}

TEST_F(RenderCommand, LeavesNoFileOnBadUsageOrFailure) {
  EXPECT_EQ(render({"-o", png, "--size", "0x10"}).status, 2);
  EXPECT_EQ(render({"-o", png, "--view", "radar"}).status, 2);
  EXPECT_TRUE(contains(render({"-o", folder / "tank.jpg"}).err, ".png"));
  const Outcome unknown = render({"-o", png, "--state", "sunk"});

  EXPECT_EQ(unknown.status, 1);
  EXPECT_TRUE(contains(unknown.err, "tank.rep"));
  EXPECT_FALSE(std::filesystem::exists(png));
}

}  // namespace
}  // namespace repnet::ig
