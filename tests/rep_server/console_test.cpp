#include "rep_server/served.hpp"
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

// tests/console/visit.js has the checks within the page. Its screenshots go in build/tests/console.
TEST(Console, WorksInChromiumAndKeepsAHostileNameAsText) {
  REPNET_REQUIRE_NAMESPACES();
  REPNET_REQUIRE(is_installed("chromium") && exists(source_path("tests/console/node_modules")),
                 "chromium and puppeteer, which ./run test installs");
  const TempFolder folder;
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
  const std::filesystem::path screenshots = build_path("tests/console");
  must(make_folder(screenshots));

  Process visit{lan.on(
      0, {"node", source_path("tests/console/visit.js"), "http://127.0.0.1:5080/", screenshots})};

  EXPECT_EQ(visit.wait(std::chrono::seconds{280}), 0) << visit.err();
  EXPECT_TRUE(contains(server.err(), R"(<script>alert(1)</script>\x0a\x1b[2J)"));
  EXPECT_TRUE(contains(server.err(), "a web page may not write here"));
  EXPECT_FALSE(exists(folder / "store/uploads"));
}

TEST(Console, TheMetricsHoldNoNameFromTheNetwork) {
  const Served server;
  must(push(ballasted_tank({}, "1.1.222.1.2.1.0", "<script>"), server.url()));

  const Reply metrics = server.ask("GET", "/metrics");

  EXPECT_TRUE(contains(metrics.head, "Content-Type: text/plain"));
  EXPECT_TRUE(contains(metrics.body, "\nrepnet_representations 1\n"));
  EXPECT_FALSE(contains(metrics.body, "<"));
}

}  // namespace
}  // namespace repnet::test
