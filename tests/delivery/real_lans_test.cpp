// LANs as sites really have them: with small MTUs, slow ports and clashing IDs.

#include <deque>

#include "delivery/virtual_server.hpp"
#include "support/ballast.hpp"
#include "support/expect.hpp"
#include "support/paths.hpp"

namespace repnet::test {
namespace {

using namespace std::chrono_literals;

std::string warnings_of(VirtualClient& client) {
  std::string all;
  for (const Warning& warning : client.seen<Warning>()) all += warning.error.message() + "\n";
  return all;
}

class RealLan : public testing::Test {
 protected:
  bool gets_model(VirtualClient& client, Duration patience = 60s) {
    return lan.run_until([&] { return client.has_whole(model.checksum()); }, patience);
  }

  double times_sent(VirtualHost& host) const {
    return static_cast<double>(host.traffic().transfer_bytes_sent) /
           static_cast<double>(model.root.total_bytes());
  }

  /// From now on every asker seems to be of release 1.
  void ask_as_release_1() {
    lan.tamper = [](lan::Port port, Bytes& datagram) {
      constexpr std::size_t flags_in_pdu = 57;
      constexpr std::uint8_t takes_pieces = 16;
      if (port == lan::Port::dis) {
        if (datagram[2] == 16) datagram[flags_in_pdu] &= ~takes_pieces;
        return;
      }
      lan::Message message = lan::decode_message(datagram).value();
      auto* request = std::get_if<lan::Request>(&message.payload);
      if (request == nullptr) return;
      request->takes_pieces = false;
      lan::encode(message, datagram);
    };
  }

  VirtualLan lan;
  std::string log;
  PublisherOptions logging{.log = [this](Severity, std::string_view line) { log += line; }};
  Representation model = ballasted_tank(
      {{3'000, 1}, {20'000, 2}, {90'000, 3}, {200'000, 4}, {700'000, 5}, {1'500'000, 6}});
};

class NarrowLan : public RealLan, public testing::WithParamInterface<std::size_t> {};

TEST_P(NarrowLan, ThePathsMtuIsFoundAndBothEndsSaySo) {
  VirtualClient client{lan};
  client.station().path_mtu = GetParam();
  VirtualHost host{lan, 1, logging};
  host.show(model);

  EXPECT_TRUE(gets_model(client, 5s));
  EXPECT_LT(times_sent(host), 1.4);
  EXPECT_TRUE(contains(log, "MTU"));
  EXPECT_TRUE(contains(warnings_of(client), "MTU"));
}

TEST_P(NarrowLan, AStatedMtuIsKeptToFromTheFirstDatagram) {
  std::size_t largest = 0;
  lan.tamper = [&](lan::Port, const Bytes& sent) { largest = std::max(largest, sent.size()); };
  lan.faults.loss = 0.05;
  logging.network.mtu = GetParam();
  VirtualClient client{lan, {.network = logging.network, .fetch_everything = true}};
  VirtualHost host{lan, 1, logging};
  host.show(model);

  EXPECT_TRUE(gets_model(client, 5s));
  EXPECT_LE(largest + lan::LanMtu::ip_and_udp_headers, GetParam());
  EXPECT_EQ(log + warnings_of(client), "");
}

INSTANTIATE_TEST_SUITE_P(Mtu, NarrowLan, testing::Values(1450, 1280, 700, 576));

TEST_F(RealLan, ASmallMtuIsFoundAtOnceEvenByAClientThatHadGivenUp) {
  VirtualClient client{lan};
  client.station().path_mtu = 700;
  VirtualHost host{lan};
  host.announce({.id = {1, 1, 1}, .checksum = model.checksum()});
  lan.run_for(10s);
  host.show(model);

  EXPECT_TRUE(gets_model(client, 30s));
}

TEST_F(RealLan, ASmallMtuIsFoundThoughOnlyOneDatagramIsTooLarge) {
  model = ballasted_tank({{1'432}});
  VirtualClient client{lan};
  client.station().path_mtu = 1450;
  VirtualHost host{lan};
  host.show(model);

  EXPECT_TRUE(gets_model(client, 1s));
}

TEST_F(RealLan, AClientOfRelease1IsSentWholeDatagramsForIpToFragment) {
  ask_as_release_1();
  logging.network.mtu = 1450;
  VirtualClient client{lan};
  VirtualHost host{lan, 1, logging};
  host.show(model);

  EXPECT_TRUE(gets_model(client));
  EXPECT_LT(times_sent(host), 1.04);
}

TEST_F(RealLan, WhatNeverArrivesIsBackedOffFromAndBothEndsNameTheLikelyCause) {
  ask_as_release_1();
  model = ballasted_tank({{143'200}});
  VirtualClient client{lan};
  client.station().path_mtu = 1450;
  VirtualHost host{lan, 1, logging};
  host.show(model);
  lan.run_for(60s);

  EXPECT_LT(times_sent(host), 12);
  EXPECT_TRUE(contains(log, "keeps asking for what it has been sent"));
  ASSERT_FALSE(client.seen<Unavailable>().empty());
  EXPECT_TRUE(contains(client.seen<Unavailable>()[0].reason.message(), "MTU"));

  client.station().path_mtu = 1500;
  EXPECT_TRUE(gets_model(client));
}

class SlowPort : public RealLan, public testing::WithParamInterface<double> {};

TEST_P(SlowPort, CostsTheHostAndTheOthersLittleAndItsClientStillFinishes) {
  std::deque<VirtualClient> others;
  for (int i = 0; i < 3; ++i) others.emplace_back(lan);
  VirtualClient slow{lan};
  slow.station().port_bits_per_second = GetParam();
  VirtualHost host{lan};
  lan.run_for(200ms);
  host.show(model);
  const Time started = lan.now();
  const double bits = 8 * static_cast<double>(model.root.total_bytes());

  for (VirtualClient& client : others) EXPECT_TRUE(gets_model(client));
  EXPECT_LT(to_seconds(lan.now() - started), 1.25 * bits / 20e6);
  EXPECT_TRUE(gets_model(slow));
  EXPECT_LT(to_seconds(lan.now() - started), 1.5 * bits / GetParam());
  EXPECT_LT(times_sent(host), 2.3);
  EXPECT_TRUE(slow.seen<Unavailable>().empty());
  EXPECT_TRUE(contains(warnings_of(slow), "its port may be slower"));
  EXPECT_EQ(warnings_of(others[0]), "");
}

INSTANTIATE_TEST_SUITE_P(BitsPerSecond, SlowPort, testing::Values(500e3, 2e6, 6e6));

TEST_F(RealLan, ProbesOfTheMtuLeaveRoomForTheAnswerAtASlowPort) {
  model = ballasted_tank({{9'000}});
  VirtualClient slow{lan};
  slow.station().port_bits_per_second = 1e6;
  bool drops_blob = true;
  lan.tamper = [&](lan::Port, Bytes& datagram) {
    if (drops_blob && datagram.size() == 1320) datagram.back() ^= 1;
  };
  VirtualHost host{lan};
  host.show(model);
  lan.run_for(20s);
  ASSERT_FALSE(slow.has_whole(model.checksum()));
  drops_blob = false;

  EXPECT_TRUE(gets_model(slow));
}

TEST_F(RealLan, ASlowPortLosesNothingByWaitingBehindALongTransfer) {
  model =
      ballasted_tank({{60'000, 1}, {400'000, 2}, {900'000, 3}, {1'000'000, 4}, {30'000'000, 5}});
  VirtualClient slow{lan};
  slow.station().port_bits_per_second = 4e6;
  VirtualHost host{lan};
  host.show(model);

  EXPECT_TRUE(gets_model(slow, 100s));
  EXPECT_LT(times_sent(host), 2);
  EXPECT_TRUE(slow.seen<Unavailable>().empty());
}

TEST_F(RealLan, ManyModelsThatAppearTogetherAreDecodedAsFastAsTheyCome) {
  constexpr std::uint16_t count = 200;
  VirtualClient client{lan};
  VirtualHost host{lan};
  for (std::uint16_t i = 1; i <= count; ++i) host.show(ballasted_tank({{100, i}}), i);
  lan.run_for(3s);

  EXPECT_EQ(client.seen<RepresentationComplete>().size(), count);
}

TEST_F(RealLan, AnOverloadedHostMakesManyModelsSlowButNoneUnavailable) {
  constexpr std::uint16_t count = 200;
  std::deque<VirtualClient> clients;
  for (int i = 0; i < 3; ++i) clients.emplace_back(lan);
  VirtualHost host{lan};
  lan.run_for(200ms);
  host.station().turn_interval = 700ms;
  for (std::uint16_t i = 1; i <= count; ++i) host.show(ballasted_tank({{8'000, i}}), i);

  std::uint64_t requests = 0;
  for (VirtualClient& client : clients) {
    for (int s = 0; s < 40 && client.seen<RepresentationComplete>().size() < count; ++s)
      lan.run_for(1s);
    EXPECT_EQ(client.seen<RepresentationComplete>().size(), count);
    EXPECT_EQ(client.seen<Unavailable>().size(), 0);
    requests += client.traffic().requests_sent;
  }
  EXPECT_LT(requests, 20 * count);
}

TEST_F(RealLan, TwoSendersOfOneIdAreWarnedOfOnceAndAHandOverIsNot) {
  VirtualClient client{lan};
  std::optional<VirtualHost> first{std::in_place, lan};
  first->show(model);
  lan.run_for(2s);
  first.reset();
  VirtualHost second{lan};
  second.show(model);
  lan.run_for(2s);
  EXPECT_EQ(warnings_of(client), "");

  first.emplace(lan).show(ballasted_tank({}, "1.3.225.6.1.1.0", "Ship"));
  lan.run_for(30s);

  ASSERT_EQ(client.seen<Warning>().size(), 1);
  for (const char* words : {"entity 1:1:1", "two senders", "1.3.225.6.1.1.0", "1.1.222.1.2.1.0"})
    EXPECT_TRUE(contains(warnings_of(client), words));
}

}  // namespace
}  // namespace repnet::test
