#include "repnet/convert/batch.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "repnet/rep_file.hpp"
#include "repnet/texture_codec.hpp"
#include "support/expect.hpp"
#include "support/process.hpp"

namespace repnet::convert {
namespace {

namespace fs = std::filesystem;
using test::contains;
using test::fails;
using test::must;

class Batch : public testing::Test {
 protected:
  Batch() {
    options.pack.worker = test::build_path("bin/repnet-convert");
    options.no_pictures = true;
  }

  /// A wedge of a vehicle's size, with a material file beside it if it names a texture.
  void model(const std::string& path, const std::string& texture = "") const {
    const fs::path materials = fs::path{path}.replace_extension(".mtl");
    if (!texture.empty())
      folder.write("in/" + materials.string(), "newmtl m\nmap_Kd " + texture + "\n");
    folder.write(
        "in/" + path,
        (texture.empty() ? "" : "mtllib " + materials.filename().string() + "\nusemtl m\n") +
            "v -1 0 -3\nv 1 0 -3\nv 0 0 3\nv 0 2 -2\nvt 0 0\nvt 1 0\nvt 0 1\n"
            "f 1/1 2/2 3/3\nf 1/1 4/2 2/3\nf 2/1 4/2 3/3\nf 3/1 4/2 1/3\n");
  }

  void image(const std::string& path, std::uint8_t red) const {
    folder.write("in/" + path, as_text(must(encode_png({1, 1, {red, 0, 0, 255}}))));
  }

  /// Runs the batch, and returns "source=status" for each vehicle.
  std::string convert(std::string_view source = "in") {
    report = must(convert_batch(folder / source, folder / "out", options));
    std::vector<std::string> outcomes;
    outcomes.reserve(report.entries.size());
    for (const BatchEntry& entry : report.entries) {
      outcomes.push_back(fmt::format("{}={}", entry.source.string(), to_string(entry.status)));
    }
    return fmt::to_string(fmt::join(outcomes, " "));
  }

  [[nodiscard]] std::string types_in(const std::string& output) const {
    const Representation vehicle = must(read_rep(folder / ("out/" + output)));
    std::vector<std::string> types;
    for (const EntityType& type : vehicle.description().entity_types)
      types.push_back(to_string(type));
    return fmt::to_string(fmt::join(types, " "));
  }

  test::TempFolder folder;
  BatchOptions options;
  BatchReport report;
};

TEST_F(Batch, MakesOneFileForEachVehicleAndCarriesOnPastABadOne) {
  folder.write("in/broken.flt", "not OpenFlight");
  model("tanks/t72.obj");
  model("tanks/t72_destroyed.obj");
  model("truck/body.obj");
  folder.write("in/truck/vehicle.toml",
               "entity_type = '1.1.0.6.0.0.0'\n[model]\nfile = 'body.obj'\n");
  std::vector<std::size_t> progress;
  options.on_progress = [&](std::size_t done, std::size_t, auto*) { progress.push_back(done); };

  EXPECT_EQ(convert(), "broken.flt=failed tanks/t72.obj=converted truck/vehicle.toml=converted");
  EXPECT_EQ(progress, (std::vector<std::size_t>{0, 1, 2, 3}));
  EXPECT_EQ(types_in("tanks/t72.rep"), "");
  EXPECT_EQ(types_in("truck.rep"), "1.1.0.6.0.0.0");
  EXPECT_FALSE(fs::exists(folder / "out/broken.rep"));

  const auto json = nlohmann::json::parse(test::read_text(folder / "out/report.json"));
  EXPECT_EQ(json["failed"], 1);
  EXPECT_EQ(json["vehicles"][0]["error"]["file"], "broken.flt");
  EXPECT_EQ(json["vehicles"][1]["states"][0]["triangles"], 4);
  EXPECT_EQ(json["vehicles"][1]["files"][1], "tanks/t72_destroyed.obj");
  EXPECT_TRUE(contains(test::read_text(folder / "out/report.txt"), "destroyed: 4 triangles"));
}

TEST_F(Batch, PacksAgainOnlyWhatAChangeTouches) {
  model("a.obj", "paint.png");
  model("b.obj");
  EXPECT_EQ(convert(), "a.obj=converted b.obj=converted");
  EXPECT_EQ(convert(), "a.obj=unchanged b.obj=unchanged");
  EXPECT_EQ(report.entries[0].report.warnings.at(0).kind, "missing_texture");

  image("textures/paint.png", 10);
  EXPECT_EQ(convert(), "a.obj=converted b.obj=unchanged") << "a missing texture has appeared";
  image("textures/paint.png", 200);
  EXPECT_EQ(convert(), "a.obj=converted b.obj=unchanged") << "the texture has changed";
  image("paint.png", 90);
  EXPECT_EQ(convert(), "a.obj=converted b.obj=unchanged") << "a nearer texture has appeared";
  model("b_damaged.obj");
  EXPECT_EQ(convert(), "a.obj=unchanged b.obj=converted") << "a state has appeared";
  options.map = folder.write("types.csv", "b,1.1.0.1.0.0.0");
  EXPECT_EQ(convert(), "a.obj=unchanged b.obj=converted") << "the map has changed";
  folder.write("out/a.rep", "damaged");
  EXPECT_EQ(convert(), "a.obj=converted b.obj=unchanged") << "the output has changed";
  options.pack.metres_per_unit = 2;
  EXPECT_EQ(convert(), "a.obj=converted b.obj=converted") << "an option has changed";

  fs::rename(folder / "in", folder / "moved");
  options.pack.assemble.threads = 1;
  EXPECT_EQ(convert("moved"), "a.obj=unchanged b.obj=unchanged");
  options.force = true;
  EXPECT_EQ(convert("moved"), "a.obj=converted b.obj=converted");
}

TEST_F(Batch, NoticesATextureWhoseAbsenceWasAccepted) {
  model("a.obj", "paint.png");
  options.pack.accept = {"missing_texture"};
  convert();
  image("paint.png", 10);
  EXPECT_EQ(convert(), "a.obj=converted");
}

TEST_F(Batch, SiblingsThatAreNotStatesAreVehicles) {
  model("a.obj");
  model("a_damaged.obj");
  options.pack.no_siblings = true;
  EXPECT_EQ(convert(), "a.obj=converted a_damaged.obj=converted");
}

TEST_F(Batch, PacksTheSamplesWithTheirMovingPartsAndNoWarning) {
  options.pack.strict = true;
  options.pack.assemble.level_shares = {0.02};
  report = must(convert_batch(test::build_path("share/repnet/samples"), folder / "out", options));
  ASSERT_EQ(report.count(BatchEntry::Status::converted), 6U) << to_text(report, Detail::problems);
  enum : std::uint8_t { helicopter, jet, missile, ship, soldier, tank };
  const auto has = [&](std::size_t vehicle, std::uint32_t dis_class) {
    return std::ranges::count(report.entries[vehicle].report.parts, dis_class,
                              &PackReport::PartSummary::dis_class) == 1;
  };
  for (const std::size_t vehicle : {helicopter, ship, tank}) {
    EXPECT_TRUE(has(vehicle, part_class::primary_turret) && has(vehicle, part_class::primary_gun));
  }
  EXPECT_TRUE(has(helicopter, part_class::main_rotor) && has(helicopter, part_class::tail_rotor));
  EXPECT_TRUE(has(ship, part_class::primary_radar));
  EXPECT_TRUE(has(tank, part_class::left_wheel) && has(tank, part_class::right_wheel + 6 * 64));
  EXPECT_NEAR(report.entries[ship].report.extent_m.x, 124, 0.5);
  EXPECT_EQ(types_in("tank.rep"), "1.1.0.1.0.0.0");
}

TEST_F(Batch, KeepsTheLastGoodOutputOfAModelThatBreaks) {
  model("a.obj");
  convert();
  folder.write("in/a.obj", "");
  EXPECT_EQ(convert(), "a.obj=failed");
  EXPECT_TRUE(contains(report.entries[0].error.message(), "a.rep is from an earlier run"));
  EXPECT_TRUE(read_rep(folder / "out/a.rep"));
}

TEST_F(Batch, TakesTypesFromAMapInUtf16AndSaysWhatItLeftOver) {
  model("a.obj");
  model("b.obj");
  model("c/body.obj");
  folder.write("in/c/vehicle.toml", "entity_type = '1.1.0.6.0.0.0'\n[model]\nfile = 'body.obj'\n");
  std::string utf16 = "\xFF\xFE";
  for (const char letter :
       std::string_view{"Model;Type\r\nA.OBJ;1.1.0.1.0.0.0\r\na;1.1.0.2.0.0.0\r\n"
                        "body.obj;1.1.0.2.0.0.0\r\ngone;1.1.0.3.0.0.0\r\n"}) {
    utf16 += {letter, '\0'};
  }
  options.map = folder.write("types.csv", utf16);
  convert();

  EXPECT_EQ(types_in("a.rep"), "1.1.0.1.0.0.0 1.1.0.2.0.0.0");
  EXPECT_EQ(types_in("c.rep"), "1.1.0.2.0.0.0");
  ASSERT_EQ(report.warnings.size(), 3U);
  EXPECT_TRUE(contains(report.warnings[0].message(), "types.csv:5: no vehicle is 'gone'"));
  EXPECT_TRUE(contains(report.warnings[1].message(), "b.obj: it has no entity type"));
  EXPECT_TRUE(contains(report.warnings[2].message(), "is also the type of a.obj"));
}

TEST_F(Batch, TakesTypesAndTexturesFromACdbAndLeavesItsTerrain) {
  const std::string tank =
      "MModel/600_MModelGeometry/1_Platform/1_Land/225_United_States/1_Tank/1_1_225_1_1_3_0/"
      "D600_S001_T001_1_1_225_1_1_3_0";
  model(tank + ".obj", "../../../../../../601_MModelTexture/M/1/M1A2/D601_S005_T001_W01_M1A2.png");
  image("MModel/601_MModelTexture/M/1/M1A2/D601_S005_T001_W01_M1A2.png", 10);
  model("GTModel/500_GTModelGeometry/tree.obj");

  EXPECT_EQ(convert(), tank + ".obj=converted");
  EXPECT_EQ(types_in(tank + ".rep"), "1.1.225.1.1.3.0");
  EXPECT_EQ(report.entries[0].report.textures, 1U);
}

TEST_F(Batch, ReadsArchivesAndKeepsModelsOfOneNameApart) {
  model("a.obj");
  model("sub/b.obj");
  const auto tar = [&](std::string_view archive, std::string_view from) {
    ASSERT_EQ(test::run({"tar", "-caf", folder / archive, "-C", folder / from, "."}).status, 0);
  };
  tar("in/a.tar.gz", "in/sub");
  tar("fleet.tar", "in");

  EXPECT_EQ(convert("fleet.tar"), "a.obj=converted a.tar.gz=converted sub/b.obj=converted");
  EXPECT_TRUE(read_rep(folder / "out/a.obj.rep"));
  EXPECT_TRUE(read_rep(folder / "out/a.tar.gz.rep"));
  EXPECT_EQ(convert("fleet.tar"), "a.obj=unchanged a.tar.gz=unchanged sub/b.obj=unchanged");
}

TEST_F(Batch, TakesNothingFromOutsideTheFolder) {
  model("../secret.obj");
  image("../secret.png", 10);
  model("a.obj", "../secret.png");
  fs::create_symlink(folder / "secret.obj", folder / "in/link.obj");
  convert();
  EXPECT_EQ(report.entries.at(0).report.textures, 0U);
  EXPECT_FALSE(fs::exists(folder / "out/link.rep"));
}

TEST_F(Batch, WritesNothingIfTheSourceOrTheMapIsUnusable) {
  const auto attempt = [&](std::string_view source) {
    return convert_batch(folder / source, folder / "out", options);
  };
  folder.write("in/readme.txt", "");
  EXPECT_TRUE(fails(attempt("absent"), Errc::not_found, "absent"));
  EXPECT_TRUE(fails(attempt("in"), Errc::not_found, "holds no model"));
  model("a.obj");
  EXPECT_TRUE(fails(attempt("in/a.obj"), Errc::invalid_argument, "repnet pack"));
  options.map = folder.write("types.csv", "a,1.1.0.1.0.0.0\nb,1.1");
  EXPECT_TRUE(fails(attempt("in"), Errc::malformed, "types.csv:2"));
  EXPECT_FALSE(fs::exists(folder / "out"));
}

TEST_F(Batch, TheCommandFailsOnAWarningOnlyWhenStrict) {
  model("a\x1B[31m.obj", "absent.png");
  const auto command = [&](test::Arguments extra) {
    extra.insert(extra.begin(), {"convert", folder / "in", "-o", folder / "out"});
    return test::run(test::program("repnet-convert", extra));
  };
  const test::Outcome lenient = command({});
  EXPECT_EQ(lenient.status, 0) << lenient.err;
  EXPECT_TRUE(contains(lenient.out, "absent.png"));
  EXPECT_TRUE(contains(lenient.out, "1 converted, 0 unchanged, 0 failed; 1 with warnings"));
  EXPECT_FALSE(contains(lenient.out + lenient.err, "\x1B"));
  EXPECT_EQ(command({"--strict"}).status, 1);

  image("absent.png", 10);
  EXPECT_EQ(command({"--strict"}).status, 0);
  EXPECT_EQ(command({"--strict", "--map", folder.write("types.csv", "b,1.1.0.1.0.0.0")}).status, 1);
}

}  // namespace
}  // namespace repnet::convert
