#include "support/ballast.hpp"
#include "support/expect.hpp"
#include "support/paths.hpp"
#include "virtual_lan/programs.hpp"

namespace repnet::test {
namespace {

using namespace std::chrono_literals;

class Interest : public testing::Test {
 protected:
  /// The toy's coarse level is good enough at 20 km, and not at 20 m.
  static Viewpoint at(double x, Sensor sensor = Sensor::visual) {
    return {.position = {x, 0, 0}, .sensor = sensor, .max_range_m = 30'000};
  }

  VirtualClient& viewer(std::vector<Viewpoint> viewpoints, const ClientOptions& options = {}) {
    VirtualClient& client = clients.emplace_back(lan, options);
    client.look_from(std::move(viewpoints));
    return client;
  }

  TempFolder folder;
  VirtualLan lan;
  VirtualHost host{lan};
  std::list<VirtualClient> clients;
  Representation tank = ballasted_tank({{50'000}});
};

TEST_F(Interest, ATankInlandIgnoresTheShipAndItsNeighbourOverhearsTheAircraft) {
  const Representation ship = ballasted_tank({}, "1.3.225.6.1.1.0", "Ship");
  const Representation aircraft = ballasted_tank({}, "1.2.225.1.3.3.0", "Aircraft");
  EntityReport& ship_entity = host.show(ship, 1);
  ship_entity.motion.pose.position = {50'000, 0, 0};
  VirtualClient& armour = viewer({at(0)}, {.cache = folder / "armour"});
  VirtualClient& neighbour = viewer({at(-40'000)});
  lan.run_for(5s);
  EXPECT_NE(armour.find(ship_entity.id), nullptr);
  EXPECT_EQ(armour.traffic().requests_sent, 0);
  EXPECT_EQ(host.traffic().pictures_sent + host.traffic().blobs_sent, 0);

  // The aircraft passes over the tank, and then over its neighbour.
  EntityReport& flight = host.show(aircraft, 2);
  flight.motion.pose.position = {20, 0, 0};
  lan.run_for(1s);
  EXPECT_EQ(armour.level_of(flight.id), 0);
  flight.motion.pose.position = {-39'980, 0, 0};
  lan.run_for(1s);
  EXPECT_EQ(neighbour.level_of(flight.id), 0);
  EXPECT_EQ(neighbour.traffic().requests_sent, 0);
  EXPECT_EQ(must(must(Store::open(folder / "armour")).list()), std::vector{aircraft.checksum()});

  armour.look_from({at(30'000)});
  lan.run_for(1s);
  EXPECT_EQ(armour.level_of(ship_entity.id), 1);
}

TEST_F(Interest, TheViewpointThatSeesMostDecidesTheLevel) {
  const dis::EntityId id = host.show(tank).id;
  VirtualClient& client = viewer({at(20'000)});
  lan.run_for(1s);
  EXPECT_EQ(client.level_of(id), 1);
  EXPECT_EQ(client.traffic().blobs_received, 0);

  Viewpoint gunsight = at(-2'000);
  gunsight.optics.field_of_view_deg = 1;
  client.look_from({at(20'000), gunsight});
  lan.run_for(1s);
  EXPECT_EQ(client.level_of(id), 0);
  EXPECT_LT(client.traffic().blob_bytes_received, 50'000);
}

TEST_F(Interest, TheWreckAndTheInfraredSkinAreFetchedOnlyWhenNeeded) {
  EntityReport& entity = host.show(tank);
  VirtualClient& client = viewer({at(20)});
  lan.run_for(1s);
  const std::uint64_t visual = client.traffic().blobs_received;
  EXPECT_EQ(client.find(entity.id)->infrared, nullptr);

  client.look_from({at(20), at(20, Sensor::infrared)});
  lan.run_for(1s);
  const std::uint64_t with_skin = client.traffic().blobs_received;
  EXPECT_NE(client.find(entity.id)->infrared, nullptr);
  EXPECT_GT(with_skin, visual);

  entity.appearance = appearance::destroyed;
  lan.run_for(1s);
  EXPECT_EQ(client.find(entity.id)->drawable->state,
            must(tank.description().find_state("destroyed")));
  EXPECT_GT(client.traffic().blobs_received, with_skin);
}

TEST_F(Interest, WithNoMemoryToSpareAVehicleKeepsItsFirstPicture) {
  const dis::EntityId id = host.show(tank).id;
  VirtualClient& client = viewer({at(20)}, {.memory_bytes = 1});
  lan.run_for(1s);
  EXPECT_EQ(client.level_of(id), 1);
}

TEST_F(Interest, TheCacheStaysWithinItsBudgetAsVehiclesComeAndGo) {
  VirtualClient& client =
      viewer({}, {.cache = folder / "cache", .cache_bytes = 150'000, .fetch_everything = true});
  for (std::uint32_t seed = 1; seed <= 6; ++seed) {
    const Representation next = ballasted_tank({{50'000, seed}});
    host.show(next);
    ASSERT_TRUE(lan.run_until([&] { return client.has_whole(next.checksum()); }));
  }
  lan.run_for(1s);
  const Store::Audit audit = must(must(Store::open(folder / "cache")).audit());
  EXPECT_EQ(audit.whole, 2);
  EXPECT_EQ(audit.partial, 0);
}

TEST_F(Interest, APrefetchedTypeNeedsNoBlobWhenItsVehicleAppears) {
  VirtualHost depot{lan, 9};
  depot.show(tank).motion.pose.position = glm::dvec3{1e7};
  VirtualClient& client = viewer({at(20)});
  client.call([&](client::ClientNode& node, Time now) {
    node.model_manager().prefetch(tank.description().entity_types.front(), now);
  });
  ASSERT_TRUE(lan.run_until([&] { return client.has_whole(tank.checksum()); }));
  const std::uint64_t requests = client.traffic().requests_sent;

  const dis::EntityId id = host.show(tank).id;
  lan.run_for(1s);
  EXPECT_EQ(client.level_of(id), 0);
  EXPECT_EQ(client.traffic().requests_sent, requests);
}

TEST_F(Interest, ProgramsWithTheirOwnMiddlewareExchangeAModelWithNoDis) {
  const NetworkOptions no_dis{.use_dis = false};
  VirtualHost federate{lan, 7, {.network = no_dis}};
  const dis::EntityId id = federate.show(tank).id;
  lan.tamper = [](lan::Port port, Bytes& datagram) {
    if (port == lan::Port::dis) datagram.clear();
  };
  VirtualClient& client = viewer({}, {.network = no_dis});
  EntityReport report{.id = id};
  report.set_records(dis::tag_records({tank.checksum(), {{3, 0.5F}}}));
  client.call([&](client::ClientNode& node, Time now) { node.entities().on_report(report, now); });
  lan.run_for(1s);

  EXPECT_EQ(client.level_of(id), 0);
  EXPECT_EQ(client.find(id)->channel_value(tank.description().channels.front()), 0.5F);
}

}  // namespace
}  // namespace repnet::test
