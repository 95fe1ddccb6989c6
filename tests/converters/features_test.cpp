// Switches, liveries, lights, stations and parts that follow a field, from each kind of source.

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "converters/flightgear_files.hpp"
#include "converters/gltf_writer.hpp"
#include "converters/open_flight.hpp"
#include "converters/workbench.hpp"
#include "repnet/appearance_fields.hpp"
#include "repnet/first_picture.hpp"
#include "repnet/still.hpp"
#include "support/toy_tank.hpp"

namespace repnet::test {
namespace {

using Fields = std::vector<std::pair<std::string, std::string>>;

class Features : public Workbench {
 protected:
  static Still shown(const Packed& packed, const Fields& fields = {}) {
    const Description& description = packed.description();
    const EntityType type = description.conditions_type();
    std::uint32_t bits = appearance::at_rest(type);
    for (const auto& [field, value] : fields)
      bits = must(appearance::with(bits, type, field, value));
    return must(
        decode_still(packed.vehicle, {description, depict(description, type, bits), 0}, bits));
  }

  static std::size_t triangles(const Packed& packed, const Fields& fields = {}) {
    return shown(packed, fields).model.mesh->triangle_count();
  }

  static int red_of(const Packed& packed, const Fields& fields = {}) {
    return shown(packed, fields).model.textures.at(0)->rgba.at(0);
  }

  std::filesystem::path toml(const std::string& model, const std::string& tables,
                             const std::string& type = "1.1.0.1.0.0.0") const {
    return write("vehicle.toml",
                 fmt::format("entity_type = '{}'\n[model]\nfile = '{}'\n{}", type, model, tables));
  }

  flt::Database db;
  GltfWriter gltf;
};

TEST_F(Features, AFieldThatIsUnknownOrOfAnotherDomainFailsWithItsLineAndTheValidNames) {
  write("a.obj", obj_box("hull", {-1, 0, -3}, {1, 2, 3}));
  const auto complaint = [&](const std::string& table, const std::string& when,
                             const std::string& type) {
    const auto result = attempt(
        toml("a.obj", fmt::format("[[{}]]\nname = 'hull'\nwhen = {}\n", table, when), type));
    return result ? "" : result.error().message();
  };
  for (const char* table : {"switch", "livery", "light", "clip", "state"}) {
    const std::string unknown = complaint(table, "'headlamps'", "1.1.0.1.0.0.0");
    EXPECT_TRUE(contains(unknown, "vehicle.toml:6"));
    EXPECT_TRUE(contains(unknown, "head_lights"));
    const std::string foreign = complaint(table, "{ hatch = 'open' }", "1.2.0.1.0.0.0");
    EXPECT_TRUE(contains(foreign, "vehicle.toml:6"));
    EXPECT_TRUE(contains(foreign, "an aircraft"));
    EXPECT_TRUE(contains(foreign, "canopy"));
  }
  EXPECT_TRUE(contains(complaint("switch", "{ hatch = 'ajar' }", "1.1.0.1.0.0.0"), "popped"));
}

TEST_F(Features, AThrownTrackStaysOffWhenTheTurretIsHit) {
  write("a.obj", obj_box("hull", {-1, 0, -3}, {1, 2, 3}) + obj_box("belt", {1, 0, -3}, {2, 1, 3}) +
                     obj_box("cupola", {0, 2, 0}, {1, 3, 1}));
  const Packed packed = pack(toml("a.obj", R"([[switch]]
name = "belt"
when = { mobility_kill = false }
[[switch]]
name = "cupola"
when = { firepower_kill = false })"));

  EXPECT_EQ(packed.states(), "intact=36");
  EXPECT_TRUE(near(shown(packed, {{"mobility_kill", "true"}}).model.mesh->bounds().max, {1, 3, 3}));
  EXPECT_TRUE(near(shown(packed, {{"mobility_kill", "true"}, {"firepower_kill", "true"}})
                       .model.mesh->bounds()
                       .max,
                   {1, 2, 3}));
  EXPECT_EQ(triangles(packed, {{"mobility_kill", "true"}, {"damage", "destroyed"}}), 24);
}

TEST_F(Features, FourLiveriesAndTwentySwitchesCostLittleMoreThanTheirImagesAndGeometry) {
  std::mt19937 random{1};
  const auto noise = [&] {
    Image image{128, 128, Bytes(4UL * 128 * 128, 255)};
    for (std::size_t i = 0; i < image.rgba.size(); i += 4)
      image.rgba[i] = image.rgba[i + 1] = static_cast<std::uint8_t>(random() % 64 + i / 512);
    return image;
  };
  // The sample tank with its sounds and effects, and switches and liveries other than its own.
  std::filesystem::copy(
      build_path("share/repnet/samples/tank"), write("vehicle.toml", "").parent_path(),
      std::filesystem::copy_options::recursive | std::filesystem::copy_options::overwrite_existing);
  const std::string own = read_text(folder / "in/vehicle.toml");
  const std::string sounds = own.substr(own.find("[[sound]]"));

  // Half are shown at rest, and half are not.
  std::string tables;
  std::string hidden;
  const std::array nodes{"hatch",        "exhaust",    "engine_deck",
                         "thrown_track", "track_left", "track_right"};
  for (std::size_t i = 0; i < 20; ++i) {
    const std::string node = i < nodes.size()
                                 ? nodes.at(i)
                                 : fmt::format("wheel_{}_{}", i < 13 ? "left" : "right", i % 7 + 1);
    tables +=
        fmt::format("[[switch]]\nname = '{}'\nwhen = {{ {} = {} }}\n", node, 6 + i, i % 2 == 0);
    if (i % 2 == 0) hidden += "'" + node + "', ";
  }
  const Packed plain = pack(toml("tank.glb", "exclude = [" + hidden + "]\n" + sounds));
  for (const std::string scheme : {"desert", "winter", "forest", "other"}) {
    write(scheme + ".png", as_text(must(encode_png(noise()))));
    tables += fmt::format(
        "[[livery]]\nname = '{0}'\nwhen = {{ camouflage = '{0}' }}\ntextures = {{ camouflage = "
        "'{0}.png' }}\n",
        scheme);
  }
  const Packed dressed = pack(toml("tank.glb", tables + sounds));

  const Description& description = dressed.description();
  ASSERT_EQ(description.switches.size(), 20);
  ASSERT_EQ(description.liveries.size(), 4);
  std::set<BlobIndex> extras;
  for (const Livery& livery : description.liveries) {
    EXPECT_TRUE(livery.materials.empty()) << "a repaint costs only its images";
    for (const Livery::Swap& swap : livery.images) extras.insert(swap.to);
  }
  for (const Switch& one : description.switches) {
    if (one.geometry.empty()) continue;
    // A blob for each level at the most, whatever the state or the livery.
    ASSERT_EQ(one.geometry.size(), 1);
    for (const Level& level : one.geometry[0].levels) extras.insert(level.mesh);
  }
  std::uint64_t allowed = plain.report.bytes;
  for (const BlobIndex blob : extras) allowed += dressed.vehicle.blob(blob).size();
  EXPECT_LE(dressed.report.bytes, allowed * 105 / 100);
  EXPECT_LE(dressed.report.bytes, allowed + 6500) << "what lists them is the same for any vehicle";
  for (std::size_t state = 0; state < description.states.size(); ++state)
    EXPECT_LE(encode_first_picture({dressed.vehicle.root,
                                    dressed.vehicle.blob(first_picture_mesh(description, state))})
                  .size(),
              8000);
}

TEST_F(Features, AnOpenFlightSwitchFollowsTheFieldThatItIsNamedFor) {
  const flt::Records hull = db.box({-1, -3, 0}, {1, 3, 2});
  const flt::Records shut = flt::group("closed", db.box({0, 0, 2}, {1, 1, 2.1}));
  const flt::Records open = flt::group("open", db.box({0, 0, 2}, {1, 0.1, 3}));
  const Packed packed =
      pack(write("a.flt", db.file(hull + flt::choice("sw_hatch", 2, shut + open))));

  EXPECT_EQ(packed.warnings(), "");
  EXPECT_EQ(packed.states(), "intact=24");
  EXPECT_NEAR(shown(packed).model.mesh->bounds().max.y, 2.1, 0.01);
  EXPECT_NEAR(shown(packed, {{"hatch", "open"}}).model.mesh->bounds().max.y, 3, 0.01);
  EXPECT_EQ(triangles(packed, {{"hatch", "open"}}), 24);
}

TEST_F(Features, OpenFlightLightPointsKeepTheirColourDirectionAndFlashing) {
  options.entity_types = {{1, 2}};
  const flt::Records hull = db.box({-1, -3, 0}, {1, 3, 2});
  const flt::Records steady = db.light("nav_light", {-1, 2, 1});
  const flt::Records flashing = db.light("p1", {0, 0, 2}, 2);
  const Packed packed = pack(write("a.flt", db.file(hull + steady + flashing)));

  EXPECT_EQ(packed.warnings(), "");
  EXPECT_TRUE(shown(packed).lights.empty());
  const Light port = shown(packed, {{"navigation_lights", "true"}}).lights.at(0);
  EXPECT_TRUE(near(port.place.position, {1, 1, 2}));
  EXPECT_TRUE(near(port.place.direction, {0, 0, 1}));
  EXPECT_TRUE(near(port.colour, {1, 0, 0}));
  EXPECT_NEAR(port.cone_deg, 60, 0.1);
  const Light beacon = shown(packed, {{"anti_collision_lights", "true"}}).lights.at(0);
  EXPECT_NEAR(beacon.period_s, 2, 0.001);
  EXPECT_NEAR(beacon.flash_s, 0.5, 0.001);
}

TEST_F(Features, CdbSkinsAreLiveriesAndItsAttachPointsAreStations) {
  db.textures = {"D601_S004_T001_W02_hull.png"};
  write(db.textures[0], plain_png(40));
  write("D601_S005_T001_W02_hull.png", plain_png(220));
  write("D601_S052_T001_W02_hull.png", plain_png(99));
  const flt::Records hull = db.box({-1, -3, 0}, {1, 3, 2}, {.texture = 0});
  const Packed packed = pack(
      write("a.flt", db.file(hull + flt::group("rail", "", "<CDB:Point name=\"Attach_Point\"/>"))));

  EXPECT_EQ(packed.warnings(), "");
  EXPECT_EQ(packed.description().liveries.size(), 1) << "a layer is no paint";
  EXPECT_NEAR(red_of(packed), 40, 4);
  EXPECT_NEAR(red_of(packed, {{"camouflage", "desert"}}), 220, 4);
  ASSERT_EQ(packed.description().stations.size(), 1);
  EXPECT_TRUE(near(packed.description().stations[0].place.direction, {0, 0, 1}));
}

TEST_F(Features, FlightGearsSelectsFollowTheGearAndWhatRestHidesStaysHidden) {
  const auto when = [](std::string_view test, std::string_view property, std::string_view value) {
    return element("condition",
                   element(test, element("property", property) + element("value", value)));
  };
  write("plane.ac", ac_model({{"hull"}, {"leg", 2}, {"chute", 4}, {"chocks", 6}}));
  write("plane.xml",
        property_list(
            "<path>plane.ac</path>" +
            animation("select", {"leg"}, when("less-than", "velocities/true-airspeed-kt", "190")) +
            animation("select", {"chute"}, when("greater-than", "sim/model/chute", "0.5")) +
            animation("select", {"chocks"}, when("less-than", "velocities/groundspeed-kt", "1"))));
  const Packed packed = pack("plane.xml");

  EXPECT_NEAR(shown(packed).model.mesh->bounds().min.z, -3, 0.01);
  EXPECT_NEAR(shown(packed, {{"gear_down", "false"}}).model.mesh->bounds().min.z, -1, 0.01);
  EXPECT_TRUE(contains(packed.warnings(), "'chute'"));
}

TEST_F(Features, FlightGearsLiveryFilesAreWornOnceTheyHaveACondition) {
  write("plane.ac", ac_model({{"hull", 0, 0, 0, "grey.png"}}));
  write("grey.png", plain_png(100));
  write("Liveries/sand.png", plain_png(230));
  write("Liveries/sand.xml", property_list("<sim><model><livery><name>Gulf</name><texture>Liveries/"
                                           "sand.png</texture></livery></model></sim>"));
  write("plane.xml",
        property_list(
            "<path>plane.ac</path>" +
            animation("material", {"hull"},
                      "<property-base>sim/model/livery</property-base><texture-prop>texture</"
                      "texture-prop><texture>grey.png</texture>")));
  EXPECT_TRUE(contains(pack("plane.xml").warnings(), "'Gulf'"));

  const Packed packed =
      pack(toml("plane.xml", "[[livery]]\nname = 'Gulf'\nwhen = 'camouflage'", "1.2.0.1.0.0.0"));

  EXPECT_EQ(packed.warnings(), "");
  EXPECT_NEAR(red_of(packed), 100, 4);
  EXPECT_NEAR(red_of(packed, {{"camouflage", "true"}}), 230, 4);
}

TEST_F(Features, AGltfSpotLightIsAHeadlightAndItsLensGlowsOnlyWhenItIsOn) {
  gltf.json["extensionsUsed"] = {"KHR_lights_punctual"};
  gltf.json["extensions"]["KHR_lights_punctual"]["lights"][0] = {
      {"type", "spot"}, {"intensity", 700}, {"spot", {{"outerConeAngle", 0.5}}}};
  gltf.show({{"mesh", gltf.mesh(toy_box({-1, 0, -3}, {1, 2, 3}))}});
  gltf.show({{"mesh", gltf.mesh(toy_box({0, 1, -3.1}, {0.2, 1.2, -3}),
                                {{"name", "lens"}, {"emissiveFactor", {1, 0, 0}}})}});
  gltf.show({{"translation", {0, 1, 3}},
             {"rotation", {0, 1, 0, 0}},
             {"extensions", {{"KHR_lights_punctual", {{"light", 0}}}}}});
  write("a.glb", gltf.glb());
  const Packed packed =
      pack(toml("a.glb", "[[light]]\nname = 'stop'\nwhen = 'brake_lights'\nmaterials = ['lens']"));
  const auto glow = [&](const Fields& fields) {
    const Still still = shown(packed, fields);
    return std::ranges::find(still.model.mesh->materials, "lens", &Material::name)->emissive;
  };

  EXPECT_EQ(packed.warnings(), "");
  const Light head = shown(packed, {{"head_lights", "true"}}).lights.at(0);
  EXPECT_TRUE(near(head.place.direction, {0, 0, 1}));
  EXPECT_EQ(head.intensity_cd, 700);
  EXPECT_NEAR(head.cone_deg, 57.3, 0.1);
  EXPECT_TRUE(head.is_beam);
  EXPECT_TRUE(near(glow({}), {0, 0, 0}));
  EXPECT_TRUE(near(glow({{"brake_lights", "true"}}), {1, 0, 0}));
}

TEST_F(Features, AGltfClipThatIsNamedForAFieldMovesItsNodesInTheirOrder) {
  gltf.show({{"mesh", gltf.mesh(toy_box({-1, 2, -3}, {1, 4, 3}))}});
  gltf.show({{"name", "strut"}, {"mesh", gltf.mesh(toy_box({0, 0, 0}, {0.2, 2, 0.2}))}});
  const std::size_t times = gltf.accessor(std::vector<float>{0, 1, 2}, "SCALAR");
  const std::size_t places =
      gltf.accessor(std::vector<glm::vec3>{{0, 0, 0}, {0, 0, 0}, {0, 2, 0}}, "VEC3");
  GltfWriter::Json clip{{"name", "GearRetract"}};
  clip["samplers"][0] = {{"input", times}, {"output", places}};
  clip["channels"][0] = {{"sampler", 0}, {"target", {{"node", 1}, {"path", "translation"}}}};
  gltf.add("animations", clip);
  const Packed packed = pack(write("a.glb", gltf.glb()));

  EXPECT_EQ(packed.warnings(), "");
  EXPECT_NEAR(shown(packed).model.mesh->bounds().min.y, 0, 0.01);
  EXPECT_NEAR(shown(packed, {{"gear_down", "false"}}).model.mesh->bounds().min.y, 2, 0.01);
  const Animations clips = must(decode_clips(packed.vehicle, 0));
  const std::vector<PartValue> record{{part_class::landing_gear, Metric::position, 0.25}};
  std::array<glm::mat4, 1> pose{};
  pose_parts(packed.description().parts, {.values = record, .animations = &clips}, pose);
  EXPECT_NEAR(pose[0][3].y, 1, 0.01) << "it waits for half of the clip";
}

TEST_F(Features, AWheelThatWasModelledSteeredRollsAboutItsOwnAxle) {
  gltf.show({{"mesh", gltf.mesh(toy_box({-1, 0.5, -3}, {1, 2, 3}))}});
  const float half = glm::radians(15.0F);
  gltf.show({{"name", "wheel_front_left"},
             {"translation", {1.4, 0.5, 2}},
             {"rotation", {0, std::sin(half), 0, std::cos(half)}},
             {"mesh", gltf.mesh(toy_box({-0.1, -0.5, -0.5}, {0.1, 0.5, 0.5}))}});
  const Packed packed = pack(write("a.glb", gltf.glb()));

  const Joint& roll = packed.part("wheel_front_left").joints.back();
  EXPECT_NEAR(roll.per_metre, -2, 0.01);
  EXPECT_TRUE(near(roll.axis, {-0.866, 0, 0.5}));
}

}  // namespace
}  // namespace repnet::test
