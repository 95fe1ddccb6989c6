#include <algorithm>
#include <glm/trigonometric.hpp>
#include <random>

#include "image_generator/pixels.hpp"
#include "image_generator/rig.hpp"
#include "repnet/dis/geodesy.hpp"
#include "support/expect.hpp"
#include "support/toy_tank.hpp"
#include "view/captions.hpp"

namespace repnet::ig {
namespace {

using namespace test;
using namespace std::chrono_literals;

constexpr Time first_frame = Time{} + 1h;
constexpr dis::Geodetic home{48, 11, 500};

struct ScriptedFeed : Feed {
  Situation poll(const std::optional<Viewpoint>& seen_from, Time /*now*/) override {
    viewpoint = seen_from;
    return {.entities = entities, .fetches = fetches, .heading = "Script", .speed = speed};
  }

  std::vector<Entity> entities;
  std::vector<Fetch> fetches;
  double speed = 1;
  std::optional<Viewpoint> viewpoint;
};

std::shared_ptr<const Drawable> toy(std::size_t state, std::size_t level,
                                    Sensor sensor = Sensor::visual) {
  const Representation tank = toy_tank();
  const State& looks = tank.description().states[state];
  const Level& wanted = (sensor == Sensor::visual ? looks.levels : looks.infrared_levels)[level];
  return std::make_shared<const Drawable>(
      Drawable{tank.root, state, level, sensor, must(decode_level(tank, wanted))});
}

/// Level, at 10 m/s. Worked out from the ellipsoid and IEEE 1278.1's angles, without our geodesy.
dis::Motion driving(double latitude_deg, double longitude_deg, double heading_deg) {
  const glm::dvec3 angles = glm::radians(glm::dvec3{latitude_deg, longitude_deg, heading_deg});
  const glm::dvec3 sines = glm::sin(angles);
  const glm::dvec3 cosines = glm::cos(angles);
  const glm::dvec3 up{cosines[0] * cosines[1], cosines[0] * sines[1], sines[0]};
  const glm::dvec3 east{-sines[1], cosines[1], 0};
  const glm::dvec3 ahead = cosines[2] * glm::cross(up, east) + sines[2] * east;
  const glm::dvec3 right = glm::cross(ahead, up);

  constexpr double eccentricity_squared = 6.69437999014e-3;
  const double normal_m = 6'378'137 / std::sqrt(1 - eccentricity_squared * up.z * up.z);
  return {.pose = {normal_m * up * glm::dvec3{1, 1, 1 - eccentricity_squared},
                   {std::atan2(ahead.y, ahead.x), -std::asin(ahead.z), std::atan2(right.z, -up.z)}},
          .algorithm = dis::DeadReckoning::fpw,
          .velocity = 10.0 * ahead};
}

glm::dvec2 middle_of(const Image& picture, Hue hue) {
  const Patch patch = find(picture, hue);
  EXPECT_GT(patch.pixels, 0) << static_cast<int>(hue);
  return {patch.x, patch.y};
}

class View : public testing::Test {
 protected:
  View() {
    feed.entities.reserve(2000);  // Tests keep references.
    camera_controller().follow("1:1:1");
  }

  /// An opposing land vehicle with no model, facing north.
  Entity& add(double east_m = 0, double north_m = 0) {
    Entity& entity = feed.entities.emplace_back();
    entity.id = {1, 1, static_cast<std::uint16_t>(feed.entities.size())};
    entity.type = {1, 1, 222, 1, 2, 1, 0};
    entity.force = 2;
    entity.motion.pose = dis::to_pose(home, {});
    entity.motion.pose.position += dis::north_east_down(home) * glm::dvec3{north_m, east_m, 0};
    entity.updated = first_frame;
    return entity;
  }

  Entity& add_tank(double east_m = 0, double north_m = 0) {
    Entity& tank = add(east_m, north_m);
    tank.drawable = toy(0, 0);
    return tank;
  }

  CameraController& camera_controller() { return rig.view().camera_controller(); }

  Image look(Time now = first_frame) {
    rig.run_until([] { return true; }, now);
    return rig.draw(now);
  }

  Image look_from(double azimuth_deg, double elevation_deg, Time now = first_frame) {
    rig.view().prepare(now);
    camera_controller().set_angles(azimuth_deg, elevation_deg);
    return look(now);
  }

  ScriptedFeed feed;
  Rig rig{feed};
};

TEST_F(View, AnUnknownVehicleIsABoxThenCoarseThenFine) {
  Entity& tank = add();
  const Image box = look();
  tank.drawable = toy(0, 1);
  const Image coarse = look();
  tank.drawable = toy(0, 0);
  const Image fine = look();

  EXPECT_GT(find(box, Hue::red).pixels, 8000);
  EXPECT_EQ(find(box, Hue::blue).pixels, 0);
  EXPECT_GT(find(coarse, Hue::yellow).pixels, 4000);
  EXPECT_EQ(find(coarse, Hue::green).pixels, 0);
  EXPECT_GT(find(fine, Hue::green).pixels, 4000);
  EXPECT_EQ(find(fine, Hue::yellow).pixels, 0);
}

TEST_F(View, AFrameKeepsTheOldModelInsteadOfWaitingForTheNew) {
  Entity& tank = add();
  tank.drawable = toy(0, 1);
  const Image before = look();

  tank.drawable = toy(0, 0);

  EXPECT_TRUE(rig.draw(first_frame) == before);
  EXPECT_FALSE(rig.view().is_sharp());
  EXPECT_FALSE(look() == before);
  EXPECT_TRUE(rig.view().is_sharp());
}

TEST_F(View, APositiveAzimuthTurnsTheTurretRightAndItsRateTurnsItFurther) {
  const float quarter_turn = glm::radians(90.0F);
  add_tank().parts = {{part_class::primary_turret, Metric::azimuth, quarter_turn, quarter_turn}};
  const auto gun_at = [&](Time now) {
    const Image picture = look_from(180, 90, now);  // North, and so the nose, is up.
    return glm::normalize(middle_of(picture, Hue::red) - middle_of(picture, Hue::blue));
  };

  EXPECT_GT(gun_at(first_frame).x, 0.99);
  EXPECT_GT(gun_at(first_frame + 1s).y, 0.99);
}

TEST_F(View, AVehicleIsUprightAndDrivesTheWayItFacesAtAnyLatitude) {
  Entity& post = add();  // The camera stays on this.
  post.type.kind = 3;
  post.force = 0;
  Entity& tank = add_tank();
  for (const auto& [latitude, longitude, heading] :
       {std::array{0.0, 0.0, 30.0}, std::array{36.0, -123.0, 90.0}, std::array{-41.0, 175.0, 200.0},
        std::array{78.0, 16.0, 315.0}, std::array{-89.0, -60.0, 135.0}}) {
    SCOPED_TRACE(latitude);
    tank.motion = driving(latitude, longitude, heading);
    post.motion = {.pose = tank.motion.pose};
    camera_controller().follow("1:1:1");
    rig.view().prepare(first_frame);
    camera_controller().zoom(20);

    const Image before = look_from(180, 90, first_frame - 500ms);
    const Image after = look_from(180, 90, first_frame + 500ms);
    const Image side = look_from(heading + 90, 1, first_frame + 500ms);

    const glm::dvec2 on_map{std::sin(glm::radians(heading)), -std::cos(glm::radians(heading))};
    const glm::dvec2 travel = middle_of(after, Hue::blue) - middle_of(before, Hue::blue);
    const glm::dvec2 gun = middle_of(after, Hue::red) - middle_of(after, Hue::blue);
    EXPECT_GT(glm::dot(glm::normalize(travel), on_map), 0.999);
    EXPECT_GT(glm::dot(glm::normalize(gun), on_map), 0.995);
    EXPECT_LT(middle_of(side, Hue::blue).y, middle_of(side, Hue::green).y - 3);
    EXPECT_NEAR(middle_of(side, Hue::red).y, middle_of(side, Hue::blue).y, 1);
  }
}

TEST_F(View, AFastReplayIsDeadReckonedAsFast) {
  add().motion = driving(10, 20, 90);
  feed.speed = 4;

  rig.view().prepare(first_frame + 2s);

  EXPECT_NEAR(
      glm::distance(rig.view().drawn_entities()[0].origin(), feed.entities[0].motion.pose.position),
      80, 0.01);
}

TEST_F(View, TheMarkingIsOnTheHullThroughAChangeOfLevelAndFollowsTheHost) {
  Entity& tank = add_tank();
  const auto paint = [&] { return static_cast<int>(find(look_from(90, 5), Hue::white).pixels); };
  EXPECT_EQ(paint(), 0);

  tank.marking = "A21";
  const int long_marking = paint();
  EXPECT_GT(long_marking, 300);
  tank.drawable = toy(0, 1);
  EXPECT_NEAR(paint(), long_marking, 50);
  tank.marking = "1";
  EXPECT_LT(paint(), long_marking / 2);
}

TEST_F(View, InfraredAsksForTheSkinAndShowsIt) {
  add_tank().infrared = toy(0, 0, Sensor::infrared);
  rig.view().settings().band = Band::lwir;

  const Image picture = look();

  EXPECT_EQ(feed.viewpoint->sensor, Sensor::infrared);
  EXPECT_EQ(feed.viewpoint->optics.pixels, Rig::height);
  EXPECT_GT(pixel(picture, Rig::width / 2, Rig::height * 6 / 10)[1], 210);
  EXPECT_EQ(find(picture, Hue::green).pixels, 0);
}

TEST_F(View, StepsThroughTheVehiclesAndLeavesOutMunitions) {
  add();
  add(50).type.kind = 2;
  add(100).marking = "C3";
  const auto after_step = [&](int direction) {
    camera_controller().step(direction);
    rig.view().prepare(first_frame);
    return camera_controller().subject()->entity->id.entity;
  };

  camera_controller().follow("");
  EXPECT_EQ(after_step(1), 1);
  EXPECT_EQ(after_step(1), 3);
  EXPECT_EQ(after_step(1), 1);
  EXPECT_EQ(after_step(-1), 3);
  camera_controller().follow("C3");
  EXPECT_EQ(after_step(0), 3);
}

TEST_F(View, AnEntityThatLeavesIsNoLongerDrawn) {
  add(10).force = 3;
  add();
  camera_controller().follow("");
  EXPECT_GT(find(look(), Hue::red).pixels, 100);

  feed.entities.pop_back();
  const Image picture = look();

  EXPECT_EQ(find(picture, Hue::red).pixels, 0);
  EXPECT_GT(find(picture, Hue::green).pixels, 100);
}

TEST_F(View, TheOverviewTakesInAnyGroupAndIgnoresEntitiesFarOffOrNowhere) {
  std::mt19937 random{5};
  std::uniform_real_distribution<double> offset_m{-40, 40};
  for (int round = 0; round < 8; ++round) {
    feed.entities.clear();
    for (std::uint8_t force = 0; force < 4; ++force) {
      add(offset_m(random), offset_m(random)).force = force;
    }
    add().motion.pose.position = glm::dvec3{0};
    add().motion.pose.position *= -1;
    add().motion.pose.position.x = std::numeric_limits<double>::quiet_NaN();
    camera_controller().follow("");

    const Image picture = look();

    for (const Hue hue : {Hue::yellow, Hue::blue, Hue::red, Hue::green}) {
      EXPECT_GT(find(picture, hue).pixels, 10) << round << ' ' << static_cast<int>(hue);
    }
  }
}

TEST_F(View, AShipIsAtSeaWhileAVehicleNearItIsOnLand) {
  add().type.domain = 3;
  add(400);
  const auto ground_is_blue = [&](const char* id) {
    camera_controller().follow(id);
    const Image picture = look();
    const ByteView ground = pixel(picture, Rig::width / 2, Rig::height - 1);
    return ground[2] > ground[0];
  };

  EXPECT_TRUE(ground_is_blue("1:1:1"));
  EXPECT_FALSE(ground_is_blue("1:1:2"));
  feed.entities.pop_back();
  EXPECT_TRUE(ground_is_blue("1:1:1"));
}

TEST_F(View, TheOverlayLabelsABoxAndShowsHowFarAFetchHasGot) {
  add().marking = "A21";
  rig.view().prepare(first_frame);
  camera_controller().zoom(4);
  const auto count = [](const Image& picture, std::uint32_t rows, auto wanted) {
    int found = 0;
    for (std::size_t at = 0; at < 4 * rows * picture.width; at += 4) {
      found += wanted(picture.rgba[at], picture.rgba[at + 1], picture.rgba[at + 2]) ? 1 : 0;
    }
    return found;
  };
  const auto is_lettering = [](int red, int, int blue) { return red > 228 && blue > 228; };
  const auto is_bar = [](int red, int green, int blue) {
    return red > 240 && green < 190 && green > 170 && blue < 70;
  };
  const auto bar_at = [&](std::uint64_t held_bytes) {
    feed.fetches = {{.name = "Toy tank", .held_bytes = held_bytes, .wanted_bytes = 1000}};
    return count(look(), Rig::height, is_bar);
  };
  constexpr std::uint32_t above_the_status = Rig::height / 2;

  EXPECT_EQ(count(look(), above_the_status, is_lettering), 0);
  rig.view().settings().shows_overlay = true;
  EXPECT_GT(count(look(), above_the_status, is_lettering), 50);
  EXPECT_EQ(label_of(rig.view().drawn_entities()[0]), "A21  1.1.222.1.2.1.0");
  EXPECT_GT(bar_at(250), 50);
  EXPECT_NEAR(bar_at(750), 3 * bar_at(250), 8);
}

}  // namespace
}  // namespace repnet::ig
