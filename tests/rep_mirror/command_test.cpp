#include <thread>

#include "end_to_end/watching.hpp"
#include "rep_mirror/folder_view.hpp"
#include "repnet/signing.hpp"
#include "support/ballast.hpp"

namespace repnet::test {
namespace {

namespace fs = std::filesystem;

class MirrorCommand : public testing::Test {
 protected:
  [[nodiscard]] Arguments mirror(const std::string& format, const Arguments& more = {}) const {
    Arguments arguments{"mirror", "--to", models, "--format", format};
    arguments.insert(arguments.end(), more.begin(), more.end());
    return exercise.repnet(arguments);
  }

  [[nodiscard]] Arguments serve(Arguments files) const {
    files.insert(files.begin(), {"serve", "--store", folder / "store", "--http", address});
    return exercise.repnet(files);
  }

  [[nodiscard]] Arguments host(const std::string& model,
                               const std::string& tagging = "records") const {
    const auto scenario = folder.write(model + ".toml", "[[vehicle]]\nmodel = \"" + model + "\"");
    return exercise.repnet(
        {"host", "--scenario", scenario, "--heartbeat", "0.1", "--tagging", tagging});
  }

  void expect_osgconv_to_open(const std::string& file) const {
    const Outcome opened = run({"osgconv", models / file, folder / "opened.ive"});
    EXPECT_EQ(opened.status, 0) << file;
    EXPECT_FALSE(contains(opened.out + opened.err, "Can't find")) << file;
  }

  TempFolder folder;
  fs::path models = folder / "models";
  Loopback exercise;
  std::string address = "127.0.0.77:" + std::to_string(exercise.network.dis->port);
  std::string url = "http://" + address;
  Representation tank = ballasted_tank({});
  std::string tank_file = save(tank, folder / "tank.rep");
  std::string apache_file =
      save(ballasted_tank({}, "1.2.225.20.1.0.0", "Apache"), folder / "ah64.rep");
};

TEST_F(MirrorCommand, TheConvoyGetsModelsAndStandInsThatStockOsgconvOpens) {
  REPNET_REQUIRE_SHARED();
  REPNET_REQUIRE(is_installed("osgconv"), "osgconv, from the openscenegraph package");
  Process server{serve({tank_file, apache_file})};
  ASSERT_TRUE(server.wait_for("serving 2"));

  const Outcome outcome =
      run(mirror("flt", {"--speed", "1000", "--replay",
                         shared_path("captures/vrforces310-apache-convoy.pcap")}));

  EXPECT_EQ(outcome.status, 0) << outcome.err;
  const auto listed = listed_in(models);
  EXPECT_EQ(listed.at("1.2.225.20.1.0.0").stand_in, "false");
  EXPECT_GT(listed.size(), 2);
  for (const auto& [type, row] : listed) {
    EXPECT_EQ(row.name, type.starts_with("1.2.") ? "Apache" : "Toy");
    expect_osgconv_to_open(row.file);
  }
  EXPECT_TRUE(contains(read_text(models / "models.csv"), ",true\n"));
  EXPECT_TRUE(contains(outcome.err, "nobody offers"));  // Its munitions.

  EXPECT_EQ(run(mirror("flt", {"--stand-ins", "none", "--seconds", "0.1"})).status, 0);
  EXPECT_FALSE(contains(read_text(models / "models.csv"), ",true\n"));
  EXPECT_TRUE(contains(read_text(models / "models.csv"), ",false\n"));
}

TEST_F(MirrorCommand, AModelThatAnEntityNamesBeatsTheServersAndOutlastsTheEntity) {
  const Representation own = ballasted_tank({}, "1.1.222.1.2.1.0", "$(touch hacked)");
  save(own, folder / "own.rep");
  const auto text =
      folder.write("list.txt.mustache", "{{#models}}{{entity_type}} {{name}}{{/models}}");
  Process server{serve({tank_file})};
  ASSERT_TRUE(server.wait_for("serving 1"));
  Process mirroring{
      mirror("glb", {"--template", text, "--run", "cat \"$REPNET_MIRROR/list.txt\""})};
  Process plain{host("tank.rep", "none")};
  ASSERT_TRUE(mirroring.wait_for("1.1.222.1.2.1.0 Toy")) << mirroring.err();

  Process vendor{host("own.rep")};
  ASSERT_TRUE(mirroring.wait_for("1.1.222.1.2.1.0 touch_hacked")) << mirroring.err();
  EXPECT_EQ(vendor.stop(), 0);
  EXPECT_EQ(mirroring.stop(), 0) << mirroring.err();

  EXPECT_EQ(run(mirror("glb", {"--seconds", "0.5"})).status, 0);
  EXPECT_EQ(listed_in(models).at("1.1.222.1.2.1.0").checksum, to_string(own.checksum()));
}

TEST_F(MirrorCommand, ACatalogueIsFollowedAndItsRowsOutlastItsServer) {
  Arguments open = serve({tank_file});
  open.emplace_back("--open");
  Process server{open};
  ASSERT_TRUE(server.wait_for("serving 1"));
  Process mirroring{mirror("osgb", {"--catalogue", url, "--interval", "0.1"})};
  ASSERT_TRUE(mirroring.wait_for("1.1.222.1.2.1.0 is toy_")) << mirroring.err();
  EXPECT_TRUE(contains(run(mirror("osgb")).err, "another mirror"));

  ASSERT_EQ(run(program("repnet", {"push", apache_file, url})).status, 0);
  ASSERT_TRUE(mirroring.wait_for("1.2.225.20.1.0.0 is apache_"));
  EXPECT_EQ(mirroring.stop(), 0) << mirroring.err();
  EXPECT_EQ(server.stop(), 0);

  EXPECT_EQ(run(mirror("osgb", {"--catalogue", url, "--once"})).status, 1);
  EXPECT_EQ(listed_in(models).size(), 2);
}

TEST_F(MirrorCommand, ATypeThatAServerMapsToAnotherTypesModelGetsItsOwnRow) {
  const std::string mapped = "1.1.225.6.1.0.0";
  save(ballasted_tank({}, mapped, "Truck"), folder / "truck.rep");
  ASSERT_EQ(run(serve({tank_file, "--seconds", "0.1"})).status, 0);
  const Outcome mapping =
      run(program("repnet", {"map", "--store", folder / "store", mapped, "Toy"}));
  ASSERT_EQ(mapping.status, 0) << mapping.err;
  Process server{serve({})};
  ASSERT_TRUE(server.wait_for("serving 1"));

  EXPECT_EQ(run(mirror("glb", {"--catalogue", url, "--once"})).status, 0);
  EXPECT_EQ(listed_in(models).at(mapped).name, "Toy");

  fs::remove_all(models);
  Process mirroring{mirror("glb")};
  Process truck{host("truck.rep", "none")};
  ASSERT_TRUE(mirroring.wait_for(mapped + " is toy_")) << mirroring.err();
  EXPECT_EQ(mirroring.stop(), 0);
  EXPECT_EQ(listed_in(models).size(), 1);
  EXPECT_EQ(listed_in(models).at(mapped).stand_in, "false");
}

TEST_F(MirrorCommand, OnlyWhatATrustedKeySignedIsListed) {
  const SigningKey key = must(SigningKey::generate());
  must(key.write(folder / "vendor.key", folder / "vendor.pub"));
  tank.root = must(key.sign(tank.root));
  Process server{serve({save(tank, folder / "signed.rep"), apache_file})};
  ASSERT_TRUE(server.wait_for("serving 2"));

  const Outcome outcome =
      run(mirror("glb", {"--catalogue", url, "--once", "--trust", folder / "vendor.pub"}));

  EXPECT_EQ(outcome.status, 0);
  EXPECT_TRUE(contains(outcome.err, "(Apache): it is left out: it is not signed"));
  EXPECT_EQ(listed_in(models).size(), 1);
  EXPECT_EQ(times_in(models).size(), 2);
}

TEST_F(MirrorCommand, KillsLeaveNoBrokenFileAndNoRowWithoutItsFiles) {
  Arguments files;
  for (int i = 0; i < 12; ++i) {
    const std::string number = std::to_string(i);
    files.push_back(save(ballasted_tank({}, "1.1.0.1.0.0." + number, "Tank " + number),
                         folder / (number + ".rep")));
  }
  Process server{serve(files)};
  ASSERT_TRUE(server.wait_for("serving 12"));
  const Arguments once = mirror("flt", {"--catalogue", url, "--once"});
  ASSERT_EQ(run(once).status, 0);
  const fs::path whole = folder / "whole";
  fs::rename(models, whole);
  const std::size_t file_count = times_in(whole).size();

  for (std::size_t reached = 1; reached < file_count + 6; reached += 6) {
    Process mirroring{once};
    while (mirroring.running() && (!fs::exists(models) || times_in(models).size() < reached))
      std::this_thread::sleep_for(std::chrono::microseconds{200});
    mirroring.stop(SIGKILL);
    for (const auto& [name, time] : times_in(models)) {
      if (name != "models.csv") {
        EXPECT_TRUE(read_text(models / name) == read_text(whole / name)) << name;
      }
    }
    if (!fs::exists(models / "models.csv")) continue;
    for (const auto& [type, row] : listed_in(models)) EXPECT_TRUE(fs::exists(models / row.file));
  }

  EXPECT_EQ(run(once).status, 0);
  EXPECT_EQ(read_text(models / "models.csv"), read_text(whole / "models.csv"));
  EXPECT_EQ(times_in(models).size(), file_count);
}

}  // namespace
}  // namespace repnet::test
