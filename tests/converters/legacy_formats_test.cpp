#include <fmt/format.h>

#include <algorithm>
#include <glm/trigonometric.hpp>

#include "converters/model_checks.hpp"
#include "converters/open_flight.hpp"

// Most of these models are a truck 6 m long, 2.4 m wide and 2 m high, with a deck at 1.2 m.

namespace repnet::test {
namespace {

namespace fs = std::filesystem;

constexpr glm::vec3 truck_m{6, 2.4, 2};

class Ac3d : public ModelCases {};

TEST_F(Ac3d, VersionCHasItsMaterialsInBlocks) {
  const Packed packed = pack(sample("ac_version_c/truck.ac"));
  EXPECT_EQ(packed.warnings(), "");
  EXPECT_NEAR(least_opacity(packed), 0.4, 0.01);
}

TEST_F(Ac3d, FacesThatMeetBeyondTheCreaseAngleKeepAHardEdge) {
  EXPECT_LT(worst_normal_deg(surface_of(scene_of(sample("ac_crease/truck.ac")), "drum").geometry),
            0.1);
  const convert::Scene round = scene_of(edited("ac_crease/truck.ac", "crease 20", "crease 35"));
  EXPECT_NEAR(worst_normal_deg(surface_of(round, "drum").geometry), 15, 1);
}

TEST_F(Ac3d, FlatFacesHaveTheirOwnNormals) {
  const convert::Scene scene = scene_of(sample("flat_shading/truck.ac"));
  EXPECT_LT(worst_normal_deg(surface_of(scene, "flat").geometry), 0.1);
}

TEST_F(Ac3d, ASmallFacetedDrumIsStillFacetedOnceItIsPacked) {
  // The drums' sides are the only faces that are not square to an axis.
  const auto share_smoothed = [&](const std::string& file) {
    const Model model = pack(sample(file)).finest();
    std::vector<bool> smoothed;
    for (const Primitive& piece : model.mesh->primitives) {
      for (auto first = piece.indices.begin(); first != piece.indices.end(); first += 3) {
        const auto p = [&](int c) { return piece.positions[first[c]]; };
        const glm::vec3 face = glm::abs(glm::normalize(glm::cross(p(1) - p(0), p(2) - p(0))));
        if (std::max({face.x, face.y, face.z}) > 0.999F) continue;
        Primitive one = piece;
        one.indices.assign(first, first + 3);
        smoothed.push_back(worst_normal_deg(one) > 4);
      }
    }
    return static_cast<double>(std::ranges::count(smoothed, true)) /
           static_cast<double>(smoothed.size());
  };
  EXPECT_EQ(share_smoothed("ac_crease/truck.ac"), 0);
  EXPECT_EQ(share_smoothed("flat_shading/truck.ac"), 0.5) << "one of its two drums is round";
}

TEST_F(Ac3d, AnObjectsDataIsNoStatementAndMayHoldAComment) {
  const Packed packed = pack(edited("ac_crease/truck.ac", "name \"drum\"\n",
                                    "name drum\ndata 36\nloc 0 9 0\n@dis articulated_part 4096\n"));
  EXPECT_EQ(packed.parts(), "drum=4096");
  EXPECT_LT(packed.report.extent_m.z, 3);
}

TEST_F(Ac3d, ObjectsBeyondTheWorldsCountAreKept) {
  const std::string whole = pack(sample("ac_crease/truck.ac")).states();
  EXPECT_EQ(pack(edited("ac_crease/truck.ac", "kids 3", "kids 1")).states(), whole);
}

TEST_F(Ac3d, ALightGetsAWarningUnlessItIsExcluded) {
  const fs::path file =
      edited("ac_crease/truck.ac", "kids 3\n", "kids 4\nOBJECT light\nname \"lamp\"\nkids 0\n");
  EXPECT_TRUE(contains(pack(file).warnings(), "a light source is not carried, in 'lamp'"));
  options.exclude = {"lamp"};
  EXPECT_EQ(pack(file).warnings(), "");
}

class Collada : public ModelCases {};

TEST_F(Collada, ASkinStandsWhereItsBindShapeAndItsJointsPutIt) {
  EXPECT_TRUE(near(pack(sample("dae_bind_shape/truck.dae")).report.extent_m, truck_m));
  const fs::path raised = edited("dae_bind_shape/truck.dae", R"(type="JOINT"/>)",
                                 R"(type="JOINT"><translate>0 0.5 0</translate></node>)");
  EXPECT_NEAR(pack(raised).report.extent_m.z, 2.5, 0.01);
}

TEST_F(Collada, APolygonKeepsItsHoles) {
  const Packed packed = pack(sample("dae_hole/truck.dae"));
  EXPECT_EQ(packed.warnings(), "");
  EXPECT_NEAR(level_area(*packed.finest().mesh, 1.2F), 5.6, 0.02);
}

TEST_F(Collada, NumbersMayHaveSpaceBeforeThem) {
  EXPECT_EQ(pack(edited("dae_hole/truck.dae", "<color>", "<color>\n  ")).warnings(), "");
}

TEST_F(Collada, EveryInstanceIsDeclared) {
  const fs::path file = edited("dae_bind_shape/truck.dae", "</visual_scene>",
                               R"(<node><instance_node url="#hull"/></node></visual_scene>)");
  EXPECT_EQ(scene_of(file).declared_triangles, 36U);
  EXPECT_EQ(pack(file).warnings(), "");
}

TEST_F(Collada, WhatIsNotCarriedGetsAWarning) {
  const auto warnings = [&](std::string_view from, std::string_view to) {
    return pack(edited("dae_hole/truck.dae", from, to)).warnings();
  };
  EXPECT_TRUE(contains(warnings("</library_geometries>",
                                R"(<geometry id="s"><spline/></geometry></library_geometries>)"),
                       "its splines are not carried"));
  EXPECT_TRUE(contains(warnings("</visual_scene>",
                                R"(<node><instance_node url="gun.dae#g"/></node></visual_scene>)"),
                       "dropped_feature"));
}

TEST_F(Collada, AWholeFileThatIsRefusedIsNotCalledDamaged) {
  EXPECT_TRUE(fails(attempt(edited("dae_hole/truck.dae", "url=\"#cab-g", "url=\"cab.dae#g")),
                    Errc::unsupported, "reference"));
}

class Fbx : public ModelCases {};

TEST_F(Fbx, AnInvisibleNodeIsLeftOutWithAWarning) {
  const Packed packed = pack(sample("fbx_hidden/truck.fbx"));
  EXPECT_TRUE(near(packed.report.extent_m, truck_m));
  EXPECT_TRUE(contains(packed.warnings(), "no state shows"));
}

TEST_F(Fbx, ALodGroupGivesLevels) {
  const Packed packed = pack(sample("fbx_lod_group/truck.fbx"));
  EXPECT_EQ(packed.states(), "intact=36");
  EXPECT_EQ(packed.warnings(), "");
  const convert::Scene scene = scene_of("truck.fbx");
  EXPECT_EQ(scene.nodes[scene.matching("load_low").at(0)].distances.from, 5000);
}

TEST_F(Fbx, ATransparencyFactorGivesOpacityUnlessItIsMayasOne) {
  EXPECT_NEAR(least_opacity(pack(sample("fbx_transparency/truck.fbx"))), 0.4, 0.01);
  EXPECT_EQ(least_opacity(pack(edited("fbx_transparency/truck.fbx", "\"A\",0.6", "\"A\",1"))), 1);
}

TEST_F(Fbx, VersionSixIsNamedAsSuch) {
  EXPECT_TRUE(fails(attempt(sample("fbx_six/truck.fbx")), Errc::unsupported,
                    "it is FBX 6.1, which is too old for the importer; save it as FBX 2011"));
  using namespace std::string_literals;
  const std::string binary = "Kaydara FBX Binary  \0\x1A\0\xD4\x17\0\0"s + std::string(200, '\0');
  EXPECT_TRUE(fails(attempt(write("old.fbx", binary)), Errc::unsupported, "FBX 6.1"));
}

TEST_F(Fbx, ANurbsSurfaceGetsAWarning) {
  const fs::path file = edited("fbx_transparency/truck.fbx", R"("Geometry::cab", "Mesh")",
                               R"("Geometry::cab", "Nurbs")");
  EXPECT_TRUE(contains(pack(file).warnings(), "the Nurbs in 'cab' is dropped"));
}

class Obj : public ModelCases {};

TEST_F(Obj, ReadsAlikeHoweverItsNumbersAndLinesAreWritten) {
  options.name = "hull";
  const Packed clean = pack(sample("obj_number_forms/clean.obj"));
  EXPECT_TRUE(near(clean.report.extent_m, {4, 2, 1}));
  for (const char* name : {"indented.obj", "line_comments.obj", "no_leading_zero.obj"}) {
    EXPECT_EQ(pack(name).vehicle.checksum(), clean.vehicle.checksum()) << name;
  }
  for (const char* form : {"v -1,0 0,0 -2,0", "v -1.0 \\\n  0 \\\n-2", "v -.1e1, +0., -2D0",
                           "v\t-1,0,-2", "v -2 0 -4 2"}) {
    const fs::path file = edited("obj_number_forms/clean.obj", "v -1.0 0.0 -2.0", form);
    EXPECT_EQ(pack(file).vehicle.checksum(), clean.vehicle.checksum()) << form;
  }
}

TEST_F(Obj, AVertexThatIsNoNumberLosesOnlyItsOwnFacesWithAWarning) {
  const Packed packed = pack(edited("obj_number_forms/clean.obj", "v -1.0 0.0", "v -1.#IND zero"));
  EXPECT_TRUE(near(packed.report.extent_m, {4, 2, 1}));
  EXPECT_TRUE(contains(packed.warnings(), "bad_geometry"));
}

TEST_F(Obj, AMapsScaleTilesIt) {
  const Model model = pack(sample("obj_map_scale/truck.obj")).finest();
  Bounds uvs;
  for (const Primitive& piece : model.mesh->primitives) {
    for (const glm::vec2& uv : piece.uvs) uvs.include({uv, 0});
  }
  EXPECT_TRUE(near(uvs.size(), {2, 2, 0}));
}

TEST_F(Obj, TrIsTransparencyUnlessThatWouldHideAMaterialOrThereIsAD) {
  EXPECT_EQ(least_opacity(pack(sample("obj_tr_one/truck.obj"))), 1);
  const auto opacity = [&](std::string_view statements) {
    edited("obj_tr_one/m.mtl", "Tr 1.000000", statements);
    return least_opacity(pack("truck.obj"));
  };
  EXPECT_NEAR(opacity("Tr 0,25"), 0.75, 0.01);
  EXPECT_NEAR(opacity("d 0.6\nTr 0.6"), 0.6, 0.01);
  opacity("d 0");
  EXPECT_TRUE(contains(pack("truck.obj").warnings(), "'deck' is wholly transparent"));
}

TEST_F(Obj, SmoothingThatIsOffGivesFaceNormals) {
  const std::string roof = "v 0 0 0\nv 0 0 1\nv 1 .1 1\nv 1 .1 0\nv 2 0 1\nf 1 2 3 4\nf 4 3 5\n";
  const convert::Scene scene = scene_of(write("roof.obj", "s off\n" + roof));
  EXPECT_LT(worst_normal_deg(surface_of(scene, "").geometry), 0.1);
}

TEST_F(Obj, OneStatementMayNameSeveralLibrariesAndANameMayHoldAHash) {
  write("a.mtl", "newmtl Material #25\nd 0.5\n");
  write("b.mtl", "newmtl Material #26 # The other\nKd 1\n");
  const Packed packed = pack(write(
      "car.obj", "mtllib a.mtl b.mtl\nusemtl Material #25\n" + obj_box("a", {0, 0, 0}, {1, 1, 2}) +
                     "usemtl Material #26\n" + obj_box("b", {0, 0, 2}, {1, 1, 3})));
  EXPECT_EQ(packed.warnings(), "");
  EXPECT_EQ(packed.finest().mesh->materials.size(), 2U);
}

TEST_F(Obj, WhatIsNotMadeOfFacesIsNamed) {
  const std::string patch = "v 0 0 0\nv 1 0 0\ncstype bezier\nsurf 0 1 0 1 1 2\nend\n";
  EXPECT_TRUE(contains(pack(write("a.obj", obj_box("a", {0, 0, 0}, {1, 1, 2}) + patch)).warnings(),
                       "free-form curves and surfaces are not carried"));
  EXPECT_TRUE(fails(attempt(write("b.obj", patch)), Errc::unsupported, "only free-form"));
  EXPECT_TRUE(fails(attempt(write("c.obj", "v 0 0 0\nv 1 0 0\nl 1 2\n")), Errc::unsupported,
                    "only 1 lines and points"));
}

class Ply : public ModelCases {};

TEST_F(Ply, EachFaceKeepsItsOwnTextureCoordinates) {
  const Model model = pack(sample("ply_seams/truck.ply")).finest();
  const Primitive& box = model.mesh->primitives.at(0);
  int top_corners = 0;
  for (std::size_t i = 0; i < box.positions.size(); ++i) {
    if (box.normals.at(i).y < 0.9F) continue;
    ++top_corners;
    const glm::vec3& p = box.positions[i];
    EXPECT_TRUE(near({box.uvs.at(i), 0}, {p.x > 0 ? 1 : 0, p.z > 0 ? 1 : 0, 0}));
  }
  EXPECT_EQ(top_corners, 4);
}

TEST_F(Ply, StripsAndFaceColoursAreRead) {
  const std::string points =
      "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float "
      "z\n";
  const std::string square = "end_header\n0 0 0\n0 0 2\n1 0 0\n1 0 2\n";
  const Model strip = pack(write("strip.ply", points +
                                                  "element tristrips 1\nproperty list int int "
                                                  "vertex_indices\n" +
                                                  square + "5 0 1 2 3 -1\n"))
                          .finest();
  EXPECT_NEAR(level_area(*strip.mesh, 0), 2, 0.01);
  for (const glm::vec3& normal : strip.mesh->primitives.at(0).normals) EXPECT_GT(normal.y, 0.99);

  const Model red =
      pack(write("red.ply", points +
                                "element face 1\nproperty list uchar int "
                                "vertex_index\nproperty uchar red\nproperty uchar green\nproperty "
                                "uchar blue\n" +
                                square + "4 0 1 3 2 255 0 0\n"))
          .finest();
  EXPECT_TRUE(near(red.mesh->materials.at(0).colour, {1, 0, 0}));
}

class Osg : public ModelCases {};

TEST_F(Osg, ACompressedFileIsReadWholeOrRefusedIfCutShort) {
  const auto expect_read = [&](const fs::path& file) {
    const Packed packed = pack(file);
    EXPECT_EQ(packed.states(), "intact=26");
    EXPECT_EQ(packed.report.textures, 1U);
    EXPECT_TRUE(near(packed.report.extent_m, truck_m));
    const std::string whole = read_text(file);
    const fs::path cut =
        write("cut" + file.extension().string(), whole.substr(0, whole.size() - 20));
    EXPECT_TRUE(fails(attempt(cut), Errc::malformed, "truncated"));
  };
  const fs::path osgb = sample("osg_compressed/truck.osgb");
  expect_read(osgb);
  REPNET_REQUIRE(is_installed("osgconv"), "the package openscenegraph");
  const fs::path ive = folder / "in/truck.ive";
  ASSERT_EQ(run({"env", "OSG_OPTIMIZER=OFF", "osgconv", "-O", "compressed", osgb, ive}).status, 0);
  expect_read(ive);
}

TEST_F(Osg, AConcavePolygonKeepsItsNotch) {
  for (const char* primitive : {"POLYGON 0 4", "QUADS 0 4"}) {
    const Packed packed =
        pack(write("dart.osg", fmt::format("Geode {{\n Geometry {{\n PrimitiveSets 1 {{\n "
                                           "DrawArrays {}\n }}\n VertexArray Vec3Array 4 "
                                           "{{\n -1 0 0\n 0 2 0\n 1 0 0\n 0 3 0\n }}\n }}\n}}\n",
                                           primitive)));
    EXPECT_NEAR(level_area(*packed.finest().mesh, 0), 1, 0.01) << primitive;
  }
}

TEST_F(Osg, LightsAndAnimationsGetWarnings) {
  const std::string warnings =
      pack(edited("osg_idle_dof_range/tank.osg", "osgSim::DOFTransform {",
                  "LightSource {\nname \"lamp\"\n}\nMatrixTransform {\nname \"flag\"\n"
                  "UpdateCallbacks {\nAnimationPathCallback {\n}\n}\n}\nosgSim::DOFTransform {"))
          .warnings();
  EXPECT_TRUE(contains(warnings, "a light source is not carried, in 'lamp'"));
  EXPECT_TRUE(contains(warnings, "keyframe animation is not carried, in 'flag'"));
}

class Cdb : public ModelCases {
 protected:
  Cdb() { options.strict = true; }
  flt::Database db;
};

TEST_F(Cdb, AConcaveFaceKeepsItsNotch) {
  EXPECT_NEAR(level_area(*pack(sample("flt_concave_quad/truck.flt")).finest().mesh, 1.2F), 1.5,
              0.02);
}

TEST_F(Cdb, TheLastChoiceOfADamageSwitchIsTheWreck) {
  for (const auto& [name, height_m] : {std::pair{"dis_state_23", 0.8},
                                       {"levels_50", 1.6},
                                       {"levels_0_50", 1.2},
                                       {"levels_33_66", 1.2},
                                       {"levels_names", 1.2}}) {
    const Packed packed = pack(sample(fmt::format("flt_wreck_state/{}.flt", name)));
    EXPECT_FALSE(packed.state("destroyed").derived) << name;
    EXPECT_NEAR(packed.finest("destroyed").mesh->bounds().size().y, height_m, 0.01) << name;
  }
}

TEST_F(Cdb, AShadowIsLeftOut) {
  const glm::vec3 extent = pack(sample("flt_shadow/shadow.flt")).report.extent_m;
  EXPECT_TRUE(near({extent.x, extent.y, 0}, {7, 3.4, 0}));
}

TEST_F(Cdb, SignificantSizesGiveLevels) {
  for (const char* file : {"sigsize.flt", "sigsize_partial.flt"}) {
    const Packed packed = pack(sample(fmt::format("flt_significant_size/{}", file)));
    EXPECT_EQ(packed.states(), "intact=24") << file;
    EXPECT_EQ(packed.report.states[0].source_levels, 2U) << file;
  }
}

TEST_F(Cdb, AFaceOfHigherPriorityStandsClearOfTheDeck) {
  const Model model = pack(sample("flt_layers/priority.flt")).finest();
  float red_m = 0;
  float deck_m = 0;
  for (const Primitive& piece : model.mesh->primitives) {
    const glm::vec4& colour = model.mesh->materials[piece.material].colour;
    float& top_m = colour.r > 4 * colour.g ? red_m : deck_m;
    for (const glm::vec3& p : piece.positions) top_m = std::max(top_m, p.y);
  }
  EXPECT_NEAR(red_m - deck_m, 0.003, 0.0015);
}

TEST_F(Cdb, LayersStackByTheirOrderAndNotByTheirNumbers) {
  flt::Records layers;
  for (const int priority : {0, 7, 100}) {
    flt::Records layer = flt::group(fmt::format("p{}", priority), db.box({0, 0, 0}, {2, 4, 1}));
    layer[13] = static_cast<char>(priority);
    layers += layer;
  }
  const convert::Scene scene = scene_of(write("model.flt", db.file(layers)));
  EXPECT_EQ(surface_of(scene, "p0").layer, 0U);
  EXPECT_EQ(surface_of(scene, "p7").layer, 1U);
  EXPECT_EQ(surface_of(scene, "p100").layer, 2U);
}

TEST_F(Cdb, PartsTurnAtTheirStatedRates) {
  const Packed packed = pack(sample("flt_rates/rate.flt"));
  const auto spin_deg = [&](const char* part) {
    const Joint& joint = packed.part(part).joints.at(0);
    return joint.axis * glm::degrees(joint.idle_rate);
  };
  EXPECT_TRUE(near(spin_deg("d1"), {0, 10, 0}));
  EXPECT_TRUE(near(spin_deg("d2"), {0, 0, 5}));
}

TEST_F(Cdb, TheDisOriginIsTheOriginOfEveryStateUnlessVehicleTomlGivesAnother) {
  sample("flt_dis_origin/disorigin.flt");
  write("disorigin_destroyed.flt", db.file(db.box({-1, -2, 0}, {1, 2, 0.5})));
  const Packed packed = pack("disorigin.flt");
  EXPECT_NEAR(packed.finest().mesh->bounds().min.y, -0.8, 0.005);
  EXPECT_NEAR(packed.finest("destroyed").mesh->bounds().min.y, -0.8, 0.005);

  const Packed moved = pack(write("vehicle.toml",
                                  "[model]\nfile = 'disorigin.flt'\norigin = [0, 1, 0.25]\n"
                                  "[[marking]]\nposition = [0, 1, 1]\ndirection = [1, 0, 0]\n"));
  EXPECT_TRUE(near(moved.finest("destroyed").mesh->bounds().min, {-1, -0.25, -3}));
  EXPECT_TRUE(near(moved.description().markings.at(0).place.position, {0, 0.75, 0}));
}

TEST_F(Cdb, ARecordThatIsNotReadGetsAWarning) {
  options.strict = false;
  flt::Records sound(44, '\0');
  sound[1] = 91;
  sound[3] = 44;
  EXPECT_TRUE(
      contains(pack(write("model.flt", db.file(db.box({0, 0, 0}, {2, 4, 1}) + sound))).warnings(),
               "its sound nodes are not carried"));
}

}  // namespace
}  // namespace repnet::test
