#include <deque>

#include "delivery/two_sites.hpp"

namespace repnet::test {
namespace {

using namespace std::chrono_literals;

constexpr Wire bad_link{.delay = 150ms, .loss = 0.02};

class OnEitherLink : public TwoSites, public testing::WithParamInterface<bool> {
 protected:
  void SetUp() override { start(GetParam() ? bad_link : Wire{}); }
};

TEST_P(OnEitherLink, AModelCrossesOnceForManyClientsAndNeverAgain) {
  std::deque<VirtualClient> clients;
  for (int i = 0; i < 8; ++i) clients.emplace_back(sites.at(1));
  VirtualHost host{sites.at(0)};
  const double first = cost_of([&] {
    host.show(tank);
    lan.run_for(6s);
    clients.emplace_back(sites.at(1));
    for (VirtualClient& client : clients) EXPECT_TRUE(arrives(client, tank));
  });
  EXPECT_LT(first, GetParam() ? 1.25 : 1.15);
  for (VirtualClient& client : clients) EXPECT_TRUE(client.seen<Unavailable>().empty());

  sites.start_all();
  VirtualClient next_day{sites.at(1)};
  ASSERT_TRUE(arrives(next_day, tank));
  lan.run_for(3s);
  EXPECT_EQ(sites.gateway(1).status(lan.now()).links[0].received.models, 0);
  EXPECT_EQ(sites.gateway(1).status(lan.now()).bytes_saved, tank.root.total_bytes());

  const Representation repainted = ballasted_tank({{40'000, 9}, {120'000, 2}, {250'000, 3}});
  host.show(repainted);
  ASSERT_TRUE(arrives(next_day, repainted));
  EXPECT_EQ(sites.gateway(1).status(lan.now()).blobs_fetched, 1);
}

TEST_P(OnEitherLink, TenNewTypesAreAllDrawableBeforeAnyIsComplete) {
  VirtualClient client{sites.at(1)};
  VirtualHost host{sites.at(0)};
  for (std::uint16_t i = 1; i <= 10; ++i) host.show(ballasted_tank({{15'000, i}}), i);

  ASSERT_TRUE(lan.run_until([&] { return !client.seen<RepresentationComplete>().empty(); }));
  for (std::uint16_t i = 1; i <= 10; ++i) EXPECT_TRUE(client.level_of({1, 1, i})) << i;
}

TEST_P(OnEitherLink, DisThatFillsHalfTheLinkIsHardlyDelayedAndTheRestIsUsed) {
  Stranger near{sites.at(0)};
  Stranger far{sites.at(1)};
  VirtualClient client{sites.at(1)};
  near.chatter(12'500us);
  lan.run_for(10s);
  const Duration alone = percentile_99(std::exchange(far.delays, {}));

  VirtualHost host{sites.at(0)};
  host.show(tank);
  const Time started = lan.now();
  const std::uint64_t before = sites.wire(0, 1).bytes;
  const std::size_t sent_before = near.sent;
  ASSERT_TRUE(arrives(client, tank));

  EXPECT_LT(percentile_99(far.delays) - alone, 100ms);
  EXPECT_GT(far.delays.size(), (near.sent - sent_before) * (GetParam() ? 96 : 99) / 100);
  const auto bits = static_cast<double>(8 * (sites.wire(0, 1).bytes - before));
  EXPECT_GT(bits / to_seconds(lan.now() - started), 0.85 * 256'000);
}

INSTANTIATE_TEST_SUITE_P(IsBad, OnEitherLink, testing::Bool());

TEST_F(TwoSites, AStatedRateThatIsFarTooHighCostsDisLittle) {
  start({}, {.link_bits_per_second = 10'000'000});
  Stranger near{sites.at(0)};
  Stranger far{sites.at(1)};
  VirtualClient client{sites.at(1)};
  near.chatter(50ms);
  VirtualHost host{sites.at(0)};
  host.show(tank);
  const Time started = lan.now();

  ASSERT_TRUE(arrives(client, tank));
  EXPECT_LT(lan.now() - started, 25s);
  EXPECT_LT(percentile_99(far.delays), 200ms);
  lan.run_for(20ms);
  EXPECT_GE(far.delays.size() + 2, near.sent);
}

TEST_F(TwoSites, AFastLinkIsFilled) {
  start({.bits_per_second = 10e6, .delay = 20ms}, {.link_bits_per_second = 10'000'000});
  const Representation large = ballasted_tank({{10'000'000}});
  VirtualClient client{sites.at(1)};
  VirtualHost host{sites.at(0), 1, {.bits_per_second = 100'000'000}};
  host.show(large);
  EXPECT_TRUE(lan.run_until([&] { return client.has_whole(large.checksum()); }, 20s));
}

TEST_F(TwoSites, TenCutsAndKillsInOneTransferCostLittle) {
  start();
  VirtualClient client{sites.at(1)};
  VirtualHost host{sites.at(0)};
  const double cost = cost_of([&] {
    host.show(tank);
    for (int fault = 0; fault < 10; ++fault) {
      const std::uint64_t before = sites.wire(0, 1).bytes;
      ASSERT_TRUE(lan.run_until([&] { return sites.wire(0, 1).bytes > before + 35'000; }, 60s));
      if (fault % 3 < 2) {
        sites.start(fault % 3);
        continue;
      }
      sites.set_cut(0, 1, true);
      lan.run_for(5s);
      sites.set_cut(0, 1, false);
    }
    EXPECT_TRUE(arrives(client, tank));
  });
  EXPECT_LT(cost, 1.3);
}

TEST_F(TwoSites, WhileTheLinkIsDownASiteGoesOnFromItsCache) {
  start();
  VirtualHost host{sites.at(0)};
  const EntityType type = host.show(tank).type;
  lan.run_for(20s);
  sites.set_cut(0, 1, true);

  VirtualHost legacy{sites.at(1), 2};
  legacy.announce({.id = {2, 1, 1}, .type = type});
  VirtualClient client{sites.at(1)};
  EXPECT_TRUE(arrives(client, tank));
}

TEST_F(TwoSites, ATypeOrABareChecksumIsFoundAtTheOtherSite) {
  const Representation ship = ballasted_tank({}, "1.3.225.6.1.1.0", "Ship");
  must(sites.store(0).put_representation(tank));
  must(sites.store(0).put_representation(ship));
  must(sites.store(1).put_representation(ballasted_tank({}, "1.1.225.1.1.3.0", "Stand-in")));
  start();
  VirtualClient client{sites.at(1)};
  VirtualHost legacy{sites.at(1)};
  legacy.announce({.id = {1, 1, 1}, .type = tank.description().entity_types.front()});
  client.call([&](client::ClientNode& node, Time now) {
    node.entities().on_report({.id = {9, 9, 9}, .checksum = ship.checksum()}, now);
  });

  EXPECT_TRUE(arrives(client, tank));
  EXPECT_FALSE(client.find({1, 1, 1})->stand_in);
  EXPECT_TRUE(arrives(client, ship));
}

TEST_F(TwoSites, ModelsSentAheadAreThereBeforeAnyVehicle) {
  must(sites.store(0).put_representation(tank));
  sites.join(0, 1);
  sites.start_all();
  sites.gateway(0).send_ahead({tank.checksum()});
  lan.run_for(20s);
  EXPECT_EQ(must(sites.store(1).audit()).whole, 1);
}

TEST_F(TwoSites, BehindAServerOnlyThatServersRequestsCross) {
  start({}, {.behind_server = true});
  VirtualClient client{sites.at(1)};
  VirtualHost host{sites.at(0)};
  host.show(tank);
  lan.run_for(6s);
  EXPECT_EQ(sites.gateway(1).status(lan.now()).links[0].received.models, 0);

  const TempFolder folder;
  const VirtualServer server{sites.at(1), must(Store::open(folder / "store"))};
  EXPECT_TRUE(arrives(client, tank));
  EXPECT_TRUE(lan.run_until([&] { return server.holds(tank.checksum()); }));
}

TEST_F(TwoSites, BehindAServerWhatThatServerHoldsDoesNotCross) {
  start({}, {.behind_server = true});
  const TempFolder folder;
  const Store store = must(Store::open(folder / "store"));
  must(store.put_representation(tank));
  const VirtualServer server{sites.at(1), store};
  const Representation repainted = ballasted_tank({{40'000, 9}, {120'000, 2}, {250'000, 3}});
  VirtualHost host{sites.at(0)};
  host.show(repainted);

  ASSERT_TRUE(lan.run_until([&] { return server.holds(repainted.checksum()); }));
  lan.run_for(20s);
  EXPECT_EQ(sites.gateway(1).status(lan.now()).blobs_fetched, 1);
}

TEST_F(TwoSites, AnotherSitesAnswerForATypeIsNotReplacedByALocalStandIn) {
  must(sites.store(0).put_representation(tank));
  must(sites.store(1).put_representation(ballasted_tank({}, "1.1.225.1.1.3.0", "Stand-in")));
  start({.bits_per_second = 20'000}, {.link_bits_per_second = 20'000});
  VirtualClient client{sites.at(1)};
  VirtualHost legacy{sites.at(1)};
  legacy.announce({.id = {1, 1, 1}, .type = tank.description().entity_types.front()});
  lan.run_for(130s);
  ASSERT_FALSE(sites.gateway(1).holds(tank.checksum())) << "the link must be slow enough to matter";

  const std::vector<DrawableChanged> shown = client.seen<DrawableChanged>();
  EXPECT_FALSE(shown.back().stand_in);
  EXPECT_TRUE(std::ranges::is_partitioned(shown, &DrawableChanged::stand_in));
}

TEST_F(TwoSites, AModelThatTheFarSiteCannotSupplyIsUnavailableAndTheLinkFallsQuiet) {
  start();
  VirtualClient client{sites.at(1)};
  Stranger listener{sites.at(0)};
  VirtualHost host{sites.at(0)};
  host.announce({.id = {1, 1, 1}, .checksum = tank.checksum()});

  EXPECT_TRUE(lan.run_until([&] { return !client.seen<Unavailable>().empty(); }, 12s));
  const std::uint64_t before = sites.wire(1, 0).bytes;
  lan.run_for(120s);
  EXPECT_LT(sites.wire(1, 0).bytes - before, 120 * 300);

  host.show(tank);
  EXPECT_TRUE(arrives(client, tank));
}

class Ring : public testing::TestWithParam<std::uint32_t> {};

TEST_P(Ring, EachSiteHearsEachDatagramOnceAndGetsTheModelOnceDespiteACut) {
  constexpr int count = 5;
  VirtualLan lan{GetParam()};
  Sites sites{lan, count};
  for (int i = 0; i < count; ++i)
    sites.join(i, (i + 1) % count, {.delay = (i + GetParam()) * 10ms});
  sites.start_all();
  std::deque<Stranger> strangers;
  for (int i = 0; i < count; ++i) strangers.emplace_back(sites.at(i));
  lan.run_for(2s);
  Bytes large = random_bytes(8192, GetParam());
  large[0] = 7;
  strangers[0].send(large);
  lan.run_for(3s);
  EXPECT_TRUE(strangers[0].heard.empty());
  for (int i = 1; i < count; ++i) EXPECT_EQ(strangers[i].heard, std::vector<Bytes>{large});

  const Representation tank = ballasted_tank({{30'000, 1}, {60'000, 2}});
  VirtualClient client{sites.at(2)};
  VirtualHost host{sites.at(0)};
  host.show(tank);
  lan.run_for(GetParam() * 700ms);
  sites.set_cut(0, 1, true);
  EXPECT_TRUE(lan.run_until([&] { return client.has_whole(tank.checksum()); }, 60s));
  lan.run_for(40s);
  for (int i = 1; i < count; ++i) {
    EXPECT_EQ(must(sites.store(i).audit()).whole, 1) << i;
    EXPECT_EQ(sites.gateway(i).status(lan.now()).blobs_fetched, tank.blobs.size() - 1) << i;
    EXPECT_FALSE(contains(sites.log(i), "two senders")) << i;
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, Ring, testing::Range(1U, 6U));

}  // namespace
}  // namespace repnet::test
