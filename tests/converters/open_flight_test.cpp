#include "converters/open_flight.hpp"

#include <algorithm>
#include <glm/trigonometric.hpp>

#include "converters/workbench.hpp"

// A point (x, y, z) of these files is (-x, z, y) in model axes.

namespace repnet::test {
namespace {

using namespace flt;

class OpenFlight : public Workbench {
 protected:
  Records hull() { return group("body", db.box({-2, -3, 0}, {2, 3, 1})); }

  /// As many boxes, side by side, so that a count of triangles tells which node is on show.
  Records boxes(int count) {
    Records all;
    for (int i = 0; i < count; ++i) all += db.box({2 * i, -3, 0}, {2 * i + 1, 3, 1});
    return all;
  }

  /// The pivots are in the DOF records, and the vertices in the database's own coordinates.
  Records tank() {
    const Records gun = dof("d2", {.origin = {0.5, 1.5, 1.5}, .pitch = {-5, 20}},
                            db.box({0.4, 1.5, 1.4}, {0.6, 5, 1.6}), "@dis articulated_part 4416");
    return hull() + dof("d1", {.origin = {0.5, 0.25, 1}, .yaw = {-90, 45}},
                        db.box({-1, -1, 1}, {1.5, 1.5, 2}) + gun, "@DIS ARTICULATED_PART 4096");
  }

  Packed pack_nodes(const Records& nodes) { return pack(write("model.flt", db.file(nodes))); }

  Database db;
};

glm::vec3 posed(const Packed& packed, std::size_t part, PartValue value, const glm::vec3& point) {
  std::vector<glm::mat4> transforms(packed.description().parts.size());
  pose_parts(packed.description().parts, {&value, 1}, 0, transforms);
  return transforms.at(part) * glm::vec4{point, 1};
}

TEST_F(OpenFlight, TakesPivotsAndLimitsFromDofRecordsAndClassesFromComments) {
  const Packed packed = pack_nodes(tank());

  ASSERT_EQ(packed.parts(), "d1=4096 d1/d2=4416");
  EXPECT_EQ(packed.warnings(), "");
  EXPECT_TRUE(near(packed.part("d1").pivot, {-0.5, 1, 0.25}));
  EXPECT_TRUE(near(packed.part("d2").pivot, {-0.5, 1.5, 1.5}));
  EXPECT_TRUE(near(packed.bounds_of("d2").centre(), {-0.5, 1.5, 3.25}));
  // OpenFlight's yaw turns left, and DIS azimuth turns right.
  const Joint& azimuth = packed.part("d1").joints.at(0);
  EXPECT_NEAR(glm::degrees(azimuth.limits.value().min), -45, 0.01);
  EXPECT_NEAR(glm::degrees(azimuth.limits.value().max), 90, 0.01);

  const glm::vec3 muzzle{-0.5, 1.5, 5};
  EXPECT_TRUE(near(posed(packed, 1, {4096, Metric::azimuth, glm::radians(90.0F)}, muzzle),
                   {-5.25, 1.5, 0.25}));
  EXPECT_TRUE(near(posed(packed, 1, {4416, Metric::elevation, glm::radians(60.0F)}, muzzle),
                   {-0.5, 1.5 + 3.5 * 0.342, 1.5 + 3.5 * 0.940}))
      << "it stops at 20 degrees";
}

TEST_F(OpenFlight, TurnsAPartAboutTheAxesOfItsOwnFrame) {
  const Hinge along_the_hull{
      .origin = {1, 0, 1}, .x_axis = {0, 1, 0}, .y_axis = {-1, 0, 0}, .pitch = {0, 90}};
  const Packed packed =
      pack_nodes(hull() + dof("dof_hatch", along_the_hull, db.box({0, -1, 1}, {1, 1, 1.1})));

  ASSERT_EQ(packed.parts(), "dof_hatch=3232");
  const Joint& joint = packed.part("dof_hatch").joints.at(0);
  EXPECT_TRUE(
      near(posed(packed, 0, {3232, joint.metric, glm::radians(90.0F)}, {0, 1, 0}), {-1, 2, 0}));
}

TEST_F(OpenFlight, ConvertsTheHeadersUnitsUnlessOthersAreGiven) {
  db.units = Units::feet;
  const Packed packed = pack_nodes(tank());
  EXPECT_TRUE(near(packed.report.extent_m, glm::vec3{8, 4, 2} * 0.3048F));
  EXPECT_TRUE(near(packed.part("d2").pivot, glm::vec3{-0.5, 1.5, 1.5} * 0.3048F));

  options.metres_per_unit = 1;
  const Packed relabelled = pack("model.flt");
  EXPECT_TRUE(near(relabelled.report.extent_m, {8, 4, 2}));
  EXPECT_TRUE(near(relabelled.part("d2").pivot, {-0.5, 1.5, 1.5}));
}

TEST_F(OpenFlight, FollowsExternalReferencesWithTheirOwnUnitsAndTextures) {
  Database wheel{.units = Units::inches, .textures = {"tyre.png"}};
  write("parts/wheel.flt", wheel.file(wheel.box({-5, -20, -20}, {5, 20, 20}, {.texture = 0})));
  write("parts/tyre.png", plain_png(30));
  Database kit;
  write("parts/kit.flt", kit.file(group("mast", kit.box({0, 0, 1}, {0.1, 0.1, 3})) +
                                  group("tent", kit.box({0, 0, 0}, {9, 9, 9}))));

  const Packed packed =
      pack_nodes(hull() + reference(R"(D:\db\Parts\WHEEL.FLT)", {-2, 2, 0}) +
                 reference("parts/wheel.flt", {2, 2, 0}) + reference("parts/kit.flt<mast>"));

  EXPECT_EQ(packed.warnings(), "");
  EXPECT_EQ(packed.states(), "intact=48");
  EXPECT_EQ(packed.report.textures, 1U);
  EXPECT_TRUE(near(packed.report.extent_m, {6, 4.254, 3.508}));
  ASSERT_EQ(packed.parts(), "wheel=9120 wheel#2=9152");
  EXPECT_TRUE(near(packed.part("wheel").pivot, {2, 0, 2}));
  EXPECT_EQ(must(convert::find_sources(folder / "in")).size(), 1U);
}

TEST_F(OpenFlight, WarnsOfAMissingReferenceAndRefusesALoop) {
  EXPECT_TRUE(contains(pack_nodes(hull() + reference("gun.flt")).warnings(),
                       "missing_file: model.flt: an external reference is left out: 'gun.flt'"));
  write("gun.flt", Database{}.file(reference("model.flt")));
  EXPECT_TRUE(fails(attempt("model.flt"), Errc::malformed, "leads back"));
}

TEST_F(OpenFlight, ReadsTheCommentsOfEachConvention) {
  for (const char* comment : {
           "@dis articulated_part 4096",
           "Made in 1998\r\n@DIS   Articulated_Part  4107\r\n",
           "@dis articulated_part 4096 0 0 -180 0 0 180",
           "@dis articulated_part primary_turret_1",
           R"(<CDB:Articulation name="Turret" id="4096"/>)",
       }) {
    const Records top = dof("d1", {.origin = {0, 0, 1}}, db.box({-1, -1, 1}, {1, 1, 2}), comment);
    EXPECT_EQ(pack_nodes(hull() + top).parts(), "d1=4096") << comment;
  }
}

TEST_F(OpenFlight, BelievesACommentOverAName) {
  const Records top =
      dof("turret", {}, db.box({-1, -1, 1}, {1, 1, 2}), "@dis articulated_part 5376");
  EXPECT_EQ(pack_nodes(hull() + top).parts(), "turret=5376");
}

TEST_F(OpenFlight, TakesStatesFromADamageSwitch) {
  const auto three = [&](const char* a, const char* b, const char* c) {
    return group("g1", boxes(3), a) + group("g2", boxes(2), b) + group("g3", boxes(1), c);
  };
  const std::string wanted = "intact=36 damaged=24 destroyed=12";
  EXPECT_EQ(pack_nodes(choice("sw", 3, three("", "", ""), "@dis switch damage")).states(), wanted);
  EXPECT_EQ(pack_nodes(choice("sw", 3, three("", "", ""),
                              "<CDB:Switch name=\"Damage_State\"><Damage_Level>25 90"
                              "</Damage_Level></CDB:Switch>"))
                .states(),
            wanted);
  EXPECT_EQ(
      pack_nodes(choice("sw", 3, three("@dis state 3", "@dis state 1,2", "@dis state 0"))).states(),
      "intact=12 damaged=24 destroyed=36");
  EXPECT_EQ(
      pack_nodes(choice("sw", 2, group("wreck", boxes(1)) + group("good", boxes(2)))).states(),
      "intact=24 destroyed=12");
}

TEST_F(OpenFlight, LeavesOtherSwitchesAsSavedAndSaysWhatTheyHide) {
  const Packed packed = pack_nodes(choice(
      "lamps", 2, group("off", boxes(1), "@dis state 0") + group("on", boxes(2), "@dis state 1")));

  EXPECT_EQ(packed.states(), "intact=12");
  EXPECT_TRUE(contains(packed.warnings(), "no state shows 'on', under the switch 'lamps'"));
  EXPECT_EQ(command("model.flt", {"--strict"}).status, 1);
  EXPECT_EQ(command("model.flt", {"--strict", "--exclude", "lamps/on"}).status, 0);
}

TEST_F(OpenFlight, TurnsFlipBooksThatAreRotorsAndWarnsOfOthers) {
  const auto book = [&](const char* name, const glm::dvec3& min, const glm::dvec3& max) {
    return flip_book(name, group("f1", db.box(min, max)) + group("f2", db.box(min, max)));
  };
  const Records tail = book("g2", {0.2, -7, 1}, {0.25, -5, 3});
  const Packed helicopter = pack_nodes(hull() + tail + book("g1", {-5, -4, 2.5}, {5, 6, 2.6}));
  EXPECT_EQ(helicopter.parts(), "g2=1216 g1=1184");
  EXPECT_TRUE(near(helicopter.part("g1").pivot, {0, 2.55, 1}));
  EXPECT_EQ(helicopter.warnings(), "");

  const Packed boat_with_flag = pack_nodes(hull() + tail);
  EXPECT_EQ(boat_with_flag.parts(), "");
  EXPECT_TRUE(contains(boat_with_flag.warnings(), "keeps its first frame and loses 'f2'"));
}

TEST_F(OpenFlight, SamplesLevelsThatEachPartHasItsOwnRangesFor) {
  const Records body = lod(0, 300, boxes(4)) + lod(300, 2000, boxes(2));
  const Records turret = dof("turret", {}, lod(0, 100, db.box({0, -1, 1}, {1, 1, 2})));
  const Packed packed = pack_nodes(body + turret);

  EXPECT_EQ(packed.states(), "intact=60");
  EXPECT_EQ(packed.report.states[0].source_levels, 3U);
  EXPECT_EQ(packed.warnings(), "");
}

TEST_F(OpenFlight, KeepsTwoSidedFacesTransparencyAndVertexColours) {
  const Model model = pack_nodes(db.box({0, 0, 0}, {1, 4, 1}, {.two_sided = true}) +
                                 db.box({2, 0, 0}, {3, 4, 1}, {.transparency = 0x4000}) +
                                 db.box({4, 0, 0}, {5, 4, 1}, {.vertex_colours = true}))
                          .finest();

  ASSERT_EQ(model.mesh->primitives.size(), 3U);
  for (const Primitive& box : model.mesh->primitives) {
    const Material& material = model.mesh->materials[box.material];
    const int which = static_cast<int>((0.5F - box.positions[0].x) / 2);
    EXPECT_EQ(material.two_sided, which == 0);
    EXPECT_EQ(material.alpha == Material::Alpha::blend, which == 1);
    EXPECT_NEAR(material.colour.a, which == 1 ? 0.75 : 1, 0.01);
    for (std::size_t i = 0; which == 2 && i < box.positions.size(); ++i) {
      const float height = box.positions[i].y;
      EXPECT_TRUE(near(box.colours.at(i), {1 - height, 0, height}, 0.02F));
    }
  }
}

TEST_F(OpenFlight, FindsATextureHoweverItsPathIsWritten) {
  write("Textures/Désert camo.png", plain_png(200));
  write("Textures/old/Désert camo.png", plain_png(10));
  std::optional<Checksum> clean;
  for (const char* path : {
           "Textures/Désert camo.png",
           "textures/DÉSERT CAMO.PNG",
           R"(.\Textures\Désert camo.png)",
           R"(C:\Users\modeller\db/textures\désert camo.png)",
           "/usr/people/modeller/Désert camo.png",
           "D\xE9sert camo.png",
           "De\u0301sert camo.png",
       }) {
    db = {.textures = {path}};
    const Packed packed = pack_nodes(db.box({0, 0, 0}, {2, 4, 1}, {.texture = 0}));
    EXPECT_EQ(packed.warnings(), "") << path;
    EXPECT_NEAR(packed.finest().textures.at(0)->rgba[0], 200, 8) << path;
    if (!clean) clean = packed.vehicle.checksum();
    EXPECT_EQ(packed.vehicle.checksum(), *clean) << path;
  }
}

TEST_F(OpenFlight, RefusesAFileCutShortAnywhere) {
  const std::string whole = db.file(tank());
  for (const std::size_t size : {0UL, 100UL, 324UL, whole.size() / 2, whole.size() * 84 / 100,
                                 whole.size() - 4, whole.size() - 1}) {
    EXPECT_TRUE(fails(attempt(write("cut.flt", whole.substr(0, size))), Errc::malformed,
                      size == 0 ? "cut.flt" : "truncated"))
        << size;
  }
  write("model.flt", Database{}.file(reference("cut.flt")));
  EXPECT_TRUE(fails(attempt("model.flt"), Errc::malformed, "cut.flt: the file is truncated"));
}

}  // namespace
}  // namespace repnet::test
