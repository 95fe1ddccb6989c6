#include "rep_server/viewer.hpp"
#include "repnet/signing.hpp"
#include "repnet/store.hpp"
#include "support/ballast.hpp"

namespace repnet::test {
namespace {

class WithStockRegistry : public testing::Test {
 protected:
  void SetUp() override {
    REPNET_REQUIRE_TOOL("docker-registry");
    REPNET_REQUIRE_TOOL("skopeo");
    registry.emplace();
  }

  TempFolder folder;
  std::optional<StockRegistry> registry;
  Representation tank = ballasted_tank({{200'000, 1}, {30'000, 2}}, "1.1.222.1.2.1.0");
  Representation ship = ballasted_tank({{50'000, 3}}, "1.3.225.6.1.1.0", "Ship");
};

TEST_F(WithStockRegistry, AClientWithNoDisGetsModelsByChecksumAndByType) {
  const Representation truck = ballasted_tank({}, "1.1.225.7.1.0.0", "Truck");
  for (const auto& model : {tank, ship, truck}) must(push(model, registry->url()));
  Viewer viewer{{.cache = folder / "cache", .upstream = {registry->url()}}};

  EXPECT_EQ(must(viewer.fetch(tank.checksum())).checksum(), tank.checksum());
  EXPECT_NE(viewer.latest().drawable, nullptr);
  EXPECT_EQ(must(viewer.fetch({}, "1.3.225.6.1.1.0")).checksum(), ship.checksum());
  EXPECT_EQ(must(viewer.fetch({}, "1.1.225.7.9.9.0")).checksum(), truck.checksum());

  EXPECT_EQ(must(must(Store::open(folder / "cache")).audit()).whole, 3U);
}

TEST_F(WithStockRegistry, WhatSkopeoPushedUnderAPlainTagIsFoundByChecksumAndByType) {
  ASSERT_EQ(skopeo_copy("oci-archive:" + save(tank, folder), registry->docker("a")).status, 0);
  ASSERT_EQ(skopeo_copy("oci-archive:" + save(ship, folder), registry->docker("b")).status, 0);
  Viewer viewer{{.upstream = {registry->url()}}};

  EXPECT_EQ(must(viewer.fetch(tank.checksum())).checksum(), tank.checksum());
  EXPECT_EQ(must(viewer.fetch({}, "1.3.225.6.1.1.0")).checksum(), ship.checksum());
}

TEST_F(WithStockRegistry, APushGoesInChunksAndSendsOnlyWhatIsMissing) {
  const Representation large = ballasted_tank({{9'000'000, 4}});
  EXPECT_EQ(must(push(large, registry->url())), large.root.total_bytes());
  EXPECT_EQ(occurrences(registry->access_log(), "PATCH"), 2U);
  EXPECT_EQ(must(push(large, registry->url())), 0U);
}

TEST_F(WithStockRegistry, ASignatureSurvivesTheCopyAndATrustingClientDrawsNothingElse) {
  const SigningKey key = must(SigningKey::generate());
  must(key.write(folder / "acme.key", folder / "acme.pub"));
  tank.root = must(key.sign(tank.root));
  ASSERT_EQ(skopeo_copy("oci-archive:" + save(tank, folder), registry->docker("a")).status, 0);
  must(push(ship, registry->url()));
  Viewer viewer{{.upstream = {registry->url()}, .trust = {folder / "acme.pub"}}};

  EXPECT_EQ(signers_of(must(viewer.fetch(tank.checksum()))), std::vector{key.public_key()});
  EXPECT_TRUE(fails(viewer.fetch(ship.checksum()), Errc::refused, "not signed"));
  EXPECT_EQ(viewer.latest().drawable, nullptr);
}

TEST(RegistryClient, AnUpstreamThatIsDownIsNamedAsTheReason) {
  const std::string url = loopback_url(free_port());
  Viewer viewer{{.upstream = {url}}};
  EXPECT_TRUE(fails(viewer.fetch(Checksum{7}), Errc::network, url));
}

TEST(RegistryClient, RefusesAnAddressThatItCannotUseAndNeverRepeatsAPassword) {
  for (const char* url : {"127.0.0.1:5000/a", "file:///etc/passwd", "http://127.0.0.1/a/../b",
                          "http://127.0.0.1/Upper", "http://127.0.0.1/a:", "ftp://u:secret@h/a"}) {
    const Result<Registry> registry = Registry::open({url});
    ASSERT_TRUE(fails(registry, Errc::invalid_argument)) << url;
    EXPECT_FALSE(contains(registry.error().message(), "secret"));
  }
  const Registry registry = must(Registry::open({"http://u:secret@127.0.0.1:9/a/b-c:v1.2"}));
  EXPECT_EQ(registry.url(), "http://127.0.0.1:9/a/b-c");
  EXPECT_EQ(registry.reference(), "v1.2");
}

}  // namespace
}  // namespace repnet::test
