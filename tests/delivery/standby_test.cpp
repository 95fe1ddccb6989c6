#include "delivery/two_sites.hpp"

namespace repnet::test {
namespace {

/// Site 0 has two gateways.
class Standby : public TwoSites {
 protected:
  void SetUp() override {
    sites.join(0, 1, {.delay = 50ms});
    standby = sites.add_gateway(0);
    sites.start_all();
    lan.run_for(3s);
    if (is_standby(relaying)) std::swap(relaying, standby);
  }

  bool is_standby(int gateway) { return sites.gateway(gateway).status(lan.now()).is_standby; }

  void expect_each_pdu_to_cross_once() {
    Stranger near{sites.at(0)};
    Stranger far{sites.at(1)};
    for (int i = 0; i < 10; ++i) {
      for (Stranger* sender : {&near, &far}) sender->send(dis::encode({{}, dis::Fire{}}));
    }
    lan.run_for(500ms);
    EXPECT_EQ(near.heard.size(), 10);
    EXPECT_EQ(far.heard.size(), 10);
  }

  int relaying = 0;
  int standby = 0;
};

TEST_F(Standby, OneGatewayRelaysAndBothLogsSayWhich) {
  expect_each_pdu_to_cross_once();
  EXPECT_TRUE(contains(sites.log(relaying), "this gateway relays, and its standby is at 10.0.0."));
  EXPECT_TRUE(contains(sites.log(standby), "this gateway stands by, and the one at 10.0.0."));
  EXPECT_EQ(sites.gateway(standby).status(lan.now()).links[0].received.dis, 0);
}

TEST_F(Standby, TakesOverFromOneThatDiesAndKeepsThePlaceWhenThatReturns) {
  sites.stop(relaying);
  lan.run_for(3s);
  expect_each_pdu_to_cross_once();
  EXPECT_TRUE(contains(sites.log(standby), "this gateway relays, and has no standby"));

  sites.start(relaying);
  lan.run_for(2s);
  expect_each_pdu_to_cross_once();
  EXPECT_TRUE(is_standby(relaying));
}

TEST_F(Standby, TakesOverFromOneThatHasLostItsLink) {
  sites.set_cut(relaying, 1, true);
  lan.run_for(4500ms);
  expect_each_pdu_to_cross_once();
  EXPECT_TRUE(is_standby(relaying));
}

TEST_F(Standby, BothRelayWhileTheLanIsSplitAndOneGivesWayWhenItIsJoined) {
  sites.station(standby).island = 1;
  lan.run_for(5s);
  EXPECT_FALSE(is_standby(standby));
  sites.station(standby).island = 0;
  lan.run_for(2s);
  expect_each_pdu_to_cross_once();
}

TEST_F(Standby, AModelCrossesOnceForBothAndArrivesThoughTheRelayingOneDies) {
  VirtualClient client{sites.at(0)};
  VirtualHost host{sites.at(1)};
  EXPECT_LT(cost_of([&] {
              host.show(tank);
              EXPECT_TRUE(arrives(client, tank));
            }),
            1.15);
  EXPECT_TRUE(sites.gateway(standby).holds(tank.checksum()));

  const Representation other = ballasted_tank({{200'000, 7}});
  host.show(other);
  lan.run_for(3s);
  sites.stop(relaying);
  EXPECT_TRUE(arrives(client, other));
}

TEST_F(TwoSites, AGatewayStandsByWhileOneOfRelease1IsOnItsLan) {
  start();
  // All that shows of one is a server's beacons, and DIS from the same port.
  Stranger old{sites.at(0)};
  Stranger far{sites.at(1)};
  Bytes beacon;
  lan::encode({lan::NodeId{5}, 1, lan::Beacon{}}, beacon);
  old.station().send(lan::Port::transfer, beacon);
  old.send(dis::encode({{}, dis::Fire{}}));
  lan.run_for(1s);
  EXPECT_TRUE(far.heard.empty());
  EXPECT_TRUE(contains(sites.log(0), "stands by, and the one of release 1 at"));

  lan.run_for(3s);
  EXPECT_FALSE(sites.gateway(0).status(lan.now()).is_standby);
}

}  // namespace
}  // namespace repnet::test
