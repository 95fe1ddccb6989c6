#include <deque>

#include "delivery/virtual_server.hpp"
#include "support/ballast.hpp"
#include "support/expect.hpp"
#include "support/paths.hpp"

namespace repnet::test {
namespace {

using namespace std::chrono_literals;

constexpr dis::EntityId first_entity{1, 1, 1};

class Delivery : public testing::Test {
 protected:
  bool arrives(VirtualClient& client, const Representation& model) {
    return lan.run_until([&] { return client.has_whole(model.checksum()); });
  }

  Store warm_store(std::string_view name = "store") const {
    Store store = must(Store::open(folder / name));
    must(store.put_representation(tank));
    return store;
  }

  TempFolder folder;
  VirtualLan lan;
  Representation tank = ballasted_tank({{300'000, 1}, {200'000, 2}});
};

TEST_F(Delivery, AVehicleGoesFromBoxToFirstPictureToItsFinestLevel) {
  VirtualClient client{lan};
  VirtualHost host{lan};
  host.show(tank);

  ASSERT_TRUE(lan.run_until([&] { return client.find(first_entity) != nullptr; }));
  EXPECT_TRUE(lan.run_until([&] { return client.level_of(first_entity).has_value(); }, 10ms));
  ASSERT_TRUE(arrives(client, tank));
  const auto shown = client.seen<DrawableChanged>();
  EXPECT_EQ(shown.front().drawable->level, 1);
  EXPECT_EQ(shown.back().drawable->level, 0);
}

TEST_F(Delivery, SixteenClientsCostOneTransferAndAFewRequests) {
  std::deque<VirtualClient> clients;
  for (int i = 0; i < 16; ++i) clients.emplace_back(lan);
  VirtualHost host{lan};
  host.show(tank);

  std::uint64_t requests = 0;
  for (VirtualClient& client : clients) {
    ASSERT_TRUE(arrives(client, tank));
    requests += client.traffic().requests_sent;
  }
  EXPECT_LT(host.traffic().transfer_bytes_sent, tank.root.total_bytes() * 106 / 100);
  EXPECT_LE(requests, 8);
}

TEST_F(Delivery, AFirstPictureOvertakesBulk) {
  VirtualClient client{lan};
  VirtualHost host{lan, 1, {.bits_per_second = 1'000'000}};
  host.show(tank);
  lan.run_for(500ms);

  const dis::EntityId late = host.show(ballasted_tank({}, "1.1.1.1.1.1.1", "Late"), 2).id;

  EXPECT_TRUE(lan.run_until([&] { return client.level_of(late).has_value(); }, 100ms));
  EXPECT_FALSE(client.has_whole(tank.checksum()));
}

TEST_F(Delivery, ARestartedClientAsksForNothing) {
  const ClientOptions options{.cache = folder / "cache", .fetch_everything = true};
  VirtualHost host{lan};
  host.show(tank);
  {
    VirtualClient client{lan, options};
    ASSERT_TRUE(arrives(client, tank));
  }
  VirtualClient restarted{lan, options};
  ASSERT_TRUE(arrives(restarted, tank));
  EXPECT_TRUE(restarted.seen<RepresentationComplete>().front().from_cache);
  EXPECT_EQ(restarted.traffic().requests_sent, 0);
}

TEST_F(Delivery, OfTwoWarmServersAndTheHostOnlyOneServerAnswers) {
  VirtualServer one{lan, warm_store("one")};
  VirtualServer other{lan, warm_store("other")};
  VirtualClient client{lan};
  VirtualHost host{lan};
  lan.run_for(100ms);
  host.show(tank);

  ASSERT_TRUE(arrives(client, tank));
  EXPECT_EQ(host.traffic().blobs_sent + host.traffic().pictures_sent, 0);
  EXPECT_EQ(one.traffic().pictures_sent + other.traffic().pictures_sent, 1);
}

TEST_F(Delivery, AServerKeepsWhatIsAnnouncedAndServesItAfterTheHostHasGone) {
  const Store store = must(Store::open(folder / "store"));
  VirtualServer server{lan, store};
  VirtualHost host{lan, 1, {.tagging = Tagging::data_pdu}};
  const EntityReport entity = host.show(tank);
  ASSERT_TRUE(lan.run_until([&] { return server.holds(tank.checksum()); }));
  host.kill();

  VirtualHost bare{lan};
  bare.announce(entity);
  VirtualClient client{lan};
  EXPECT_TRUE(arrives(client, tank));
  EXPECT_EQ(must(store.audit()).whole, 1);
}

TEST_F(Delivery, TheHostTakesOverFromAServerThatDiesInMidTransfer) {
  VirtualServer server{lan, warm_store()};
  VirtualClient client{lan};
  VirtualHost host{lan};
  host.show(tank);
  ASSERT_TRUE(lan.run_until([&] { return client.traffic().transfer_bytes_received > 100'000; }));

  server.kill();

  EXPECT_TRUE(lan.run_until([&] { return client.has_whole(tank.checksum()); }, 2s));
  EXPECT_TRUE(client.seen<Unavailable>().empty());
}

TEST_F(Delivery, AServerFetchesAgainABlobThatWasDamagedOnItsDisk) {
  const Store store = warm_store();
  must(write_file(store.blob_path(tank.blobs.back().digest()), random_bytes(200'000, 77)));
  VirtualServer server{lan, store};
  VirtualClient client{lan};
  VirtualHost host{lan};
  host.show(tank);

  ASSERT_TRUE(arrives(client, tank));
  ASSERT_TRUE(lan.run_until([&] { return server.holds(tank.checksum()); }));
  EXPECT_EQ(host.traffic().blobs_sent, 1);
  EXPECT_EQ(must(store.audit()).whole, 1);
}

TEST_F(Delivery, ARepublishedModelIsShownAndOnlyItsChangedBlobTravels) {
  VirtualClient client{lan};
  VirtualHost host{lan};
  host.show(tank);
  ASSERT_TRUE(arrives(client, tank));
  const std::uint64_t blobs_before = host.traffic().blobs_sent;

  const Representation repainted = ballasted_tank({{300'000, 1}, {200'000, 3}});
  host.show(repainted);

  ASSERT_TRUE(arrives(client, repainted));
  EXPECT_EQ(client.find(first_entity)->drawable->root.checksum(), repainted.checksum());
  EXPECT_EQ(host.traffic().blobs_sent - blobs_before, 1);
}

TEST_F(Delivery, AChecksumThatNobodyServesIsUnavailableOnceAndRarelyAskedForAgain) {
  VirtualClient client{lan};
  VirtualHost host{lan};
  host.announce({.id = first_entity, .checksum = tank.checksum()});

  lan.run_for(5s);
  EXPECT_EQ(client.seen<Unavailable>().size(), 1);
  lan.run_for(120s);
  EXPECT_EQ(client.seen<Unavailable>().size(), 1);
  EXPECT_LE(client.traffic().requests_sent, 16);

  const VirtualServer late{lan, warm_store()};
  EXPECT_TRUE(lan.run_until([&] { return client.has_whole(tank.checksum()); }, 1s));
}

TEST_F(Delivery, BlobsAlteredUnderAValidCrcAreCountedAndNeverStored) {
  const Bytes honest = to_bytes(tank.blobs.back().bytes());
  lan.tamper = [&](lan::Port port, Bytes& datagram) {
    auto message = port == lan::Port::transfer ? lan::decode_message(datagram) : std::nullopt;
    auto* symbol = message ? std::get_if<lan::Symbol>(&message->payload) : nullptr;
    if (symbol == nullptr || symbol->object.size != honest.size()) return;
    const Bytes forged(symbol->bytes.size(), 0x55);
    symbol->bytes = forged;
    lan::encode(*message, datagram);
  };
  VirtualClient client{lan, {.cache = folder / "cache", .fetch_everything = true}};
  VirtualHost host{lan};
  host.show(tank);

  ASSERT_TRUE(lan.run_until([&] { return !client.seen<Unavailable>().empty(); }));
  EXPECT_GT(client.traffic().dropped_mismatched, 0);
  EXPECT_FALSE(client.has_whole(tank.checksum()));
  const Store::Audit audit = must(must(Store::open(folder / "cache")).audit());
  EXPECT_TRUE(audit.faults.empty());
  EXPECT_EQ(audit.partial, 1);
}

TEST_F(Delivery, MangledAndRandomDatagramsOnBothPortsAreCountedAndDoNoHarm) {
  std::vector<std::pair<lan::Port, Bytes>> heard;
  lan.tamper = [&](lan::Port port, const Bytes& datagram) { heard.emplace_back(port, datagram); };
  VirtualServer server{lan, must(Store::open(folder / "store"))};
  VirtualClient client{lan};
  VirtualHost host{lan};
  host.show(ballasted_tank({}));
  lan.run_for(1s);
  lan.tamper = nullptr;

  VirtualLan::Station& vandal = lan.add_station();
  for (std::uint32_t seed = 1; seed <= 3000; ++seed) {
    auto [port, datagram] = heard[seed % heard.size()];
    const Bytes noise = random_bytes(40, seed);
    datagram[noise[20] % datagram.size()] = noise[21];
    if (seed % 3 == 0) datagram.resize(noise[22] % datagram.size());
    vandal.send(port, seed % 5 == 0 ? noise : datagram);
    lan.run_for(100us);
  }
  host.show(tank);

  EXPECT_TRUE(arrives(client, tank));
  EXPECT_GT(client.traffic().dropped_malformed, 1000);
  EXPECT_GT(server.traffic().dropped_malformed, 1000);
}

TEST_F(Delivery, AnEntityWithNoChecksumGetsItsTypeOrAStandInOrIsUnavailable) {
  VirtualServer server{lan, warm_store()};
  VirtualClient client{lan};
  VirtualHost legacy{lan};
  legacy.announce({.id = {1, 1, 1}, .type = tank.description().entity_types.front()});
  legacy.announce({.id = {1, 1, 2}, .type = {1, 1, 225, 1, 1, 3, 0}});
  legacy.announce({.id = {1, 1, 3}, .type = {1, 3, 225, 6, 1, 1, 0}});
  lan.run_for(1s);

  EXPECT_EQ(client.level_of({1, 1, 1}), 0);
  EXPECT_FALSE(client.find({1, 1, 1})->stand_in);
  EXPECT_EQ(client.level_of({1, 1, 2}), 0);
  EXPECT_TRUE(client.find({1, 1, 2})->stand_in);
  EXPECT_EQ(client.level_of({1, 1, 3}), std::nullopt);
  EXPECT_EQ(client.seen<Unavailable>().size(), 1);
}

TEST_F(Delivery, AModelHeardOnTheLanDoesNotDisplaceThePinnedOneForItsType) {
  const Store store = warm_store();
  must(store.pin(tank.checksum()));
  VirtualServer server{lan, store};
  VirtualHost host{lan};
  const Representation rival = ballasted_tank({});
  const EntityType type = host.show(rival).type;
  ASSERT_TRUE(lan.run_until([&] { return server.holds(rival.checksum()); }));

  host.announce({.id = {1, 1, 2}, .type = type});
  VirtualClient client{lan};
  lan.run_for(1s);
  EXPECT_EQ(client.find({1, 1, 2})->drawable->root.checksum(), tank.checksum());
}

TEST_F(Delivery, ASilentEntityTimesOutAfterTwelveSecondsUnlessItStandsStillInDis7) {
  VirtualClient client{lan};
  VirtualHost host{lan};
  host.show(tank, 1).motion.velocity = {0.01F, 0, 0};
  host.show(tank, 2);
  lan.run_for(1s);
  host.kill();

  lan.run_for(11s);
  EXPECT_TRUE(client.seen<EntityRemoved>().empty());
  lan.run_for(2s);
  EXPECT_EQ(client.find({1, 1, 1}), nullptr);
  EXPECT_NE(client.find({1, 1, 2}), nullptr);
  lan.run_for(140s);
  EXPECT_EQ(client.seen<EntityRemoved>().size(), 2);
}

class BadLan : public testing::TestWithParam<std::uint32_t> {};

TEST_P(BadLan, StillBringsEveryModelToEveryClientAndThenFallsQuiet) {
  const std::uint32_t seed = GetParam();
  VirtualLan lan{seed};
  lan.faults = {.loss = 0.1 * (seed % 4), .duplication = 0.02, .corruption = 0.02, .jitter = 2ms};
  const TempFolder folder;
  std::optional<VirtualServer> server;
  if (seed % 3 != 0) server.emplace(lan, must(Store::open(folder / "store")));
  const std::array models{ballasted_tank({{150'000, seed}}), ballasted_tank({{9'000}, {40'000}})};
  VirtualHost host{lan, 1};
  VirtualHost other{lan, 2};
  host.show(models[0]);
  other.show(models[1]);
  std::deque<VirtualClient> clients;
  for (int i = 0; i < 5; ++i) {
    clients.emplace_back(lan);
    lan.run_for(seed * 7ms);
  }
  if (seed % 3 == 1) server->kill();

  const auto chatter = [&] {
    std::uint64_t count = host.traffic().blobs_sent + other.traffic().blobs_sent;
    for (VirtualClient& client : clients) count += client.traffic().requests_sent;
    return count;
  };
  for (VirtualClient& client : clients) {
    for (const Representation& model : models) {
      EXPECT_TRUE(lan.run_until([&] { return client.has_whole(model.checksum()); }, 10s));
    }
  }
  lan.run_for(10s);
  const std::uint64_t settled = chatter();
  lan.run_for(40s);
  EXPECT_EQ(chatter(), settled);
}

INSTANTIATE_TEST_SUITE_P(Seeds, BadLan, testing::Range(1U, 25U));

}  // namespace
}  // namespace repnet::test
