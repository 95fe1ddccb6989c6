#include <deque>

#include "delivery/sites.hpp"
#include "support/ballast.hpp"
#include "support/expect.hpp"
#include "support/made_up.hpp"
#include "support/paths.hpp"

namespace repnet::test {
namespace {

using namespace std::chrono_literals;

/// Sends the datagram of each number in turn, and hears nothing.
class Flooder final : public Program, public lan::Machine {
 public:
  using Maker = std::function<Bytes(std::uint32_t)>;

  Flooder(VirtualLan& lan, lan::Port port, int per_second, Maker make)
      : Program{lan},
        port_{port},
        gap_{Duration{1s} / per_second},
        make_{std::move(make)},
        due_{lan.now()} {
    station().run(this);
  }

 private:
  void on_datagram(lan::Port /*port*/, const Endpoint& /*source*/, ByteView /*datagram*/,
                   Time /*now*/) override {}
  void on_send_failures(std::size_t /*count*/) override {}
  Time advance(Time now) override {
    for (; due_ <= now; due_ += gap_) station().send(port_, make_(number_++));
    return due_;
  }

  lan::Port port_;
  Duration gap_;
  Maker make_;
  Time due_;
  std::uint32_t number_ = 0;
};

class Flood : public testing::Test {
 protected:
  Store store_of(const std::vector<Representation>& models) const {
    Store store = must(Store::open(folder / "store"));
    for (const Representation& model : models) must(store.put_representation(model));
    return store;
  }

  /// With the LAN to itself, the tank would be drawable in 8 ms and whole in 0.15 s.
  void expect_the_tank_arrives(VirtualClient& client, bool by_type = false) {
    VirtualHost host{lan};
    EntityReport& report = host.show(tank);
    if (by_type) report.checksum.reset();
    ASSERT_TRUE(lan.run_until([&] { return client.find(report.id) != nullptr; }, 1s));
    EXPECT_TRUE(lan.run_until([&] { return client.level_of(report.id).has_value(); }, 50ms));
    EXPECT_TRUE(lan.run_until([&] { return client.has_whole(tank.checksum()); }, 600ms));
  }

  TempFolder folder;
  VirtualLan lan;
  Representation tank = ballasted_tank({{300'000}});
  const Limits limits;
};

TEST_F(Flood, OfRequestsFromManyPeersIsAnsweredWithinTheLimitsAndOthersAreStillServed) {
  std::vector models{tank};
  for (std::uint32_t i = 0; i < 12; ++i)
    models.push_back(ballasted_tank({{4'000 + 9'000 * i, i + 2}}));
  VirtualServer server{lan, store_of(models)};
  std::deque<Flooder> flooders;
  for (int i = 0; i < 8; ++i) {
    flooders.emplace_back(lan, lan::Port::transfer, 1000, [&](std::uint32_t number) {
      return datagram_of(lan::Request{
          .subject = models[1 + number % 12].checksum(),
          .kind = number % 5 < 3 ? lan::Request::Kind::first_picture : lan::Request::Kind::blobs,
          .blobs = lan::BlobSet::first(64)});
    });
  }
  lan.run_for(3s);
  EXPECT_LE(server.traffic().requests_answered, 4 * limits.requests_per_second);
  EXPECT_GT(server.traffic().dropped_over_limit, 10'000);
  EXPECT_LE(server.traffic().transfer_bytes_sent, ServerOptions{}.bits_per_second / 8 * 31 / 10);

  VirtualClient client{lan};
  expect_the_tank_arrives(client);
}

TEST_F(Flood, OfRepairRequestsForOneBlockHoldsUpNeitherTheOtherBlocksNorOtherModels) {
  const Representation other = ballasted_tank({{200'000, 7}});
  lan::NodeId sender{};
  lan.tamper = [&](lan::Port port, const Bytes& datagram) {
    const auto message = port == lan::Port::transfer ? lan::decode_message(datagram) : std::nullopt;
    if (message && std::holds_alternative<lan::Beacon>(message->payload)) sender = message->from;
  };
  VirtualServer server{lan, store_of({tank, other})};
  const Flooder flooder{
      lan, lan::Port::transfer, 5000, [&](std::uint32_t) {
        return datagram_of(lan::RepairRequest{
            sender, lan::ObjectId::of(other.description().blobs.back()), 0, {{0, 255}}});
      }};
  VirtualClient client{lan};
  VirtualHost host{lan, 2};
  host.show(other);

  EXPECT_TRUE(lan.run_until([&] { return client.has_whole(other.checksum()); }, 300ms));
  lan.run_for(1s);
  expect_the_tank_arrives(client);
}

TEST_F(Flood, OfChecksumsThatNobodyServesCrowdsOutNoOtherHostsVehicle) {
  VirtualServer server{lan, store_of({})};
  std::deque<VirtualClient> clients;
  for (int i = 0; i < 2; ++i) {
    clients.emplace_back(lan,
                         ClientOptions{.fetch_everything = true, .limits = {.entities = 8000}});
  }
  const Flooder flooder{lan, lan::Port::dis, 5000,
                        [](std::uint32_t i) { return made_up_entity(i, true); }};
  lan.run_for(3s);
  EXPECT_LE(clients[0].traffic().requests_sent, 4 * limits.requests_per_second_per_peer);
  EXPECT_LE(server.traffic().requests_sent, 4 * limits.requests_per_second_per_peer);
  EXPECT_EQ(clients[0].seen<EntityAnnounced>().size(), 8000);

  expect_the_tank_arrives(clients[0]);
  EXPECT_TRUE(lan.run_until([&] { return server.holds(tank.checksum()); }, 100ms));
}

TEST_F(Flood, OfTypesThatNobodyHasDelaysNoOtherHostsType) {
  VirtualServer server{lan, store_of({tank})};
  VirtualClient client{lan};
  const Flooder flooder{lan, lan::Port::dis, 5000,
                        [](std::uint32_t i) { return made_up_entity(i, false); }};
  lan.run_for(3s);
  EXPECT_LE(client.traffic().requests_sent, 4 * limits.requests_per_second_per_peer);

  expect_the_tank_arrives(client, /*by_type=*/true);
}

TEST_F(Flood, OfTransfersThatNeverFinishLeavesRoomForWhatIsNeeded) {
  VirtualServer server{lan, store_of({tank})};
  VirtualClient client{lan};
  const Flooder flooder{lan, lan::Port::transfer, 20'000, made_up_symbol};
  lan.run_for(1s);
  EXPECT_GT(client.traffic().dropped_over_limit, 0);

  expect_the_tank_arrives(client);
}

class FloodBetweenSites : public Flood {
 protected:
  void start(std::uint64_t bits_per_second) {
    sites.join(0, 1, {.bits_per_second = static_cast<double>(bits_per_second), .delay = 20ms});
    sites.start_all({.link_bits_per_second = bits_per_second});
    client.emplace(sites.at(1));
    lan.run_for(2s);
  }

  void expect_a_small_model_crosses() {
    const Representation model = ballasted_tank({{20'000}});
    VirtualHost host{sites.at(0)};
    const dis::EntityId id = host.show(model).id;
    EXPECT_TRUE(lan.run_until([&] { return client->level_of(id).has_value(); }, 1s));
    EXPECT_TRUE(lan.run_until([&] { return client->has_whole(model.checksum()); }, 4s));
  }

  Sites sites{lan, 2};
  std::optional<VirtualClient> client;
};

TEST_F(FloodBetweenSites, OfRequestsForWhatNobodyHasTakesLittleOfTheLink) {
  start(256'000);
  const Flooder flooder{
      sites.at(1), lan::Port::transfer, 1000, [](std::uint32_t number) {
        return datagram_of(lan::Request{.subject = Checksum{number}, .ask_owner = true});
      }};
  lan.run_for(10s);
  EXPECT_LT(sites.wire(1, 0).bytes, 10 * 256'000 / 8 / 10);

  expect_a_small_model_crosses();
}

TEST_F(FloodBetweenSites, OfChecksumsThatNobodyServesKeepsNoRealModelFromCrossing) {
  start(1'000'000);
  const Flooder flooder{sites.at(0), lan::Port::dis, 200,
                        [](std::uint32_t i) { return made_up_entity(i, true); }};
  lan.run_for(21s);  // Enough to fill every table.

  expect_a_small_model_crosses();
}

}  // namespace
}  // namespace repnet::test
