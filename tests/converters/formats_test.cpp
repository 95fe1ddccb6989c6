#include <fmt/format.h>

#include <algorithm>
#include <glm/trigonometric.hpp>

#include "converters/open_flight.hpp"
#include "converters/workbench.hpp"

namespace repnet::test {
namespace {

namespace fs = std::filesystem;

/// Y is up and z is forward, as in model axes.
std::string tank_obj() {
  return obj_box("hull", {-2, 0, -3}, {2, 1, 3}) + obj_box("Turret", {-1, 1, -1}, {1, 2, 1}) +
         obj_box("gun_barrel", {-0.1, 1.4, 1}, {0.1, 1.6, 5});
}

/// A two-sided deck and a one-sided aerial. Y is up and x is aft.
constexpr std::string_view boat_ac = R"(AC3Db
MATERIAL "gris" rgb 1 1 1 amb 1 1 1 emis 0 0 0 spec 0 0 0 shi 0 trans 0
OBJECT world
kids 2
OBJECT poly
name "deck"
texture "Maps\pont été.PNG"
numvert 3
-5 0 0
5 0 2
5 0 -2
numsurf 1
SURF 0x20
mat 0
refs 3
0 0 0
1 1 0
2 0 1
kids 0
OBJECT poly
name "antenne é"
numvert 3
1 1 0
3 1 0
2 2 0
numsurf 1
SURF 0x00
mat 0
refs 3
0 0 0
1 0 0
2 0 0
kids 0
)";

constexpr std::string_view boat_xml = R"(<?xml version="1.0"?>
<PropertyList>
  <path>boat.ac</path>
  <animation>
    <type>rotate</type>
    <object-name>antenne é</object-name>
    <property>/sim/radar/elapsed-sec</property>
    <factor>90</factor>
    <center><x-m>2</x-m><y-m>0.5</y-m><z-m>1</z-m></center>
    <axis><z>1</z></axis>
  </animation>
</PropertyList>
)";

constexpr std::string_view wedge_dae = R"(<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><unit name="inch" meter="0.0254"/><up_axis>Z_UP</up_axis></asset>
<library_geometries><geometry id="g"><mesh>
<source id="p"><float_array id="a" count="9">0 -100 0 50 100 0 -50 100 40</float_array>
<technique_common><accessor source="#a" count="3" stride="3"><param name="X" type="float"/>
<param name="Y" type="float"/><param name="Z" type="float"/></accessor></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles>
</mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="s"><node name="coque é"><instance_geometry url="#g"/></node>
</visual_scene></library_visual_scenes><scene><instance_visual_scene url="#s"/></scene>
</COLLADA>
)";

class Formats : public Workbench {
 protected:
  Formats() { write("maps/pont été.png", plain_png(200)); }

  void expect_alike_however_saved(const fs::path& source, const std::string& file) const {
    const Packed clean = pack(source);
    EXPECT_EQ(clean.warnings(), "") << file;
    const std::string text = read_text(folder / ("in/" + file));
    for (const auto& [how, bytes] : as_people_save(text)) {
      write(file, bytes);
      EXPECT_EQ(pack(source).vehicle.checksum(), clean.vehicle.checksum()) << file << ": " << how;
    }
    write(file, text);
  }

  void expect_refused_when_cut_short(const fs::path& file) const {
    const std::string whole = read_text(file);
    const fs::path cut =
        write("cut" + file.extension().string(), whole.substr(0, whole.size() * 2 / 3));
    EXPECT_FALSE(attempt(cut)) << cut;
  }
};

TEST_F(Formats, OpenSceneGraphsOwnKeepPartsStatesLevelsAndTextures) {
  REPNET_REQUIRE(is_installed("osgconv"), "the package openscenegraph");
  using namespace flt;
  Database db{.textures = {"paint.png"}};
  write("paint.png", plain_png(200));
  const Records hull = db.box({-2, -3, 0}, {2, 3, 1}, {.texture = 0});
  const Records turret =
      dof("d1", {.origin = {0, 1, 1}}, db.box({-1, 0, 1}, {1, 2, 2}), "@dis articulated_part 4096");
  const fs::path source = write(
      "tank.flt",
      db.file(choice("damage", 2, group("a", hull + lod(0, 500, turret)) + group("b", hull))));

  for (const std::string format : {"ive", "osg", "osgt", "osgb"}) {
    SCOPED_TRACE(format);
    const fs::path file = fs::path{source}.replace_extension(format);
    ASSERT_EQ(run({"env", "OSG_OPTIMIZER=OFF", "osgconv", source, file}).status, 0);
    const Packed packed = pack(file);
    EXPECT_EQ(packed.states(), "intact=24 destroyed=12");
    EXPECT_EQ(packed.report.states[0].source_levels, 2U);
    ASSERT_EQ(packed.parts(), "d1=4096");
    EXPECT_TRUE(near(packed.part("d1").pivot, {0, 1, 1}));
    EXPECT_NEAR(packed.finest().textures.at(0)->rgba[0], 200, 8);
    expect_refused_when_cut_short(file);
    if (format == "osg" || format == "osgt") expect_alike_however_saved(file, file.filename());
  }
}

TEST_F(Formats, AssimpsKeepTrianglesSizePartsAndTextures) {
  REPNET_REQUIRE(is_installed("assimp"), "the package assimp-utils");
  write("paint.png", plain_png(200));
  write("tank.mtl", "newmtl m\nKd 1 1 1\nmap_Kd paint.png\n");
  const fs::path source = write("tank.obj", "mtllib tank.mtl\nusemtl m\n" + tank_obj());
  options.up = convert::Axis::y;  // The exporter turns and scales nothing.
  options.forward = convert::Axis::z;
  options.metres_per_unit = 1;

  // The FBX is text, because Assimp 5.2 cannot read the binary FBX that it writes.
  for (const auto& [format, exporter] : {std::pair{"glb", "-fglb2"},
                                         {"gltf", "-fgltf2"},
                                         {"fbx", "-ffbxa"},
                                         {"dae", "-fcollada"},
                                         {"3ds", "-f3ds"}}) {
    SCOPED_TRACE(format);
    const fs::path file = fs::path{source}.replace_extension(format);
    ASSERT_EQ(run({"assimp", "export", source, file, exporter, "-tri"}).status, 0);
    const Packed packed = pack(file);
    EXPECT_EQ(packed.states(), "intact=36");
    EXPECT_TRUE(near(packed.report.extent_m, {8, 4, 2}));
    EXPECT_TRUE(contains(packed.parts(), "=4096"));
    EXPECT_NEAR(packed.finest().textures.at(0)->rgba[0], 200, 8);
    expect_refused_when_cut_short(file);
  }
}

TEST_F(Formats, ColladaStatesItsUnitsAndItsUpAxis) {
  EXPECT_TRUE(near(pack(write("wedge.dae", wedge_dae)).report.extent_m, {5.08, 2.54, 1.016}));
  expect_alike_however_saved("wedge.dae", "wedge.dae");
}

TEST_F(Formats, Ac3dKeepsTwoSidedFacesAndFlightGearsPivots) {
  write("boat.xml", boat_xml);
  const Packed packed = pack(write("boat.ac", boat_ac));

  const Model model = packed.finest();
  for (const Primitive& piece : model.mesh->primitives) {
    EXPECT_EQ(model.mesh->materials[piece.material].two_sided, !piece.part);
  }
  ASSERT_EQ(packed.parts(), "antenne é=5376");
  const Part& radar = packed.description().parts[0];
  EXPECT_TRUE(near(radar.pivot, {-0.5, 1, -2}));
  EXPECT_EQ(radar.joints.at(0).metric, Metric::azimuth);
  EXPECT_NEAR(glm::degrees(radar.joints[0].idle_rate), -90, 0.01) << "anticlockwise from above";

  expect_alike_however_saved("boat.ac", "boat.ac");
  expect_alike_however_saved("boat.ac", "boat.xml");
  expect_refused_when_cut_short(folder / "in/boat.ac");
}

TEST_F(Formats, Ac3dPlacesTurnedObjectsAndTheirChildren) {
  const auto triangle = [](const char* placement, int reach, int children) {
    return fmt::format(
        "OBJECT poly\n{}\nnumvert 3\n0 0 0\n{} 0 0\n0 0 1\n"
        "numsurf 1\nSURF 0\nmat 0\nrefs 3\n0 0 0\n1 0 0\n2 0 0\nkids {}\n",
        placement, reach, children);
  };
  write("mast.ac", "AC3Db\nMATERIAL m rgb 1 1 1\nOBJECT world\nkids 1\n" +
                       triangle("rot 0 1 0 -1 0 0 0 0 1\nloc 10 0 0", 2, 1) +
                       triangle("loc 0 0 5", 3, 0));
  options.forward = convert::Axis::z;
  // As OpenSceneGraph, and so FlightGear, reads it.
  const Bounds bounds = pack("mast.ac").finest().mesh->bounds();
  EXPECT_TRUE(near(bounds.min, {10, 0, 0}));
  EXPECT_TRUE(near(bounds.max, {10, 3, 6}));
}

TEST_F(Formats, FlightGearMayNameALineAsAnAxis) {
  std::string model{boat_ac};
  model.replace(model.find("kids 2"), 6, "kids 3");
  write("boat.ac", model +
                       "OBJECT poly\nname \"hinge\"\nloc 1 0 0\nnumvert 2\n0 1 0\n2 1 0\n"
                       "numsurf 1\nSURF 0x02\nmat 0\nrefs 2\n0 0 0\n1 0 0\nkids 0\n");
  write("boat.xml",
        "<PropertyList><animation><type>rotate</type><object-name>antenne é</object-name>"
        "<axis><object-name>hinge</object-name></axis></animation></PropertyList>");
  const Packed packed = pack("boat.ac");
  EXPECT_EQ(packed.warnings(), "");
  EXPECT_TRUE(near(packed.part("antenne é").pivot, {0, 1, -2}));
  EXPECT_EQ(packed.part("antenne é").joints.at(0).metric, Metric::rotation);

  EXPECT_TRUE(contains(pack(write("boat.ac", model)).warnings(), "1 fewer objects than it counts"));
}

TEST_F(Formats, FlightGearsWheelsTakeTheirOwnSideAndDiscsTheirPropellersClass) {
  std::string model =
      "AC3Db\nMATERIAL m rgb 1 1 1 amb 1 1 1 emis 0 0 0 spec 0 0 0 shi 0 trans 0\n"
      "OBJECT world\nkids 6\n";
  std::string xml = "<PropertyList>";
  // FlightGear's y is right, and AC3D's z is left.
  const auto spin = [&](const char* name, int right, int pivot_right, const char* axis) {
    model += fmt::format(
        "OBJECT poly\nname \"{0}\"\nnumvert 3\n-1 0 {1}\n1 0 {1}\n0 1 {1}\n"
        "numsurf 1\nSURF 0\nmat 0\nrefs 3\n0 0 0\n1 0 0\n2 0 0\nkids 0\n",
        name, -right);
    xml += fmt::format(
        "<animation><type>spin</type><object-name>{0}</object-name>"
        "<center><y-m>{1}</y-m></center><axis><{2}>1</{2}></axis></animation>",
        name, pivot_right, axis);
  };
  spin("NoseWheel", 0, 0, "y");
  spin("RWheel", 1, 0, "y");
  spin("LWheel", -1, 0, "y");
  spin("prop-R", 3, 3, "x");
  spin("prop-L", -3, -3, "x");
  spin("prop-disc-R", 3, 3, "x");
  write("plane.xml", xml + "</PropertyList>");
  EXPECT_EQ(pack(write("plane.ac", model)).parts(),
            "NoseWheel=9184 RWheel=9152 LWheel=9120 prop-R=1312 prop-L=1280 prop-disc-R=1312");
}

TEST_F(Formats, ObjReadsAlikeHoweverItsFilesAreNamedAndSaved) {
  write("Char léger.MTL", "newmtl métal\nmap_Kd C:\\Mes modèles\\maps\\Pont été.png\n");
  const fs::path source =
      write("Char léger.OBJ", "mtllib char léger.mtl\nusemtl métal\n" + tank_obj());
  EXPECT_EQ(pack(source).finest().textures.size(), 1U);
  expect_alike_however_saved(source, "Char léger.OBJ");
  expect_alike_however_saved(source, "Char léger.MTL");
}

TEST_F(Formats, CommonNamesMakePartsButNamesThatOnlyMentionOneDoNot) {
  const Packed packed =
      pack(write("tank.obj", tank_obj() + obj_box("wheel_well", {1, 0, 1}, {2.1, 1, 2}) +
                                 obj_box("Wheel_back", {-2.2, 0, -3}, {-2, 1, -2}) +
                                 obj_box("Wheel_front", {-2.2, 0, 2}, {-2, 1, 3})));
  EXPECT_EQ(packed.parts(), "Turret=4096 Turret/gun_barrel=4416 Wheel_back=9216 Wheel_front=9152");
  EXPECT_TRUE(near(packed.part("Turret").pivot, {0, 1, 0}));
  EXPECT_TRUE(near(packed.part("gun_barrel").pivot, {0, 1.5, 1}));
  EXPECT_TRUE(contains(packed.report.notes.at(0), "guessed the pivot"));
}

TEST_F(Formats, StatesComeFromSiblingsUnlessOthersAreGiven) {
  const std::string box = obj_box("hull", {-2, 0, -3}, {2, 1, 3});
  write("m1_good.obj", tank_obj());
  write("M1-Damaged.obj", box + obj_box("dent", {0, 1, 0}, {1, 2, 1}));
  write("m1_destroyed.obj", box);
  write("m1_good_ir.obj", box);
  write("m1a2_burning.obj", box);
  const Packed packed = pack("m1_good.obj");
  EXPECT_EQ(packed.description().name, "m1");
  EXPECT_EQ(packed.states(), "intact=36 damaged=24 destroyed=12");
  EXPECT_EQ(packed.state("intact").infrared_levels.at(0).triangles, 12U);

  options.states = {{"destroyed", folder.write("elsewhere/wreck.obj", tank_obj())}};
  EXPECT_EQ(pack("m1_good.obj").states(), "intact=36 damaged=24 destroyed=36");
  options.no_siblings = true;
  EXPECT_EQ(pack("m1_good.obj").states(), "intact=36 destroyed=36");
}

TEST_F(Formats, AMissingWreckIsCharredAndMarkedAsDerived) {
  write("tank.mtl", "newmtl m\nmap_Kd pont été.png\n");
  const Packed packed = pack(write("tank.obj", "mtllib tank.mtl\nusemtl m\n" + tank_obj()));
  EXPECT_FALSE(packed.state("intact").derived);
  for (const char* name : {"destroyed", "burning"}) {
    EXPECT_TRUE(packed.state(name).derived);
    EXPECT_LT(packed.finest(name).textures.at(0)->rgba[0], 60);
  }
}

TEST_F(Formats, AWreckSharesTheMeshOfATexturedModelThatGlows) {
  write("tank.mtl", "newmtl m\nKe 0.3 0.3 0.3\nmap_Kd pont été.png\n");
  const Packed packed = pack(write("tank.obj", "mtllib tank.mtl\nusemtl m\n" + tank_obj()));
  EXPECT_EQ(packed.state("destroyed").levels.front().mesh,
            packed.state("intact").levels.front().mesh);
}

}  // namespace
}  // namespace repnet::test
