#include <fmt/format.h>

#include <glm/trigonometric.hpp>

#include "converters/model_checks.hpp"
#include "converters/open_flight.hpp"
#include "import/checks.hpp"

namespace repnet::test {
namespace {

namespace fs = std::filesystem;

class Joints : public ModelCases {
 protected:
  /// With the limits of all three turns switched on.
  static flt::Records flagged(flt::Records dof) {
    dof[376] = 0x1C;
    return dof;
  }

  Packed pack_on_hull(const flt::Records& part) {
    const flt::Records hull = flt::group("body", db.box({-2, -3, 1}, {2, 3, 2}));
    return pack(write("model.flt", db.file(hull + part)));
  }

  flt::Database db;
};

TEST_F(Joints, ATurretTraversesAboutTheVerticalDespiteARangeThatIsNotSwitchedOn) {
  options.strict = true;
  const Packed packed = pack(sample("osg_idle_dof_range/tank.osg"));
  const glm::vec3 pivot = packed.part("turret").pivot;
  EXPECT_TRUE(near(moved_by(packed, "turret", {4096, Metric::azimuth, glm::radians(90.0F)},
                            pivot + glm::vec3{0, 0, 1}),
                   pivot + glm::vec3{-1, 0, 0}));
}

TEST_F(Joints, OneThatContradictsItsClassIsKeptWithAWarningThatVehicleTomlEnds) {
  const flt::Records top = db.box({-1, -1, 2}, {1, 1, 3});
  const Packed packed = pack_on_hull(flagged(flt::dof("turret", {.pitch = {-80, 80}}, top)));
  EXPECT_TRUE(contains(packed.warnings(),
                       "doubtful_joint: model.flt: 'turret' has the class turret, but "
                       "the file turns it about an axis across the vehicle"));
  EXPECT_NEAR(packed.part("turret").joints.at(0).axis.y, 0, 0.01);
  write(
      "vehicle.toml",
      "[model]\nfile = 'model.flt'\n[[part]]\nname = 'turret'\njoint = [{ metric = 'azimuth' }]\n");
  EXPECT_EQ(pack("vehicle.toml").warnings(), "");

  EXPECT_EQ(pack_on_hull(flagged(flt::dof("turret", {.yaw = {-80, 80}}, top))).warnings(), "");
  EXPECT_TRUE(contains(pack_on_hull(flagged(flt::dof("rotor", {.pitch = {-9, 9}}, top))).warnings(),
                       "doubtful_joint"));
}

TEST_F(Joints, LandingGearFollowsItsPosition) {
  const Packed packed = pack(sample("flt_gear/gear.flt"));
  EXPECT_EQ(packed.warnings(), "");
  const glm::vec3 pivot = packed.part("landing_gear").pivot;
  const auto foot = [&](float position) {
    return moved_by(packed, "landing_gear", {3072, Metric::position, position},
                    pivot - glm::vec3{0, 1, 0}) -
           pivot;
  };
  EXPECT_TRUE(near(foot(1), {0, -1, 0}));
  EXPECT_TRUE(near(foot(0), {0, 0, 1}));
}

TEST_F(Joints, LandingGearThatIsModelledStowedComesDown) {
  const Packed packed =
      pack_on_hull(flt::dof("landing_gear", {.origin = {0, 0, 1}, .pitch = {0, 90}},
                            db.box({-0.1, -1, 0.9}, {0.1, 0, 1.1})));
  EXPECT_TRUE(
      near(moved_by(packed, "landing_gear", {3072, Metric::position, 1}, {0, 1, -1}), {0, 0, 0}));
  EXPECT_TRUE(near(moved_by(packed, "landing_gear", {}, {0, 1, -1}), {0, 1, -1}));
}

TEST_F(Joints, LandingGearWithNoTravelGetsAWarning) {
  const flt::Records leg = db.box({-0.1, -0.1, 0}, {0.1, 0.1, 1});
  EXPECT_TRUE(contains(pack_on_hull(flt::dof("landing_gear", {}, leg)).warnings(),
                       "its DIS position moves nothing"));
}

class NamedParts : public ModelCases {
 protected:
  std::string parts_with(const std::string& more) const {
    return pack(write("model.obj", obj_box("t80_body", {-1, 0.2, -2}, {1, 1.5, 2}) + more)).parts();
  }
};

TEST_F(NamedParts, MayBeginWithTheVehiclesName) {
  EXPECT_EQ(parts_with(obj_box("T80_turret", {-0.5, 1.5, -1}, {0.5, 2, 0})), "T80_turret=4096");
  EXPECT_EQ(parts_with(obj_box("sedan_wheel_front_left", {1, 0, 1}, {1.2, 0.6, 1.6})),
            "sedan_wheel_front_left=9120");
  EXPECT_EQ(parts_with(obj_box("t80_spare_wheel", {1, 0, 1}, {1.2, 0.6, 1.6}) +
                       obj_box("oil_barrel", {0, 1.5, -2}, {1, 2, -1})),
            "");
}

TEST_F(NamedParts, AWheelThatFacesTheDriverOrHangsOnTheBackIsNoRoadWheel) {
  EXPECT_EQ(parts_with(obj_box("Wheel", {0.2, 0.9, 0.5}, {0.55, 1.2, 0.6})), "");
  EXPECT_EQ(parts_with(obj_box("Wheel", {-0.35, 0.6, -2.2}, {0.35, 1.3, -2})), "");
  EXPECT_EQ(parts_with(obj_box("Wheel", {-1.1, 0, 1}, {1.1, 0.6, 1.6})), "Wheel=9120");
}

TEST_F(NamedParts, AWheelThatHasItsLegIsDoubted) {
  const auto warnings_with = [this](float height) {
    write("cart.obj", obj_box("hull", {-1, 0.3, -2}, {1, 1.5, 2}) +
                          obj_box("wheel_left", {1, 0, 1}, {1.2, height, 1.6}));
    return pack("cart.obj").warnings();
  };
  EXPECT_EQ(warnings_with(0.6F), "");
  EXPECT_TRUE(contains(warnings_with(1.2F), "is not round"));

  // From the side, a leg that reaches inwards hides behind its wheel.
  const std::string leg = obj_box("leg", {0.4, 0.28, 1.28}, {1, 0.32, 1.32});
  write("plane.obj", obj_box("hull", {-0.4, 0.3, -2}, {0.4, 1.5, 2}) +
                         obj_box("wheel_left", {1, 0, 1}, {1.2, 0.6, 1.6}) +
                         leg.substr(leg.find('\n') + 1));
  EXPECT_TRUE(contains(pack("plane.obj").warnings(), "is not round"));
}

TEST_F(NamedParts, RealCarsHaveTheirOwnWheelsAndNoOthers) {
  REPNET_REQUIRE_SHARED();
  options.assemble.texture_quality.min_psnr_db = 20;
  EXPECT_EQ(pack(shared_path("modern/police-car/car_police.fbx")).parts(),
            "car_police_wheel_front_left=9120 car_police_wheel_rear_left=9184 "
            "car_police_wheel_front_right=9152 car_police_wheel_rear_right=9216");
  EXPECT_EQ(pack(shared_path("modern/chassis/chassis-draco.glb")).parts(), "Wheel=9792");
}

class Axes : public ModelCases {
 protected:
  /// 1.8 m tall, with enough triangles to be judged.
  fs::path person(bool z_is_up, float lowest) const {
    std::string text;
    const auto turned = [&](glm::vec3 p) { return z_is_up ? glm::vec3{p.x, p.z, p.y} : p; };
    for (int slice = 0; slice < 9; ++slice) {
      const float y = lowest + 0.2F * static_cast<float>(slice);
      const float half = slice < 4 ? 0.2F : slice < 8 ? 0.3F : 0.1F;
      text += obj_box("body", turned({-half, y, -0.15}), turned({half, y + 0.2F, 0.15}));
    }
    return write("figure.obj", text);
  }
};

TEST_F(Axes, AStandingFigureIsNeverLaidOnItsBack) {
  for (const bool has_type : {false, true}) {
    if (has_type) options.entity_types = {must(EntityType::parse("3.1.225.1.32.1.0"))};
    for (const bool z_is_up : {false, true}) {
      const Packed packed = pack(person(z_is_up, 0));
      EXPECT_TRUE(near(packed.report.extent_m, {0.3, 0.6, 1.8})) << has_type << z_is_up;
      EXPECT_EQ(packed.warnings(), "");
    }
    const Packed centred = pack(person(false, -0.9F));
    EXPECT_TRUE(near(centred.report.extent_m, {0.3, 0.6, 1.8}));
    EXPECT_EQ(contains(centred.warnings(), "doubtful_axes"), !has_type);
  }
}

TEST_F(Axes, ARealSoldierStands) {
  REPNET_REQUIRE_SHARED();
  options.assemble.texture_quality.min_psnr_db = 20;
  const Packed soldier = pack(shared_path("modern/soldier/soldier.glb"));
  EXPECT_NEAR(soldier.report.extent_m.z, 1.79, 0.1);
  EXPECT_FALSE(contains(soldier.warnings(), "doubtful_axes"));
}

TEST_F(Axes, ATruckThatWouldLieOnItsSideIsStoodUpWithAWarning) {
  const Packed packed = pack(sample("obj_z_up_truck/truck.obj"));
  EXPECT_TRUE(near(packed.report.extent_m, {4.6, 2.2, 1.85}));
  EXPECT_TRUE(contains(packed.warnings(), "doubtful_axes"));
  EXPECT_EQ(command("truck.obj", {"--strict", "--up", "z", "--forward", "x"}).status, 0);
}

TEST_F(Axes, ALandVehicleThatIsWiderThanLongGetsAWarning) {
  std::string text;
  for (int x = -5; x < 5; ++x) text += obj_box("hull", {0.5 * x, 0, -1}, {0.5 * x + 0.5, 1, 1});
  options.entity_types = {must(EntityType::parse("1.1.225.1.1.0.0"))};
  EXPECT_TRUE(contains(pack(write("van.obj", text)).warnings(), "seems to lie crosswise"));
}

class Accounts : public ModelCases {};

TEST_F(Accounts, TrianglesThatAreDeclaredAndNotReadGetAWarning) {
  convert::Scene scene = scene_of(write("box.obj", obj_box("box", {0, 0, 0}, {1, 1, 2})));
  const auto warnings = [&] {
    convert::Workspace workspace{{folder / "in"}, {}};
    const convert::NodeSet all(scene.nodes.size(), true);
    convert::check_losses(scene, all, all, workspace);
    convert::PackReport report;
    workspace.fill(report);
    return report.warnings;
  };
  EXPECT_EQ(scene.declared_triangles, 12U);
  EXPECT_TRUE(warnings().empty());
  scene.nodes.back().surfaces.at(0).geometry.indices.resize(30);
  EXPECT_EQ(warnings().at(0).cause, "it declares 12 triangles, but 10 were read");
}

}  // namespace
}  // namespace repnet::test
