#include "repnet/scene/export.hpp"

#include <algorithm>
#include <glm/geometric.hpp>
#include <osg/LOD>
#include <osgDB/ReadFile>
#include <osgSim/DOFTransform>
#include <osgSim/MultiSwitch>

#include "osg_scene/stock_osg.hpp"
#include "repnet/rep_file.hpp"
#include "repnet/scene/axes.hpp"
#include "support/expect.hpp"
#include "support/process.hpp"
#include "support/toy_tank.hpp"

namespace repnet::scene {
namespace {

using namespace test;

std::ptrdiff_t count_files(const std::filesystem::path& folder) {
  return std::distance(std::filesystem::directory_iterator{folder}, {});
}

INSTANTIATE_TEST_SUITE_P(Export, StockOsgReads, testing::Values("osgb", "flt", "faces"),
                         [](const auto& format) { return format.param; });

TEST_P(StockOsgReads, TheVehicleWithZUpAndYForward) {
  const osg::BoundingBox box = extent(*exported(toy_tank()));

  EXPECT_TRUE(near(box._min, {-1.5F, -3, 0}));
  EXPECT_TRUE(near(box._max, {1.5F, 4.5F, 2.5F}));
}

TEST_P(StockOsgReads, ASwitchWhoseMasksShowOneStateEach) {
  const auto graph = exported(toy_tank());
  osgSim::MultiSwitch& damage = *all<osgSim::MultiSwitch>(*graph).at(0);

  EXPECT_EQ(damage.getDescriptions(), Comments{"@dis switch damage"});
  ASSERT_EQ(damage.getNumChildren(), 2);
  EXPECT_EQ(damage.getChild(0)->getDescription(0), "@dis state 0,1,2");
  EXPECT_EQ(damage.getChild(1)->getDescription(0), "@dis state 3");
  EXPECT_EQ(damage.getChild(1)->getName(), "destroyed");
  EXPECT_EQ(damage.getActiveSwitchSet(), 0);
  EXPECT_EQ(damage.getValueList(0), std::vector<bool>({true, false}));
  EXPECT_EQ(damage.getValueList(1), std::vector<bool>({false, true}));
}

TEST_P(StockOsgReads, LevelsThatSwitchWhereTheErrorIsOnePixel) {
  const auto graph = exported(toy_tank());
  std::vector<osg::LOD::MinMaxPair> ranges;
  for (const osg::LOD* lod : all<osg::LOD>(*all<osg::Group>(*graph, "intact").at(0))) {
    std::ranges::copy(lod->getRangeList(), std::back_inserter(ranges));
  }

  ASSERT_EQ(ranges.size(), 2);
  EXPECT_EQ(ranges[0].first, 0);
  EXPECT_NEAR(ranges[0].second, 652, 1);  // 0.5 m is 1/1080 of a view 45 degrees high.
  EXPECT_EQ(ranges[1].first, ranges[0].second);
}

TEST_P(StockOsgReads, DofsThatTurnAboutTheirPivotsWithinTheirLimits) {
  const auto graph = exported(toy_tank(), {.state = "intact", .level = 0});
  osgSim::DOFTransform& turret = *all<osgSim::DOFTransform>(*graph, "cupola").at(0);
  osgSim::DOFTransform& gun = *all<osgSim::DOFTransform>(turret, "barrel").at(0);
  EXPECT_EQ(turret.getDescription(0), "@dis articulated_part 4096");
  EXPECT_EQ(gun.getDescription(0), "@dis articulated_part 4416");

  turret.updateCurrentHPR({-osg::PI_2f, 1, 1});  // To the right; it cannot pitch or roll.
  EXPECT_TRUE(near(extent(turret)._max, {5, 0.5F, 2.5F}));

  gun.updateCurrentHPR({0, 1.5F, 0});  // It stops at 0.8.
  EXPECT_NEAR(extent(turret).zMax(), 2 + 4 * std::sin(0.8) + 0.2 * std::cos(0.8), 0.005);
}

TEST_P(StockOsgReads, APartMountedAskewThatMovesAsPosePartsMovesIt) {
  Joint azimuth = Joint::standard(Metric::azimuth);
  azimuth.axis = glm::normalize(glm::vec3{1, 1, 0});
  Joint elevation = Joint::standard(Metric::elevation);
  elevation.axis = glm::normalize(glm::vec3{1, -1, 3});
  const std::vector<Part> parts{
      {"dish", {}, part_class::primary_radar, {1, 2, 3}, {azimuth, elevation}}};
  const auto graph = exported(toy_vehicle({{{}}, {toy_box({}, {1, 1, 1})}}, {}, {.parts = parts}));
  osgSim::DOFTransform& dof = *all<osgSim::DOFTransform>(*graph).at(0);

  for (const auto& [metric, hpr] : {std::pair{Metric::azimuth, osg::Vec3f{-0.7F, 0, 0}},
                                    std::pair{Metric::elevation, osg::Vec3f{0, 0.7F, 0}}}) {
    const PartValue value{part_class::primary_radar, metric, 0.7F};
    glm::mat4 wanted{};
    pose_parts(parts, {&value, 1}, 0, {&wanted, 1});
    dof.updateCurrentHPR(hpr);
    osg::Matrix found;
    dof.computeLocalToWorldMatrix(found, nullptr);

    const osg::Vec3f point{3, -4, 5};
    EXPECT_TRUE(near(point * found, point * to_osg(wanted)));
  }
}

TEST_P(StockOsgReads, TheTextureTheRightWayUp) {
  const auto graph = exported(toy_tank());
  const osg::Image& image = *images(*graph).at(0);

  EXPECT_EQ(image.data(0, 1)[1], 200);  // OSG counts rows from the bottom.
  EXPECT_EQ(image.data(1, 0)[1], 170);
}

TEST_P(StockOsgReads, OneStateAndLevelWithNoSwitchOrLod) {
  const auto graph = exported(toy_tank(), {.state = "destroyed", .level = 0});

  EXPECT_TRUE(all<osgSim::MultiSwitch>(*graph).empty());
  EXPECT_TRUE(all<osg::LOD>(*graph).empty());
  EXPECT_TRUE(near(extent(*graph)._max, {1.5F, 3, 1.5F}));
}

TEST(Export, AGlbHoldsTheStateAskedFor) {
  const TempFolder folder;
  must(export_vehicle(toy_tank(), folder / "a.glb"));
  must(export_vehicle(toy_tank(), folder / "b.GLB", {.state = "destroyed"}));

  EXPECT_TRUE(read_text(folder / "a.glb").starts_with("glTF"));
  EXPECT_TRUE(contains(read_text(folder / "a.glb"), "image/png"));
  EXPECT_TRUE(contains(read_text(folder / "b.GLB"), "wreck"));
}

TEST(Export, AFailureLeavesNothingBehind) {
  const TempFolder folder;
  const Representation tank = toy_tank();
  must(make_folder(folder / "taken.flt"));

  EXPECT_TRUE(fails(export_vehicle(tank, folder / "a.obj"), Errc::unsupported, ".osgb"));
  EXPECT_TRUE(fails(export_vehicle(tank, folder / "a.flt", {.state = "sunk"}), Errc::not_found));
  EXPECT_TRUE(fails(export_vehicle(tank, folder / "a.osgb", {.level = 7}), Errc::not_found));
  EXPECT_FALSE(export_vehicle(tank, folder / "absent/a.flt"));
  EXPECT_FALSE(export_vehicle(tank, folder / "taken.flt"));
  EXPECT_EQ(count_files(folder.path()), 1);
}

class Plugin : public testing::Test {
 protected:
  void SetUp() override {
    REPNET_REQUIRE(is_installed("osgconv"), "osgconv, from the openscenegraph package");
    must(write_rep(folder / "tank.rep", toy_tank()));
  }

  Outcome osgconv(const std::string& options) {
    return run({"env", "OSG_LIBRARY_PATH=" + build_path("lib").string(), "OSG_OPTIMIZER=OFF",
                "osgconv", "-O", options, folder / "tank.rep", folder / "tank.ive"});
  }

  TempFolder folder;
};

TEST_F(Plugin, LetsStockOsgconvReadARepFile) {
  ASSERT_EQ(osgconv("another_plugins_option").status, 0);
  const osg::ref_ptr<osg::Node> graph = osgDB::readRefNodeFile(folder / "tank.ive");

  ASSERT_TRUE(graph);
  EXPECT_EQ(all<osgSim::MultiSwitch>(*graph).size(), 1);
  EXPECT_EQ(all<osgSim::DOFTransform>(*graph, "cupola").size(), 3);
  EXPECT_EQ(images(*graph).at(0)->s(), 2);
}

TEST_F(Plugin, TakesAStateAndALevel) {
  ASSERT_EQ(osgconv("state=destroyed level=0").status, 0);

  EXPECT_TRUE(near(extent(*osgDB::readRefNodeFile(folder / "tank.ive"))._max, {1.5F, 3, 1.5F}));
}

TEST_F(Plugin, SaysWhatIsWrong) {
  const Outcome bad_option = osgconv("level=fine");
  std::filesystem::resize_file(folder / "tank.rep", 1500);
  const Outcome truncated = osgconv("level=0");

  EXPECT_TRUE(contains(bad_option.out + bad_option.err, "as in level=0"));
  EXPECT_NE(truncated.status, 0);
  EXPECT_TRUE(contains(truncated.out + truncated.err, read_rep(folder / "tank.rep").error().cause));
}

}  // namespace
}  // namespace repnet::scene
