
#include "converters/flightgear_files.hpp"
#include "converters/workbench.hpp"

// FlightGear's (x, y, z) is the model's (-y, z, -x).

namespace repnet::test {
namespace {

class FlightGear : public Workbench {
 protected:
  FlightGear() { write("body.ac", ac_model({{"hull"}})); }

  void xml(const std::string& name, const std::string& content, std::string_view include = "") {
    write(name, property_list(content, include));
  }

  /// Packs plane.ac, of these objects, with these animations beside it.
  Packed animated(std::initializer_list<AcObject> objects, const std::string& animations) {
    xml("plane.xml", "<path>plane.ac</path>" + animations);
    return pack(write("plane.ac", ac_model(objects)));
  }

  static Bounds bounds(const Packed& packed) { return packed.finest().mesh->bounds(); }

  static int red_of(const Packed& packed) { return packed.finest().textures.at(0)->rgba.at(0); }

  static std::string when(std::string_view test, std::string_view property,
                          std::string_view value) {
    return element("condition",
                   element(test, element("property", property) + element("value", value)));
  }

  static constexpr const char* speed = "velocities/true-airspeed-kt";
};

TEST_F(FlightGear, SubModelsArePlacedByTheirOwnOffsetsAndThoseAboveThem) {
  write("Parts/wheel.ac", ac_model({{"tyre"}}));
  xml("Parts/leg.xml", "<path>wheel.ac</path><offsets><x-m>2</x-m></offsets>");
  xml("plane.xml", "<path>body.ac</path><offsets><z-m>10</z-m></offsets>" +
                       sub_model("parts\\LEG.xml",
                                 "<offsets><y-m>5</y-m><heading-deg>90</heading-deg></offsets>"));
  const Packed packed = pack("plane.xml");

  EXPECT_EQ(packed.warnings(), "");
  EXPECT_EQ(packed.states(), "intact=2");
  // The heading turns aft to the right, so the wheel lies from y = 7 to 8.
  EXPECT_TRUE(near(bounds(packed).min, {-8, 10, -1}));
  EXPECT_TRUE(near(bounds(packed).max, {0, 11, 0}));
  EXPECT_EQ(packed.report.files_read.size(), 4U);
  EXPECT_EQ(pack("body.ac").states(), "intact=2") << "the model finds the XML beside it";
}

TEST_F(FlightGear, APivotThatIsTypedForTheModelMovesWithItsOffsets) {
  write("body.ac", ac_model({{"hull"}, {"door", 2, 0, 0}}));
  xml("plane.xml", "<path>body.ac</path><offsets><z-m>10</z-m></offsets>");
  write(
      "vehicle.toml",
      "[model]\nfile = 'body.ac'\n[[part]]\nname = 'hatch'\nnodes = ['door']\npivot = [2, 0, 0]\n");

  EXPECT_TRUE(near(pack("vehicle.toml").part("hatch").pivot, {0, 10, -2}));
}

TEST_F(FlightGear, PitchComesBeforeRollAndRollBeforeHeading) {
  write("body.ac", ac_model({{"hull", 4, 0, 0}}));
  xml("plane.xml",
      "<path>body.ac</path><offsets><pitch-deg>90</pitch-deg><roll-deg>90</roll-deg>"
      "<heading-deg>90</heading-deg></offsets>");
  // Aft goes down, right and then forward; up goes aft, stays, and then goes right.
  const Bounds found = bounds(pack("plane.xml"));
  EXPECT_TRUE(near(found.min, {-1, 0, 4}));
  EXPECT_TRUE(near(found.max, {0, 0, 5}));
}

TEST_F(FlightGear, APieceThatIsPackedAloneNamesTheWholeVehicle) {
  write("wheels.ac", ac_model({{"tyre", 3}}));
  xml("main.xml", "<path>body.ac</path>");
  xml("whole.xml", sub_model("main.xml") + sub_model("wheels.ac"));
  EXPECT_TRUE(contains(pack("body.ac").warnings(), "one of the sub-models of 'whole.xml'"));
  EXPECT_EQ(pack("whole.xml").states(), "intact=2");
}

TEST_F(FlightGear, AnIncludeGivesTheModelAndTheTexturePathItsLivery) {
  options.assemble.texture_quality.lossless = true;
  write("Models/jet.ac", ac_model({{"hull", 0, 0, 0, "paint.png"}}));
  write("Textures/A/paint.png", plain_png(10));
  write("Textures/B/paint.png", plain_png(200));
  write("Textures/C/other.png", plain_png(90));
  xml("main.xml", "<path>Models/jet.ac</path>");
  for (const std::string name : {"A", "B", "C"}) {
    xml(name + ".xml", element("texture-path", "Textures/" + name), "main.xml");
  }
  EXPECT_EQ(red_of(pack("A.xml")), 10);
  EXPECT_EQ(red_of(pack("B.xml")), 200);
  EXPECT_EQ(pack("B.xml").warnings(), "");
  EXPECT_TRUE(contains(pack("C.xml").warnings(), "is not in 'Textures/C', so 'Textures/A/"));
}

TEST_F(FlightGear, AnIncludingFileLaysItsElementsOverThoseOfTheSameNumber) {
  write("pod.ac", ac_model({{"pod", 2}}));
  write("tanks.ac", ac_model({{"left", 4}, {"right", 6}}));
  xml("main.xml", "<path>body.ac</path>" + sub_model("pod.ac"));
  xml("instead.xml", sub_model("tanks.ac"), "main.xml");
  xml("besides.xml", "<model n='1'><path>tanks.ac</path></model>", "main.xml");
  EXPECT_EQ(pack("instead.xml").states(), "intact=3");
  EXPECT_EQ(pack("besides.xml").states(), "intact=4");
}

TEST_F(FlightGear, AnOverlaySetsTheParametersThatASubModelsAliasesRead) {
  xml("pod.xml",
      "<params><up>1</up></params><path>body.ac</path>"
      "<offsets><z-m alias='../../params/up'/></offsets>");
  xml("plane.xml", sub_model("pod.xml") +
                       sub_model("pod.xml", "<overlay><params><up>7</up></params></overlay>"));
  const Bounds found = bounds(pack("plane.xml"));
  EXPECT_NEAR(found.min.y, 1, 0.01);
  EXPECT_NEAR(found.max.y, 8, 0.01);
}

TEST_F(FlightGear, PathsStartFromTheRootAndAreNeverMatchedByNameAlone) {
  write("Models/pod.ac", ac_model({{"pod", 2}}));
  write("Models/smoke.ac", ac_model({{"puff", 4}}));
  folder.write("AI/Lamps/mast.ac", ac_model({{"mast", 6}}));
  xml("plane.xml", "<path>body.ac</path>" + sub_model("Aircraft/renamed/Models/pod.ac") +
                       sub_model("Aircraft/Generic/Models/smoke.ac") +
                       sub_model("AI/Lamps/mast.ac"));
  const Packed packed = pack("plane.xml");
  EXPECT_EQ(packed.states(), "intact=2");
  ASSERT_EQ(packed.report.warnings.size(), 1U);
  EXPECT_TRUE(
      contains(packed.warnings(), "'Aircraft/Generic/Models/smoke.ac', 'AI/Lamps/mast.ac'"));

  options.search = {folder / "AI/Lamps"};
  EXPECT_EQ(pack("plane.xml").states(), "intact=3");
}

TEST_F(FlightGear, ABrokenSubModelWarnsAndABrokenVehicleIsRefusedWithItsCause) {
  write("pod.xml", "<PropertyList>\n<path>");
  xml("plane.xml", "<path>body.ac</path>" + sub_model("pod.xml"));
  EXPECT_TRUE(contains(pack("plane.xml").warnings(), "pod.xml: this sub-model is left out"));
  EXPECT_TRUE(fails(attempt("pod.xml"), Errc::malformed, "not well-formed XML at line 2"));
  xml("lost.xml", "<path>gone.ac</path>");
  EXPECT_TRUE(fails(attempt("lost.xml"), Errc::not_found, "'gone.ac' was not found"));
  EXPECT_TRUE(fails(attempt(write("web.xml", "<html/>")), Errc::unsupported, "property lists"));
  folder.write("secret.ac", ac_model({{"secret"}}));
  xml("thief.xml", "<path>../secret.ac</path>");
  EXPECT_TRUE(fails(attempt("thief.xml"), Errc::refused, "outside the source's folder"));
}

TEST_F(FlightGear, LoopsAndRunawayExpansionAreRefused) {
  options.assemble.limits.importer_seconds = 30;
  xml("a.xml", "<path>body.ac</path>", "b.xml");
  xml("b.xml", "", "a.xml");
  EXPECT_TRUE(fails(attempt("a.xml"), Errc::limit_exceeded, "includes form a loop"));
  xml("c.xml", "<path>body.ac</path>" + sub_model("d.xml"));
  xml("d.xml", sub_model("c.xml"));
  EXPECT_TRUE(fails(attempt("c.xml"), Errc::limit_exceeded, "sub-models form a loop"));

  constexpr int depth = 40;
  for (int i = 0; i < depth; ++i) {
    const std::string next = sub_model(fmt::format("m{}.xml", i + 1));
    xml(fmt::format("m{}.xml", i), next + next);
    xml(fmt::format("i{}.xml", i),
        fmt::format("<a include='i{0}.xml'/><a include='i{0}.xml'/>", i + 1));
  }
  xml(fmt::format("m{}.xml", depth), "<path>body.ac</path>");
  xml(fmt::format("i{}.xml", depth), "");
  EXPECT_TRUE(fails(attempt("m0.xml"), Errc::limit_exceeded, "sub-models multiply"));
  EXPECT_TRUE(fails(attempt("i0.xml"), Errc::limit_exceeded, "includes multiply"));
}

TEST_F(FlightGear, ConditionsShowTheVehicleAsParkedAndWhatTheyHideIsNamed) {
  const Packed packed = animated(
      {{"hull"}, {"legs", 2}, {"blur", 4}, {"scaffold", 6}, {"chocks", 8}},
      animation("select", {"legs"}, when("equals", "gear/gear[0]/position-norm", "1")) +
          animation("select", {"blur"}, when("greater-than", speed, "40")) +
          animation("select", {"scaffold"}) +
          animation("select", {"chocks"},
                    "<condition><or><property>a</property><not><property>b</property></not></or>"
                    "</condition>") +
          sub_model("body.ac", "<name>bomb</name>" + when("equals", "sim/load", "Mk 82")));

  EXPECT_EQ(packed.states(), "intact=2");
  EXPECT_EQ(packed.description().switches.size(), 2) << "the legs and the blur";
  EXPECT_TRUE(contains(packed.warnings(), "'bomb'"));
  EXPECT_TRUE(contains(packed.warnings(), "'chocks'"));
  EXPECT_FALSE(contains(packed.warnings(), "scaffold")) << "FlightGear never draws it";
}

TEST_F(FlightGear, ASelectOfTheWholeVehicleOnlySaysWhetherItExists) {
  const Packed packed =
      animated({{"hull"}, {"towbar", 2}},
               animation("select", {}, when("equals", "sim/model/pushback/enabled", "1")));
  EXPECT_EQ(packed.states(), "intact=2");
  EXPECT_EQ(packed.warnings(), "");
}

TEST_F(FlightGear, OfObjectsThatTakeTurnsTheLongestShownIsKeptAndAFadedOneIsHidden) {
  const Packed packed = animated(
      {{"on", 9}, {"off"}, {"disc", 5}},
      animation("timed", {"on", "off"},
                element("branch-duration-sec", "0.1") + element("branch-duration-sec", "1")) +
          animation("blend", {"disc"}, "<property>rpm</property><offset>1</offset>"));
  EXPECT_EQ(packed.states(), "intact=1");
  EXPECT_NEAR(bounds(packed).min.z, -1, 0.01);
  EXPECT_TRUE(contains(packed.warnings(), "timed of 'off'"));
}

TEST_F(FlightGear, LampsAnimationsAndEffectsThatAreLostGiveOneWarningEach) {
  write("glow.ac", ac_model({{"card", 0, 0, 0, "absent.png"}}));
  xml("lamp.xml", "<path>glow.ac</path>" + animation("billboard", {"card"}));
  xml("cone.xml",
      "<path>glow.ac</path><effect><inherits-from>Effects/light-cone</inherits-from>"
      "<object-name>card</object-name></effect>");
  const Packed packed = animated(
      {{"hull"}, {"track", 2}},
      sub_model("lamp.xml", "<name>port</name>") + sub_model("lamp.xml", "<name>tail</name>") +
          sub_model("cone.xml") + animation("textranslate", {"track"}) +
          animation("noshadow", {"hull"}) + "<particlesystem><a/></particlesystem>" +
          "<effect><inherits-from>Effects/chrome</inherits-from>"
          "<object-name>hull</object-name></effect>");

  EXPECT_EQ(packed.states(), "intact=2");
  EXPECT_EQ(packed.report.warnings.size(), 3U) << packed.warnings();
  EXPECT_TRUE(contains(packed.warnings(), "left out: 'port', 'tail', 'cone';"));
  EXPECT_TRUE(contains(packed.warnings(), ": textranslate of 'track';"));
  EXPECT_TRUE(contains(packed.warnings(), "'particles', 'chrome';"));
  options.accept = {"dropped_feature"};
  EXPECT_EQ(pack("plane.ac").warnings(), "");
  EXPECT_EQ(pack("lamp.xml").states(), "intact=1");
}

TEST_F(FlightGear, AGroupInASubModelIsOnePartThatTurnsAboutItsPlacedPivot) {
  write("engine.ac", ac_model({{"pale"}, {"bol", 1}}));
  xml("engine.xml", "<path>engine.ac</path>" +
                        animation("", {"pale", "bol"}, "<name>helice</name>") +
                        animation("spin", {"helice"},
                                  "<property>engines/engine/rpm</property><axis><x>1</x></axis>"
                                  "<center><z-m>0.5</z-m></center>"));
  xml("plane.xml",
      "<path>body.ac</path>" + sub_model("engine.xml", "<offsets><y-m>3</y-m></offsets>"));
  const Packed packed = pack("plane.xml");
  EXPECT_EQ(packed.parts(), "helice=1280");
  EXPECT_TRUE(near(packed.part("helice").pivot, {-3, 0.5, 0}));
  EXPECT_TRUE(near(packed.bounds_of("helice").size(), {0, 1, 2}));
}

TEST_F(FlightGear, GearIsDownAtRestWhetherItFollowsItsPositionOrTheAirspeed) {
  const std::string table =
      "<interpolation><entry><ind>{}</ind><dep>{}</dep></entry>"
      "<entry><ind>{}</ind><dep>{}</dep></entry></interpolation><axis><y>1</y></axis>";
  for (const std::string& drive :
       {"<property>gear/gear[0]/position-norm</property>" +
            fmt::format(fmt::runtime(table), 0, 0, 1, 90),
        element("property", speed) + fmt::format(fmt::runtime(table), 150, 90, 155, 0)}) {
    SCOPED_TRACE(drive);
    const Packed packed = animated(
        {{"hull", 4}, {"fin", 6}, {"strut"}, {"wheel", 1}},
        animation("rotate", {"strut", "wheel"}, drive) +
            animation("spin", {"wheel"}, "<axis><y>1</y></axis><center><x-m>1.5</x-m></center>"));
    ASSERT_EQ(packed.parts(), "strut=3072 strut/wheel=9120");
    EXPECT_TRUE(near(packed.part("wheel").pivot, {0, -1.5, 0}));

    const std::vector<Part>& parts = packed.description().parts;
    std::vector<glm::mat4> pose(parts.size());
    const PartValue retracted{part_class::landing_gear, Metric::position, 0};
    pose_parts(parts, {&retracted, 1}, 0, pose);
    EXPECT_TRUE(near(pose[1] * glm::vec4{parts[1].pivot, 1}, {0, 0, -1.5}));
  }
  options.exclude = {"strut"};
  EXPECT_EQ(pack("plane.ac").states(), "intact=3") << "the wheel is not the strut";
}

TEST_F(FlightGear, APropertyOfUnknownMeaningLeavesItsObjectsAsModelled) {
  const Packed packed =
      animated({{"hull"}, {"leg", 2}},
               animation("translate", {"leg"},
                         "<property>sim/multiplay/generic/float[0]</property><offset-m>5</offset-m>"
                         "<factor>-5</factor><axis><z>1</z></axis>"));
  EXPECT_NEAR(bounds(packed).max.y, 1, 0.01);
  EXPECT_TRUE(contains(packed.warnings(), "translate of 'leg'"));
}

TEST_F(FlightGear, APartThatGivesNoCentreDoesNotTurnAboutTheOrigin) {
  const Packed packed =
      animated({{"hull"}, {"wheel", 4, 2}, {"rudder", 8}},
               animation("translate", {"wheel"},
                         "<property>gear/gear/compression-m</property><axis><z>1</z></axis>") +
                   animation("rotate", {"rudder"},
                             "<property>rudder</property><center><x-m>0</x-m></center>"
                             "<axis><x1-m>8</x1-m><x2-m>8</x2-m><z2-m>1</z2-m></axis>"));
  EXPECT_TRUE(near(packed.part("wheel").pivot, {-2, 0.5, -4.5}));
  EXPECT_TRUE(near(packed.part("rudder").pivot, {0, 0.5, -8}));
}

TEST_F(FlightGear, FixedAnimationsPlaceScaleAndPaintTheirObjects) {
  options.assemble.texture_quality.lossless = true;
  write("old.png", plain_png(10));
  write("new.png", plain_png(200));
  const Packed packed = animated(
      {{"hull", 0, 0, 0, "old.png"}},
      animation("translate", {"hull"}, "<offset-m>5</offset-m><axis><z>2</z></axis>") +
          animation("scale", {"hull"}, "<offset>1</offset><x-offset>3</x-offset>") +
          animation("material", {"hull"},
                    "<texture>new.png</texture><transparency><alpha>0.5</alpha></transparency>"));
  EXPECT_EQ(packed.warnings() + packed.parts(), "");
  EXPECT_TRUE(near(bounds(packed).min, {0, 5, -3}));
  EXPECT_EQ(red_of(packed), 200);
  EXPECT_NEAR(packed.finest().mesh->materials.at(0).colour.a, 0.5, 0.01);
}

TEST_F(FlightGear, ASubModelInAFormatWithZUpIsNotTurned) {
  write("mast.stl",
        "solid mast\nfacet normal 0 1 0\nouter loop\nvertex 0 0 0\nvertex 0 0 9\nvertex 1 0 0\n"
        "endloop\nendfacet\nendsolid mast\n");
  xml("plane.xml", "<path>body.ac</path>" + sub_model("mast.stl"));
  EXPECT_TRUE(near(bounds(pack("plane.xml")).size(), {0, 9, 1}));
}

}  // namespace
}  // namespace repnet::test
