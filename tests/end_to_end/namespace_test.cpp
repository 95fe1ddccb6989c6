#include <deque>

#include "end_to_end/watching.hpp"
#include "repnet/rep_file.hpp"
#include "support/ballast.hpp"
#include "support/lan.hpp"

namespace repnet::test {
namespace {

class Namespaces : public testing::Test {
 protected:
  void SetUp() override { REPNET_REQUIRE_NAMESPACES(); }

  Arguments watch(std::string_view cache, int models = 1) const {
    return {"watch",     "--json", "--cache",          folder / cache,
            "--seconds", "90",     "--until-complete", std::to_string(models)};
  }

  TempFolder folder;
  Representation tank = ballasted_tank({{600'000, 1}, {400'000, 2}});
  std::string tank_file = save(tank, folder / "tank.rep");
  Arguments host_tank{"host", tank_file, "--heartbeat", "0.2"};
};

/// Each vehicle's first drawable is its coarsest level, and its last is level 0.
void expect_to_sharpen(const std::string& output, const Representation& model) {
  std::vector<std::size_t> levels;
  for (const Fields& drawable : events(output, "drawable")) {
    if (drawable.at("checksum") != to_string(model.checksum())) continue;
    levels.push_back(std::stoul(drawable.at("level")));
  }
  ASSERT_FALSE(levels.empty());
  EXPECT_EQ(levels.front(), model.description().states.front().levels.size() - 1);
  EXPECT_TRUE(std::ranges::is_sorted(levels, std::greater{}));
  EXPECT_EQ(levels.back(), 0);
}

TEST_F(Namespaces, LegacyModelsArriveWholeAndCoarsestFirstWithAndWithoutLoss) {
  REPNET_REQUIRE_SHARED();
  Arguments hosting{"host", "--heartbeat", "0.2"};
  std::vector<Representation> models;
  for (const char* source : {"models/2s19-flt/tank.FLT", "models/e2c-ac/E-2C-model.ac"}) {
    hosting.push_back(folder / (std::to_string(models.size()) + ".rep"));
    const Outcome packed =
        run(program("repnet", {"pack", shared_path(source), "-o", hosting.back()}));
    ASSERT_EQ(packed.status, 0) << packed.err;
    models.push_back(must(read_rep(hosting.back())));
    EXPECT_GE(models.back().description().states.front().levels.size(), 3);
  }
  const Lan lan{2};
  const Process host{lan.repnet(0, hosting)};

  for (const int loss : {0, 20}) {
    SCOPED_TRACE(loss);
    for (const int side : {0, 1}) lan.set_loss(side, loss);
    const std::string cache = "cache" + std::to_string(loss);
    const Outcome watched = run(lan.repnet(1, watch(cache, 2)));
    ASSERT_EQ(watched.status, 0) << watched.out << watched.err;
    for (const Representation& model : models) expect_to_sharpen(watched.out, model);
    EXPECT_TRUE(loss == 0 || counter(watched.out, "repair_requests_sent") > 0);
    EXPECT_TRUE(contains(run(program("repnet", {"verify", folder / cache})).out,
                         "2 representations whole"));
  }
}

TEST_F(Namespaces, SixteenClientsCostOneTransfer) {
  const Lan lan{17};
  std::deque<Process> clients;
  for (int i = 1; i <= 16; ++i) clients.emplace_back(lan.repnet(i, watch(std::to_string(i))));
  for (Process& client : clients) ASSERT_TRUE(client.wait_for("listening"));

  const Process host{lan.repnet(0, {"host", tank_file})};

  for (Process& client : clients) EXPECT_EQ(client.wait(), 0) << client.err();
  EXPECT_LT(lan.bytes_sent(0), tank.root.total_bytes() * 115 / 100);
}

TEST_F(Namespaces, ARestartedClientAsksForNothing) {
  const Lan lan{2};
  const Process host{lan.repnet(0, host_tank)};
  ASSERT_EQ(run(lan.repnet(1, watch("cache"))).status, 0);

  const Outcome again = run(lan.repnet(1, watch("cache")));

  EXPECT_EQ(events(again.out, "complete").at(0).at("from_cache"), "true");
  EXPECT_EQ(counter(again.out, "requests_sent"), 0);
}

TEST_F(Namespaces, AServerThatHasHeardAVehicleSparesItsHost) {
  const Lan lan{3};
  Process server{lan.repnet(1, {"serve", "--store", folder / "store"})};
  ASSERT_TRUE(server.wait_for("serving 0"));
  {
    const Process earlier{lan.repnet(0, host_tank)};
    ASSERT_TRUE(server.wait_for("stored " + to_string(tank.checksum())));
  }

  Process host{lan.repnet(0, host_tank)};
  EXPECT_EQ(run(lan.repnet(2, watch("cache"))).status, 0);

  EXPECT_EQ(host.stop(), 0);
  EXPECT_FALSE(contains(host.err(), "blobs_sent"));
  EXPECT_EQ(server.stop(), 0);
  EXPECT_TRUE(contains(server.err(), "blobs_sent"));
}

TEST_F(Namespaces, KillingTheServerInMidTransferOnlyDelaysTheClient) {
  const Lan lan{3};
  Process server{
      lan.repnet(1, {"serve", "--store", folder / "store", tank_file, "--rate", "500k"})};
  ASSERT_TRUE(server.wait_for("serving 1"));
  const Process host{lan.repnet(0, host_tank)};
  Process client{lan.repnet(2, watch("cache"))};
  ASSERT_TRUE(client.wait_for(R"("level":0)"));

  server.stop(SIGKILL);

  EXPECT_EQ(client.wait(), 0) << client.out();
  EXPECT_TRUE(events(client.out(), "unavailable").empty());
  EXPECT_GT(lan.bytes_sent(0), 400'000);
}

TEST_F(Namespaces, ARepublishedModelIsShownAndOnlyItsChangedBlobTravels) {
  const Lan lan{2};
  const Process host{lan.repnet(0, host_tank)};
  Process client{lan.repnet(1, watch("cache", 2))};
  ASSERT_TRUE(client.wait_for("complete"));
  const std::uint64_t before = lan.bytes_sent(0);

  const Representation changed = ballasted_tank({{600'000, 1}, {400'000, 2}, {50'000, 3}});
  save(changed, tank_file);

  ASSERT_EQ(client.wait(), 0);
  EXPECT_EQ(events(client.out(), "drawable").back().at("checksum"), to_string(changed.checksum()));
  EXPECT_LT(lan.bytes_sent(0) - before, 100'000);
}

TEST_F(Namespaces, ARepFileGoesThroughDockerRegistryBySkopeoUnchanged) {
  REPNET_REQUIRE(is_installed("skopeo") && is_installed("docker-registry"),
                 "skopeo and docker-registry");
  const Lan lan{1};
  const auto settings =
      folder.write("registry.yml",
                   "{version: 0.1, http: {addr: '127.0.0.1:5000'}, storage: {filesystem: "
                   "{rootdirectory: '" +
                       (folder / "registry").string() + "'}}}");
  Process registry{lan.on(0, {"docker-registry", "serve", settings})};
  ASSERT_TRUE(registry.wait_for("listening on"));
  const auto copy = [&](const std::string& from, const std::string& to) {
    const Outcome copied = run(lan.on(0, {"skopeo", "--insecure-policy", "copy", from, to,
                                          "--src-tls-verify=false", "--dest-tls-verify=false"}));
    EXPECT_EQ(copied.status, 0) << copied.err;
  };

  copy("oci-archive:" + tank_file, "docker://127.0.0.1:5000/site/models:tank");
  copy("docker://127.0.0.1:5000/site/models:tank", "oci-archive:" + (folder / "back.rep").string());

  EXPECT_EQ(must(read_rep(folder / "back.rep")).checksum(), tank.checksum());
}

}  // namespace
}  // namespace repnet::test
