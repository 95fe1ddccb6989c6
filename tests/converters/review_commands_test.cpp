#include <glm/trigonometric.hpp>
#include <nlohmann/json.hpp>

#include "repnet/rep_file.hpp"
#include "repnet/texture_codec.hpp"
#include "support/expect.hpp"
#include "support/process.hpp"
#include "support/toy_tank.hpp"

// repnet diff and repnet inspect.

namespace repnet::test {
namespace {

class ReviewCommands : public testing::Test {
 protected:
  ReviewCommands() {
    for (std::size_t i = 0; i < tank.blobs.size(); ++i) {
      const ByteView bytes = tank.blobs[i].bytes();
      builder.add({bytes.begin(), bytes.end()}, revised.blobs[i].media_type);
    }
  }

  /// Runs a command on these vehicles.
  std::string say(const std::string& command, const std::vector<Representation>& vehicles,
                  Arguments arguments = {}) const {
    arguments.insert(arguments.begin(), command);
    for (const Representation& vehicle : vehicles) {
      arguments.push_back(folder / (std::to_string(arguments.size()) + ".rep"));
      must(write_rep(arguments.back(), vehicle));
    }
    const Outcome outcome = run(program("repnet", arguments));
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.out;
  }

  TempFolder folder;
  Representation tank = toy_tank();
  Description revised = tank.description();
  RepresentationBuilder builder;
};

TEST_F(ReviewCommands, DiffCountsTheDescriptionAndTheNewBlobsAlone) {
  const Bytes paint = must(encode_texture({1, 1, {9, 9, 9, 255}}));
  revised.states[0].levels[0].textures.at(0) = builder.add(paint, media_type::texture);
  const Representation repainted = must(builder.build(revised));
  const std::size_t bytes = repainted.root.json().size() + paint.size();

  const auto json = nlohmann::json::parse(say("diff", {tank, repainted}, {"--json"}));
  EXPECT_EQ(json.at("transfer_bytes"), bytes);
  EXPECT_EQ(json.at("new_blobs"), 1);
  ASSERT_EQ(json.at("changes").size(), 1U);
  EXPECT_EQ(json["changes"][0].at("item"), "state intact, level 0");
  const std::string text = say("diff", {tank, repainted});
  EXPECT_TRUE(contains(text, "state intact, level 0: textures changed\n"));
  EXPECT_TRUE(contains(text, std::to_string(bytes) + " bytes would travel"));

  EXPECT_TRUE(contains(say("diff", {tank, tank}), "identical, so 0 bytes"));
  EXPECT_EQ(run(program("repnet", {"diff", folder / "1.rep", folder / "absent.rep"})).status, 1);
}

TEST_F(ReviewCommands, DiffNamesWhatChangedAndNotWhatOnlyMovedInItsList) {
  RepresentationBuilder reversed;
  const std::size_t last = tank.blobs.size() - 1;
  for (std::size_t i = tank.blobs.size(); i-- > 0;) {
    const ByteView bytes = tank.blobs[i].bytes();
    reversed.add({bytes.begin(), bytes.end()}, revised.blobs[i].media_type);
  }
  const auto renumber = [&](BlobIndex& blob) { blob = static_cast<BlobIndex>(last - at(blob)); };
  for (State& state : revised.states) {
    for (std::vector<Level>* levels : {&state.levels, &state.infrared_levels}) {
      for (Level& level : *levels) {
        renumber(level.mesh);
        std::ranges::for_each(level.textures, renumber);
      }
    }
  }
  revised.version = "2\x1b";
  revised.parts[0].pivot = {0, 9, 0};
  revised.parts.push_back({.name = "hatch"});
  revised.states.pop_back();
  const Representation changed = must(reversed.build(revised));

  const auto json = nlohmann::json::parse(say("diff", {tank, changed}, {"--json"}));
  EXPECT_EQ(json.at("changes").size(), 4U) << json["changes"];
  EXPECT_EQ(json.at("new_blobs"), 0);
  const std::string text = say("diff", {tank, changed});
  EXPECT_TRUE(contains(text, "part cupola: pivot [0,1.5,-0.5] -> [0,9,0]"));
  EXPECT_TRUE(contains(text, "part hatch: added"));
  EXPECT_TRUE(contains(text, "state destroyed: removed"));
  EXPECT_FALSE(contains(text, "\x1b"));
}

TEST_F(ReviewCommands, InspectShowsJointsConditionsAndMaps) {
  revised.parts[0].joints = {Joint::standard(Metric::azimuth)};
  revised.parts[0].joints[0].limits = Range{glm::radians(-30.0F), glm::radians(45.0F)};
  revised.states.at(1).when.push_back(
      {appearance::flaming | appearance::smoking, appearance::flaming});
  const Representation vehicle = must(builder.build(revised));

  const std::string text = say("inspect", {vehicle});
  EXPECT_TRUE(contains(text, "azimuth: turns about (0, -1, 0), from -30 to 45 degrees\n"));
  EXPECT_TRUE(contains(text, "when destroyed (0x18 under mask 0x18)\n"));
  EXPECT_TRUE(contains(text, "or not smoking and flaming (0x8000 under mask 0x8020)\n"));
  EXPECT_TRUE(contains(text, "textures  maps"));

  const auto json = nlohmann::json::parse(say("inspect", {vehicle}, {"--json"}));
  const nlohmann::json& joint = json.at("parts").at(0).at("joints").at(0);
  EXPECT_EQ(joint.at("metric"), "azimuth");
  EXPECT_NEAR(joint.at("limits").at("max").get<double>(), glm::radians(45.0), 1e-5);
  EXPECT_EQ(json.at("states").at(1).at("when").at(0).at("mask"), appearance::damage_mask);
  EXPECT_EQ(json.at("states").at(0).at("levels").at(0).at("maps"), 0);
}

}  // namespace
}  // namespace repnet::test
