#include <algorithm>
#include <glm/geometric.hpp>

#include "repnet/followed_fields.hpp"
#include "repnet/lod/clean.hpp"
#include "repnet/model.hpp"
#include "repnet/rep_file.hpp"
#include "support/gltf_validator.hpp"
#include "support/process.hpp"
#include "support/toy_tank.hpp"

namespace repnet::scene {
namespace {

using namespace test;
namespace fs = std::filesystem;

void convert(const Arguments& arguments) {
  const Outcome outcome = run(program("repnet-convert", arguments));
  if (outcome.status != 0) throw std::runtime_error{outcome.err};
}

Representation pack(const fs::path& source, const fs::path& output) {
  convert({"pack", source, "-o", output});
  return must(read_rep(output));
}

void expect_same_joints(const Part& before, const Part& after) {
  ASSERT_EQ(after.joints.size(), before.joints.size());
  for (const Joint& was : before.joints) {
    const auto found = std::ranges::find(after.joints, was.metric, &Joint::metric);
    ASSERT_NE(found, after.joints.end());
    const Joint& is = *found;
    EXPECT_LT(glm::distance(is.axis, was.axis), 0.001);
    ASSERT_EQ(is.limits.has_value(), was.limits.has_value());
    if (!was.limits) continue;
    EXPECT_NEAR(is.limits->min - is.rest, was.limits->min - was.rest, 0.001);
    EXPECT_NEAR(is.limits->max - is.rest, was.limits->max - was.rest, 0.001);
  }
}

void expect_same_parts(const Description& before, const Description& after) {
  const auto parent_name = [](const Description& description, const Part& part) {
    return part.parent ? description.parts[at(*part.parent)].name : "";
  };
  std::vector<Part> jointed = before.parts;
  std::erase_if(jointed, [](const Part& part) { return part.joints.empty(); });
  EXPECT_EQ(after.parts.size(), jointed.size());
  for (const Part& was : jointed) {
    SCOPED_TRACE(was.name);
    const auto is = std::ranges::find(after.parts, was.name, &Part::name);
    ASSERT_NE(is, after.parts.end());
    EXPECT_EQ(is->dis_class, was.dis_class);
    EXPECT_EQ(parent_name(after, *is), parent_name(before, was));
    EXPECT_LT(glm::distance(is->pivot, was.pivot), 0.001);
    expect_same_joints(was, *is);
  }
}

void expect_same_states(const Representation& first, const Description& after) {
  const Description& before = first.description();
  EXPECT_EQ(after.states.size(), before.states.size());
  EXPECT_EQ(after.states[0].name, before.states[0].name);
  for (const State& was : before.states) {
    SCOPED_TRACE(was.name);
    const State& is = after.states[must(after.find_state(was.name))];
    EXPECT_EQ(is.when, was.when);
    EXPECT_EQ(is.priority, was.priority);
    // Packing ends the levels that it is given with a first picture of its own.
    ASSERT_GE(is.levels.size(), was.levels.size());
    EXPECT_LE(is.levels.size(), was.levels.size() + 1);
    EXPECT_EQ(is.levels[0].triangles, was.levels[0].triangles);
    for (std::size_t i = 1; i < was.levels.size(); ++i) {
      // It also drops the slivers that a coarse level's quantisation has closed up.
      EXPECT_LE(is.levels[i].triangles, was.levels[i].triangles);
      const Model level = must(decode_level(first, was.levels[i]));
      EXPECT_GE(is.levels[i].triangles, must(lod::clean(*level.mesh)).triangle_count());
    }
  }
}

void expect_every_export_to_hold(const fs::path& source) {
  const TempFolder folder;
  const Representation first = pack(source, folder / "first.rep");
  const Description& before = first.description();
  ASSERT_GE(before.parts.size(), 2);
  ASSERT_GE(before.states.size(), 2);
  ASSERT_GE(before.states[0].levels.size(), 3);

  for (const char* name : {"legacy.flt", "legacy.osgb"}) {
    SCOPED_TRACE(name);
    convert({"export", folder / "first.rep", "-o", folder / name});
    const Description after = pack(folder / name, folder / "second.rep").description();

    expect_same_parts(before, after);
    expect_same_states(first, after);
    EXPECT_LT(glm::distance(after.bounds.min, before.bounds.min), 0.01);
    EXPECT_LT(glm::distance(after.bounds.max, before.bounds.max), 0.01);
  }

  REPNET_REQUIRE_GLTF_VALIDATOR();
  const std::string coarsest = std::to_string(before.states.back().levels.size() - 1);
  convert({"export", folder / "first.rep", "-o", folder / "fine.glb"});
  convert({"export", folder / "first.rep", "-o", folder / "coarse.glb", "--state",
           before.states.back().name, "--level", coarsest});
  for (const char* name : {"fine.glb", "coarse.glb"}) {
    const GltfVerdict verdict = validate_gltf(folder / name);
    EXPECT_EQ(verdict.errors + verdict.warnings, 0) << name << ": " << verdict.messages;
  }
}

TEST(ExportCommand, TheSampleTankMakesAValidGlbAndSurvivesARoundTrip) {
  expect_every_export_to_hold(build_path("share/repnet/samples/tank/vehicle.toml"));
}

TEST(ExportCommand, AGlbKeepsLightsClipsAndSkinsAndALegacyFileSaysWhatItLacks) {
  REPNET_REQUIRE_GLTF_VALIDATOR();
  const TempFolder folder;
  const auto round_trip = [&](const std::string& name) {
    const Representation first =
        pack(build_path("share/repnet/samples/" + name + "/vehicle.toml"), folder / "first.rep");
    convert({"export", folder / "first.rep", "-o", folder / "a.glb"});
    const GltfVerdict verdict = validate_gltf(folder / "a.glb");
    EXPECT_EQ(verdict.errors + verdict.warnings, 0) << verdict.messages;
    convert({"pack", folder / "a.glb", "-o", folder / "second.rep", "--strict", "--entity-type",
             to_string(first.description().entity_types[0])});
    return must(read_rep(folder / "second.rep")).description();
  };

  EXPECT_EQ(round_trip("soldier").postures.size(), 6);
  EXPECT_EQ(round_trip("jet").part_clips().size(), 6);
  convert({"export", folder / "first.rep", "-o", folder / "lit.glb", "--appearance", "0x2002000"});
  EXPECT_EQ(validate_gltf(folder / "lit.glb").errors, 0);
  EXPECT_EQ(pack(folder / "lit.glb", folder / "lit.rep").description().lights.size(), 2);
  EXPECT_TRUE(contains(
      run(program("repnet-convert", {"export", folder / "first.rep", "-o", folder / "a.flt"})).err,
      "leaves out the clips that move its parts"));
}

TEST(ExportCommand, TheSampleTankKeepsItsLooksInAFltOfUnder2700Kilobytes) {
  const TempFolder folder;
  const Description before =
      pack(build_path("share/repnet/samples/tank/vehicle.toml"), folder / "first.rep")
          .description();
  const auto again = [&](const std::string& name) {
    convert({"export", folder / "first.rep", "-o", folder / name});
    return pack(folder / name, folder / "second.rep").description();
  };

  const Description after = again("tank.flt");

  EXPECT_LT(fs::file_size(folder / "tank.flt"), 2'700'000);
  EXPECT_EQ(followed_fields(after).size() + 1, followed_fields(before).size());  // But the hatch.
  for (const Light& light : before.lights) {
    EXPECT_TRUE(std::ranges::any_of(
        after.lights,
        [&](const Light& other) {
          return glm::distance(other.place.position, light.place.position) < 0.002 &&
                 glm::distance(other.place.direction, light.place.direction) < 0.002 &&
                 std::abs(other.cone_deg - light.cone_deg) < 0.1 &&
                 any_holds(other.when, light.when[0].value);
        }))
        << light.name << " in " << after.lights.size();
  }
  EXPECT_EQ(again("tank.glb").liveries.at(0).when, before.liveries.at(0).when);
}

TEST(ExportCommand, TheT72MakesAValidGlbAndSurvivesARoundTrip) {
  REPNET_REQUIRE_SHARED();
  expect_every_export_to_hold(shared_path("models/t72m-ive/t72m_mbt_desert_good.ive"));
}

TEST(ExportCommand, NamesTheStatesWhenAskedForAnotherAndWritesNothing) {
  const TempFolder folder;
  must(write_rep(folder / "tank.rep", toy_tank()));

  const Outcome outcome = run(program("repnet-convert", {"export", folder / "tank.rep", "-o",
                                                         folder / "a.flt", "--state", "sunk"}));

  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(contains(outcome.err, "tank.rep"));
  EXPECT_TRUE(contains(outcome.err, "destroyed"));
  EXPECT_FALSE(fs::exists(folder / "a.flt"));
}

}  // namespace
}  // namespace repnet::scene
