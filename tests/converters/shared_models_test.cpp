#include <algorithm>
#include <glm/trigonometric.hpp>
#include <nlohmann/json.hpp>

#include "converters/workbench.hpp"

// Other people's models, against figures that OpenSceneGraph and Assimp gave for them.

namespace repnet::test {
namespace {

namespace fs = std::filesystem;

class SharedModels : public Workbench {
 protected:
  void SetUp() override {
    REPNET_REQUIRE_SHARED();
    // The coarser levels and the textures' quality take the time, and are not in question.
    options.assemble.level_shares = {0.02};
    options.assemble.texture_quality.min_psnr_db = 20;
    options.assemble.limits.texture_side = 64;
    options.accept = {"scaled_texture"};
  }

  [[nodiscard]] Packed pack_shared(const std::string& file) const {
    return pack(shared_path("models/" + file));
  }
};

/// Height, then the greater and the lesser of the other two.
std::array<double, 3> upright(double height, double a, double b) {
  return {height, std::max(a, b), std::min(a, b)};
}

TEST_F(SharedModels, EachKeepsItsTrianglesExtentAndDofsAndWarnsOfEachMissingTexture) {
  const auto facts = nlohmann::json::parse(read_text(shared_path("models/facts.json")));
  ASSERT_FALSE(facts.empty());
  options.no_siblings = true;
  for (const nlohmann::json& fact : facts) {
    const fs::path file = fact.at("file").get<std::string>();
    SCOPED_TRACE(file);
    const Packed packed = pack_shared(file);
    const convert::PackReport& report = packed.report;
    const Model model = packed.finest();

    const double triangles = fact.at("triangles");
    const std::uint64_t counted = report.degenerate_triangles + report.repeated_triangles;
    EXPECT_NEAR(static_cast<double>(model.mesh->triangle_count() + counted), triangles,
                0.01 * triangles);

    const std::array<double, 3> extent = fact.at("extent");
    const bool y_is_up = file.extension() == ".ac" || file.extension() == ".glb";
    const auto wanted = upright(extent[y_is_up ? 1 : 2], extent[0], extent[y_is_up ? 2 : 1]);
    const glm::vec3 size = model.mesh->bounds().size();
    const auto found = upright(size.y, size.x, size.z);
    for (std::size_t i = 0; i < found.size(); ++i) {
      EXPECT_NEAR(found.at(i), wanted.at(i), 0.01 * wanted.at(i));
    }

    for (const std::string name : fact.at("dof_names")) EXPECT_NO_THROW((void)packed.part(name));
    EXPECT_FALSE(model.textures.empty());
    EXPECT_EQ(std::ranges::count(report.warnings, "missing_texture", &convert::Warning::kind),
              fact.at("missing_textures"));
    EXPECT_EQ(contains(packed.warnings(), "implausible_size"), wanted[1] > 400);
  }
}

TEST_F(SharedModels, TheT72HasItsTurretGunStatesAndInfraredSkinWithNoSideFile) {
  const Packed t72 = pack_shared("t72m-ive/t72m_mbt_desert_good.ive");
  EXPECT_EQ(t72.warnings(), "");

  // The pivots and the limits are those that osgconv prints for the file.
  const Part& turret = t72.part("dof_turret_01");
  const Part& gun = t72.part("dof_gun_01");
  EXPECT_EQ(turret.dis_class, 4096U);
  EXPECT_EQ(gun.dis_class, 4416U);
  EXPECT_EQ(t72.description().parts.at(at(gun.parent.value())), turret);
  EXPECT_TRUE(near(turret.pivot, {0, 1.413, 0}));
  EXPECT_TRUE(near(gun.pivot, {0, 1.763, 0.763}));
  EXPECT_EQ(turret.joints.at(0).metric, Metric::azimuth);
  EXPECT_EQ(gun.joints.at(0).metric, Metric::elevation);
  EXPECT_NEAR(glm::degrees(gun.joints.at(0).limits.value().max), 75, 0.01);
  EXPECT_FLOAT_EQ(t72.bounds_of(gun.name).max.z, t72.finest().mesh->bounds().max.z);

  EXPECT_EQ(t72.states(), "intact=2386 damaged=2386 destroyed=539");
  EXPECT_GT(t72.report.states[0].source_levels, 1U);
  const State& intact = t72.state("intact");
  EXPECT_NE(t72.state("damaged").levels[0].textures, intact.levels[0].textures);
  EXPECT_NE(intact.infrared_levels.at(0).textures, intact.levels[0].textures);
}

TEST_F(SharedModels, TheUh1sWreckIsItsDestroyedStateAndItsRotorsTurn) {
  for (const char* file : {"uh1n-ive-flt/uh-1n.ive", "uh1n-ive-flt/uh-1n.flt"}) {
    SCOPED_TRACE(file);
    const Packed uh1 = pack_shared(file);
    // All four children of the switch together have about 1,390 triangles.
    EXPECT_EQ(uh1.states(), "intact=368 mobility_kill=350 firepower_kill=368 destroyed=252");
    const Description& description = uh1.description();
    EXPECT_EQ(description.states[description.state_for(appearance::destroyed)].name, "destroyed");
    EXPECT_EQ(description.state_for(appearance::moderate_damage), 0U);
    EXPECT_LT(uh1.finest("destroyed").mesh->bounds().size().x, 4) << "it has lost its rotor";
    EXPECT_EQ(uh1.parts(), "g13=1184 g14=1216");
    EXPECT_EQ(uh1.warnings(), "");
  }
}

TEST_F(SharedModels, TheDestroyersWarningsLeadToTheShipAlone) {
  options.exclude = {"Sea"};
  const Packed ship = pack_shared("ddg51-flt/ddg-51.flt");
  EXPECT_NEAR(ship.report.extent_m.x, 154, 2) << "an Arleigh Burke is 505 feet long";
  EXPECT_FALSE(contains(ship.warnings(), "implausible_size"));
  EXPECT_TRUE(contains(ship.warnings(), "--forward -y to turn it round"));
}

}  // namespace
}  // namespace repnet::test
