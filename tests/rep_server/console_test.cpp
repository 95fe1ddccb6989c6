#include <nlohmann/json.hpp>

#include "rep_server/served.hpp"
#include "rep_server/viewer.hpp"
#include "repnet/rep_file.hpp"
#include "repnet/signing.hpp"
#include "support/ballast.hpp"
#include "support/lan.hpp"
#include "support/toy_features.hpp"
#include "support/toy_tank.hpp"

namespace repnet::test {
namespace {

Representation toy_with_sound_and_licence() {
  const Representation toy = toy_tank();
  Description description = toy.description();
  RepresentationBuilder builder;
  for (std::size_t row = 0; row < toy.blobs.size(); ++row) {
    builder.add(to_bytes(toy.blobs[row].bytes()), description.blobs[row].media_type);
  }
  const BlobIndex recording = builder.add(to_bytes(as_bytes("OggS")), media_type::sound);
  description.sounds = {{.name = "engine", .when = "running", .recordings = {{recording}}}};
  description.name = "Toy";
  description.licence = "CC0-1.0";
  description.entity_types = {must(EntityType::parse("1.1.222.1.2.1.0"))};
  return must(builder.build(description));
}

/// A green box within two larger red ones. One is clear by its vertices, as at a coarse level, and
/// the other by its image.
Representation toy_with_clear_parts() {
  Mesh mesh{.materials = {{.colour = {0, 1, 0, 1}},
                          {.alpha = Material::Alpha::blend},
                          {.texture = 0, .alpha = Material::Alpha::mask}}};
  mesh.primitives = {toy_box(glm::vec3{-1}, glm::vec3{1}, 0),
                     toy_box(glm::vec3{-1.4F}, glm::vec3{1.4F}, 1),
                     toy_box(glm::vec3{-1.8F}, glm::vec3{1.8F}, 2)};
  mesh.primitives[1].colours.assign(mesh.primitives[1].positions.size(), {1, 0, 0, 0});
  return toy_vehicle(mesh, {Image{1, 1, Bytes{255, 0, 0, 0}}}, {.name = "Clear"});
}

void write_scenario_models(const TempFolder& folder) {
  const auto write = [&](const std::string& name, const Representation& model) {
    must(write_rep(folder / (name + ".rep"), model));
  };
  constexpr std::string_view t72 = "1.1.222.1.2.1.0";
  write("old", ballasted_tank({}, t72, "T-72 old"));
  write("new", ballasted_tank({}, t72, "T-72 new"));
  write("accents", ballasted_tank({}, "1.1.71.7.1.0.0", "Véhicule Škoda"));
  write("long", ballasted_tank({}, "1.1.78.1.1.0.0", std::string(200, 'W')));
  write("heavy", ballasted_tank({{2'000'000}}, "1.3.225.6.1.1.0", "Heavy"));
  write("broken", with_broken_mesh(ballasted_tank({}, "1.1.225.2.1.0.0", "Broken")));
  write("sound", toy_with_sound_and_licence());
  write("clear", toy_with_clear_parts());
  must(make_folder(folder / "library"));
  for (int number = 1; number <= 20; ++number) {
    const std::string digits = std::to_string(number);
    write("library/" + digits,
          ballasted_tank({}, "1.1.13.7.1." + digits + ".0", "Lorry " + digits));
  }
}

class Console : public testing::Test {
 protected:
  void SetUp() override {
    REPNET_REQUIRE_NAMESPACES();
    REPNET_REQUIRE(is_installed("chromium") && exists(source_path("tests/console/node_modules")),
                   "chromium and puppeteer, which ./run test installs");
    must(make_folder(screenshots));
  }

  /// Runs a script of tests/console/scenarios, which starts the programs that it needs.
  void play(const std::string& scenario) const {
    write_scenario_models(folder);
    const Lan lan{1};  // So that they and the browser can reach nothing else.
    Process script{lan.on(0, {"node", source_path("tests/console/scenarios/" + scenario + ".js"),
                              build_path("bin/repnet"), folder.path(), screenshots})};
    EXPECT_EQ(script.wait(std::chrono::seconds{280}), 0) << script.err();
  }

  TempFolder folder;
  std::filesystem::path screenshots = build_path("tests/console");
};

TEST_F(Console, WarnsOfAFrozenServerAndOfAFailedStore) {
  play("outages");
}

TEST_F(Console, KeepsOneRowForASiteThroughRestartsAndALongOutage) {
  play("links");
}

TEST_F(Console, SearchesSortsAndPagesAndKeepsTheUsersPlace) {
  play("tables");
}

TEST_F(Console, SaysOnlyWhatTheServerKnows) {
  play("truth");
}

TEST_F(Console, GuidesAFirstPushAndPreviewsItInAnyWindow) {
  play("first_use");
}

// tests/console/visit.js has the checks within the page. Its screenshots go in build/tests/console.
TEST_F(Console, WorksInChromiumAndKeepsAHostileNameAsText) {
  const SigningKey key = must(SigningKey::generate());
  must(key.write(folder / "acme.key", folder / "acme.pub"));
  const auto save_signed = [&](Representation model) {
    model.root = must(key.sign(model.root));
    return save(model, folder);
  };
  const std::string hostile =
      save_signed(ballasted_tank({}, "1.3.225.6.1.1.0", "<script>alert(1)</script>\n\x1b[2J"));
  const auto scenario = [&](const std::string& name, const std::string& keys) {
    return folder.write(name, "[[vehicle]]\nmodel = '" + hostile + "'\n" + keys).string();
  };
  const Lan lan{1};  // So that the browser can reach nothing else.
  Process server{lan.repnet(
      0, {"serve", save_signed(toy_with_sound_and_licence()), save_signed(toy_carrier()), "--store",
          folder / "store", "--http", "127.0.0.1:5080", "--open", "--trust", folder / "acme.pub"})};
  ASSERT_TRUE(server.wait_for("serving")) << server.err();
  Process host{lan.repnet(0, {"host", "--scenario", scenario("a.toml", "marking = '<script>'")})};
  const Process legacy{lan.repnet(0, {"host", "--tagging", "none", "--scenario",
                                      scenario("b.toml", "entity_type = '1.2.225.1.3.0.0'")})};
  ASSERT_TRUE(server.wait_for("stored")) << host.err();

  Process visit{lan.on(
      0, {"node", source_path("tests/console/visit.js"), "http://127.0.0.1:5080/", screenshots})};

  EXPECT_EQ(visit.wait(std::chrono::seconds{280}), 0) << visit.err();
  EXPECT_TRUE(contains(server.err(), R"(<script>alert(1)</script>\x0a\x1b[2J)"));
  EXPECT_TRUE(contains(server.err(), "a web page may not write here"));
  EXPECT_FALSE(exists(folder / "store/uploads"));
}

TEST(ConsoleApi, TheMetricsHoldNoNameFromTheNetwork) {
  const Served server;
  must(push(ballasted_tank({}, "1.1.222.1.2.1.0", "<script>"), server.url()));

  const Reply metrics = server.ask("GET", "/metrics");

  EXPECT_TRUE(contains(metrics.head, "Content-Type: text/plain"));
  EXPECT_TRUE(contains(metrics.body, "\nrepnet_representations 1\n"));
  EXPECT_FALSE(contains(metrics.body, "<"));
}

nlohmann::json api_answer(const Served& server, const std::string& path) {
  return nlohmann::json::parse(server.ask("GET", "/api/" + path).body);
}

TEST(ConsoleApi, PagesHoldEachMatchOnceAndInOrder) {
  const Served server;
  for (const std::string name : {"b 10", "B 9", "Ä 1", "E\u0301cole", "c"})
    must(push(ballasted_tank({}, "1.1.222.1.2.1.0", name), server.url()));
  const auto names = [&](const std::string& query) {
    const nlohmann::json page = api_answer(server, "models?" + query);
    std::string all;
    for (const auto& model : page["models"]) all += model["name"].get<std::string>() + ";";
    return all;
  };

  EXPECT_EQ(names("limit=2") + names("limit=2&offset=2"), "Ä 1;B 9;b 10;c;");
  EXPECT_EQ(names("limit=2&offset=1&sort=-name"), "c;b 10;");
  EXPECT_EQ(names("limit=2&offset=99"), "E\u0301cole;");
  EXPECT_EQ(names("q=%C3%89COLE"), "E\u0301cole;");
  EXPECT_EQ(names("q=%FF%00zz"), "");
  for (const std::string bad :
       {"models?sort=colour", "models?offset=-1", "status?entities.limit=1x",
        "status?entities.unmodelled=tank", "status?unmodelled.sort=%FF"})
    EXPECT_EQ(server.ask("GET", "/api/" + bad).status, 400) << bad;
}

TEST(ConsoleApi, BytesPulledByHttpCountOnlyAsTheyLeave) {
  constexpr std::size_t size = 24'000'000;  // More than the sockets' buffers take.
  const Served server;
  const Blob blob{random_bytes(size, 1)};
  must(server.store().put(blob));
  EXPECT_EQ(server.ask("HEAD", blob_path(blob.digest())).status, 200);
  EXPECT_EQ(server.ask("HEAD", manifest_path("absent")).status, 404);
  EXPECT_EQ(server.ask("GET", blob_path(blob.digest()), "Range: bytes=99999999-\r\n").status, 416);
  {
    const Wire stalled{server.port()};
    stalled.send("GET " + blob_path(blob.digest()) + " HTTP/1.1\r\n\r\n");
    EXPECT_TRUE(eventually([&] { return api_answer(server, "status")["http_downloads"] == 1; }));
  }
  EXPECT_TRUE(eventually([&] { return api_answer(server, "status")["http_downloads"] == 0; }));

  EXPECT_GT(server.metric("saved_bytes_total"), 0U);
  EXPECT_LT(server.metric("saved_bytes_total"), size);
  EXPECT_EQ(server.metric("hits_total{via=\"http\"}"), 1U);
  EXPECT_EQ(server.metric("misses_total{via=\"http\"}"), 0U);
}

TEST(ConsoleApi, BytesSavedOnTheLanAreThoseThatAClientGot) {
  const Served server;
  const Representation tank = ballasted_tank({{20'000}});
  must(push(tank, server.url()));
  Viewer viewer{{.network = server.network()}};

  must(viewer.fetch(tank.checksum()));

  const std::uint64_t saved = server.metric("saved_bytes_total");
  EXPECT_GT(saved, 20'000U);
  EXPECT_EQ(saved, server.metric("model_sent_bytes_total{via=\"lan\"}"));
  EXPECT_LT(saved, server.metric("lan_transfer_bytes_sent_total"));
}

TEST(ConsoleApi, APushIsShownWhileItComes) {
  const Served server;
  {
    const Wire stalled{server.port()};
    stalled.send("PUT " + manifest_path("a") + " HTTP/1.1\r\nContent-Length: 99\r\n\r\n{");
    EXPECT_TRUE(eventually([&] { return api_answer(server, "status")["http_uploads"] == 1; }));
  }
  EXPECT_TRUE(eventually([&] { return api_answer(server, "status")["http_uploads"] == 0; }));
}

TEST(ConsoleApi, ATypeWithNoModelIsAMiss) {
  const Served server;
  Viewer viewer{{.network = server.network()}};

  EXPECT_FALSE(viewer.fetch({}, "1.3.225.6.1.1.0"));

  EXPECT_GT(server.metric("misses_total{via=\"lan\"}"), 0U);
}

}  // namespace
}  // namespace repnet::test
