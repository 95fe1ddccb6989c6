#include <cmath>
#include <nlohmann/json.hpp>

#include "assemble/poor_levels.hpp"
#include "converters/workbench.hpp"
#include "repnet/compression.hpp"
#include "repnet/texture_codec.hpp"
#include "support/paths.hpp"

namespace repnet::test {
namespace {

/// A bumpy dome, 8 m across, of 2 x cells x cells triangles.
Mesh dome(std::uint32_t cells) {
  Primitive skin;
  for (std::uint32_t i = 0; i < (cells + 1) * (cells + 1); ++i) {
    const glm::vec2 at = 8.0F * glm::vec2{i % (cells + 1), i / (cells + 1)} / float(cells) - 4.0F;
    skin.positions.emplace_back(at.x, 3 * std::cos(at.x / 3) * std::cos(at.y / 3), at.y);
    if (i % (cells + 1) == 0 || i <= cells) continue;
    skin.indices.insert(skin.indices.end(),
                        {i, i - cells - 1, i - 1, i - 1, i - cells - 1, i - cells - 2});
  }
  return {{{.name = "paint"}}, {skin}};
}

class HeavyModel : public Workbench {};

TEST_F(HeavyModel, AWreckSharesItsMeshesAndIsDarkForEveryRelease) {
  write("hut.mtl", "newmtl red\nKd 0.8 0.1 0.1\nKe 0.5 0.5 0\n");
  const Packed packed =
      pack(write("hut.obj", "mtllib hut.mtl\nusemtl red\n" + obj_box("hull", {0, 0, 0}, {3, 2, 6}) +
                                obj_box("cab", {1, 2, 0}, {2, 3, 2})));
  const Level& wreck = packed.state("destroyed").levels.front();
  EXPECT_EQ(wreck.mesh, packed.state("intact").levels.front().mesh);

  const Material intact = packed.finest().mesh->materials.at(0);
  const Material burnt = packed.finest("destroyed").mesh->materials.at(0);
  EXPECT_FALSE(intact.texture || burnt.texture);
  EXPECT_TRUE(packed.finest().textures.empty());
  EXPECT_GT(intact.colour.r, 0.5F);
  EXPECT_LT(burnt.colour.r, 0.03F);
  EXPECT_EQ(burnt.emissive, glm::vec3{0});

  // Release 1 knows only a material's slot and the level's list of textures.
  const Bytes glb = must(decompress(packed.vehicle.blob(wreck.mesh).bytes(), 1 << 20));
  EXPECT_TRUE(contains(as_text(glb), R"("extras":{"texture":0})"));
  const auto json = nlohmann::json::parse(as_text(packed.vehicle.root.json().bytes()));
  const auto red_in_release_1 = [&](std::size_t state) {
    const auto texture = json["states"][state]["levels"][0]["textures"].at(0).get<std::uint32_t>();
    return must(decode_texture(packed.vehicle.blob(BlobIndex{texture}).bytes())).rgba.at(0);
  };
  EXPECT_EQ(red_in_release_1(0), 255);
  EXPECT_LT(red_in_release_1(1), 64);
  EXPECT_EQ(to_json(packed.description()), as_text(packed.vehicle.root.json().bytes()));
}

TEST_F(HeavyModel, PackTellsOfEachStep) {
  std::vector<std::string> steps;
  options.assemble.on_progress = [&](std::string_view step) { steps.emplace_back(step); };
  ASSERT_TRUE(attempt(write("hut.obj", obj_box("hull", {0, 0, 0}, {3, 2, 6}))));

  ASSERT_GE(steps.size(), 5U);
  EXPECT_EQ(steps.front(), "reading the model");
  EXPECT_EQ(std::ranges::count(steps, "simplifying state 'intact'"), 1);
  EXPECT_EQ(steps.back(), "writing the file");
}

TEST(StatedSizes, AreWhatDecodingGivesForEachLargeBlob) {
  Mesh mesh = dome(170);
  mesh.materials[0].texture = 0;
  for (const glm::vec3& position : mesh.primitives[0].positions)
    mesh.primitives[0].uvs.emplace_back(position.x / 8, position.z / 8);
  const Representation packed = must(convert::assemble(
      {.description = {.name = "dome"},
       .states = {{State::named("intact"), {mesh}}},
       .images = {{"flat.png", {1024, 512, Bytes(std::size_t{4} * 1024 * 512, 255)}}}}));

  const Description& description = packed.description();
  const Level& finest = description.states[0].levels.front();
  EXPECT_EQ(description.blobs[at(finest.mesh)].decoded_bytes,
            array_bytes(*must(decode_level(packed, finest)).mesh));
  EXPECT_EQ(description.blobs[at(finest.textures[0])].width, 1024U);
  EXPECT_EQ(description.blobs[at(finest.textures[0])].height, 512U);
  EXPECT_EQ(description.blobs[at(description.states[0].levels.back().mesh)].decoded_bytes, 0U);
}

TEST(PoorLevels, OnlyThoseThatGeneratedOnesClearlyBetterAreDropped) {
  Mesh dented = dome(36);
  for (glm::vec3& position : dented.primitives[0].positions)
    position.y = std::min(position.y, 2.7F);
  convert::Vehicle vehicle{
      .states = {{State::named("intact"), {dome(40), dented, dome(20), dome(2)}}}};
  vehicle.states.push_back(vehicle.states.front());
  vehicle.states.back().state.derived = true;

  const std::vector<std::string> notes = convert::drop_poor_levels(vehicle);

  for (const convert::SourceState& state : vehicle.states)
    EXPECT_TRUE((state.levels == std::vector{dome(40), dome(20)}));
  ASSERT_EQ(notes.size(), 1U);
  EXPECT_TRUE(contains(notes[0], "levels 1, 3 of state 'intact'"));
  EXPECT_TRUE(contains(notes[0], "--keep-levels"));
}

TEST_F(HeavyModel, TheT72sOwnCoarsestLevelStaysOnlyIfAskedFor) {
  REPNET_REQUIRE_SHARED();
  const auto tank = shared_path("models/t72m-ive/t72m_mbt_desert_good.ive");
  options.no_siblings = true;
  options.assemble.level_shares.clear();
  const Level ours = pack(tank).state("intact").levels.back();
  options.keep_levels = true;
  const Packed kept = pack(tank);
  const Level his = kept.state("intact").levels.back();

  EXPECT_GT(ours.triangles, 2 * his.triangles);
  EXPECT_LT(2 * ours.error_m, his.error_m);
  for (const std::string& note : kept.report.notes) EXPECT_FALSE(contains(note, "--keep-levels"));
}

}  // namespace
}  // namespace repnet::test
