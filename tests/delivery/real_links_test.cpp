// Links as sites really have them: with jitter, changing routes, small MTUs and high rates.

#include "delivery/two_sites.hpp"

namespace repnet::test {
namespace {

class RealLink : public TwoSites {
 protected:
  /// The share of the link that carries chunks, with their headers, for this long.
  double share_for_models(Duration duration) {
    const auto received = [&] {
      return sites.gateway(1).status(lan.now()).links[0].received.models;
    };
    const std::uint64_t before = received();
    lan.run_for(duration);
    return 8 * static_cast<double>(received() - before) / to_seconds(duration) /
           sites.wire(0, 1).bits_per_second;
  }

  /// In bits a second, from the host's first update to the client's last byte.
  double rate_from_end_to_end(std::uint64_t pace) {
    const Representation large = ballasted_tank({{24'000'000}});
    const TempFolder folder;
    VirtualClient client{sites.at(1), {.cache = folder / "cache", .fetch_everything = true}};
    VirtualHost host{sites.at(0), 1, {.bits_per_second = pace}};
    host.show(large);
    const Time started = lan.now();
    EXPECT_TRUE(arrives(client, large));
    EXPECT_TRUE(client.seen<Unavailable>().empty());
    return 8 * 24e6 / to_seconds(lan.now() - started);
  }

  /// From now on each gateway hears only what release 1 can say.
  void speak_as_release_1() {
    sites.tamper = [](int, int, Bytes& bytes) {
      const Bytes original = bytes;
      const gateway::Packet packet = gateway::decode_packet(original).value();
      bytes.clear();
      append(packet.header, bytes);
      for (const gateway::Frame& frame : packet.frames) {
        if (frame.index() <= gateway::Frame{gateway::Refusal{}}.index()) append(frame, bytes);
      }
    };
  }

  Representation endless = ballasted_tank({{3'000'000}});
};

struct JitterCase {
  Duration jitter;
  double least_share;
};

class JitteryLink : public RealLink, public testing::WithParamInterface<JitterCase> {
 protected:
  void SetUp() override { start({.delay = 150ms, .jitter = GetParam().jitter}); }
};

TEST_P(JitteryLink, IsFilledAndLittleIsSentTwice) {
  VirtualClient client{sites.at(1)};
  VirtualHost host{sites.at(0)};
  const Time started = lan.now();
  host.show(tank);
  ASSERT_TRUE(arrives(client, tank));

  const auto bytes = static_cast<double>(tank.root.total_bytes());
  EXPECT_GT(8 * bytes / to_seconds(lan.now() - started) / 256'000, GetParam().least_share);
  EXPECT_LT(static_cast<double>(sites.wire(0, 1).bytes) / bytes, 1.15);
}

TEST_P(JitteryLink, DelaysDisLittleDuringATransfer) {
  Stranger near{sites.at(0)};
  Stranger far{sites.at(1)};
  near.chatter(25ms);
  lan.run_for(20s);
  const Duration alone = percentile_99(std::exchange(far.delays, {}));
  VirtualHost host{sites.at(0)};
  host.show(endless);

  EXPECT_GT(share_for_models(40s), 0.4);
  EXPECT_LT(percentile_99(far.delays) - alone, 100ms);
}

INSTANTIATE_TEST_SUITE_P(Jitter, JitteryLink,
                         testing::Values(JitterCase{60ms, 0.8}, JitterCase{100ms, 0.7}),
                         [](const auto& one) { return std::to_string(one.param.jitter / 1ms); });

TEST_F(RealLink, ALongerRouteCostsAFewSeconds) {
  start({.delay = 150ms});
  VirtualHost host{sites.at(0)};
  host.show(endless);
  lan.run_for(15s);
  sites.wire(0, 1).delay = sites.wire(1, 0).delay = 250ms;
  lan.run_for(5s);

  EXPECT_GT(share_for_models(5s), 0.85);
}

class NarrowLink : public RealLink, public testing::WithParamInterface<std::size_t> {};

TEST_P(NarrowLink, CarriesModelsAndLargePdusAndTheLogSaysWhyTheyAreCut) {
  start({.delay = 50ms, .mtu = GetParam()});
  lan.run_for(4s);
  Stranger near{sites.at(0)};
  Stranger far{sites.at(1)};
  Bytes large = random_bytes(8192, 1);
  large[0] = 7;
  near.send(large);
  lan.run_for(1s);
  EXPECT_EQ(far.heard, std::vector<Bytes>{large});

  VirtualClient client{sites.at(1)};
  VirtualHost host{sites.at(0)};
  EXPECT_LT(cost_of([&] {
              host.show(tank);
              EXPECT_TRUE(arrives(client, tank));
            }),
            GetParam() >= 1280 ? 1.22 : 1.3);
  EXPECT_TRUE(contains(sites.log(0), "loses large packets"));
}

INSTANTIATE_TEST_SUITE_P(Mtu, NarrowLink, testing::Values(1396, 1280, 900, 576));

TEST_F(RealLink, AStatedMtuIsKeptToWithNoTrials) {
  std::size_t largest = 0;
  sites.tamper = [&](int, int, const Bytes& packet) { largest = std::max(largest, packet.size()); };
  start({.mtu = 1300}, {.server = {.network = {.mtu = 1300}}});
  VirtualClient client{sites.at(1)};
  VirtualHost host{sites.at(0)};
  host.show(tank);

  EXPECT_TRUE(arrives(client, tank));
  EXPECT_EQ(largest + gateway::ipv4_overhead, 1300);
  EXPECT_FALSE(contains(sites.log(0), "loses large packets"));
}

TEST_F(RealLink, AnMtuThatShrinksInMidTransferIsFoundAndOneThatGrowsAgainIsUsed) {
  start({.delay = 50ms});
  VirtualHost host{sites.at(0)};
  host.show(endless);
  lan.run_for(5s);
  sites.wire(0, 1).mtu = 1280;
  lan.run_for(5s);
  EXPECT_GT(share_for_models(5s), 0.8);

  sites.wire(0, 1).mtu = 1500;
  lan.run_for(65s);
  EXPECT_EQ(sites.gateway(0).status(lan.now()).links[0].packet_bytes, gateway::max_packet_bytes);
}

TEST_F(RealLink, WhatNeverArrivesFromOrAtRelease1IsBackedOffFromAndBothLogsNameTheMtu) {
  speak_as_release_1();
  start({.mtu = 1280});
  VirtualHost host{sites.at(0)};
  host.show(tank);
  lan.run_for(15s);
  const std::uint64_t before = sites.wire(0, 1).bytes;
  lan.run_for(30s);

  EXPECT_LT(sites.wire(0, 1).bytes - before, 30 * 256'000 / 8 / 10);
  EXPECT_TRUE(contains(sites.log(0), "no piece of a model gets there"));
  EXPECT_TRUE(contains(sites.log(1), "no piece of a model gets here"));
  EXPECT_TRUE(contains(sites.log(1), "MTU"));

  sites.wire(0, 1).mtu = 1500;
  lan.run_for(25s);
  EXPECT_TRUE(sites.gateway(1).holds(tank.checksum()));
}

TEST_F(RealLink, ALargeBlobComesAtThePaceOfTheHostIfThatIsTheSlowestHop) {
  start({.bits_per_second = 100e6, .delay = 80ms}, {.link_bits_per_second = 100'000'000});
  EXPECT_GT(rate_from_end_to_end(20'000'000), 0.7 * 20e6);
  EXPECT_TRUE(contains(sites.log(1), "the slowest hop is beyond the link"));
}

TEST_F(RealLink, ALargeBlobComesAtTheRateOfTheLinkIfThatIsTheSlowestHopEvenWithLossOnTheLans) {
  start({.bits_per_second = 15e6, .delay = 80ms}, {.link_bits_per_second = 15'000'000});
  lan.faults.loss = 0.02;
  EXPECT_GT(rate_from_end_to_end(20'000'000), 0.7 * 15e6);
  EXPECT_TRUE(contains(sites.log(1), "the slowest hop is the link"));
}

TEST_F(RealLink, ALargeBlobComesAtThePaceOfTheFarLanIfThatIsTheSlowestHop) {
  start({.bits_per_second = 100e6, .delay = 80ms}, {.link_bits_per_second = 100'000'000});
  EXPECT_GT(rate_from_end_to_end(200'000'000), 0.7 * 20e6);
  EXPECT_TRUE(contains(sites.log(1), "the slowest hop is this LAN"));
}

class Chain : public testing::Test {
 protected:
  static constexpr int count = 6;

  Chain() {
    for (int site = 1; site < count; ++site) sites.join(site - 1, site, {.delay = 50ms});
    sites.start_all();
    lan.run_for(2s);
  }

  bool reaches_the_end_within(Duration patience) {
    return lan.run_until([&] { return client.has_whole(model.checksum()); }, patience);
  }

  VirtualLan lan;
  Sites sites{lan, count};
  Representation model = ballasted_tank({{300'000}});  ///< 10.5 s on each link.
  VirtualClient client{sites.at(count - 1)};
  VirtualHost host{sites.at(0)};
};

TEST_F(Chain, OfSlowLinksTakesLittleLongerThanOneLink) {
  host.show(model);
  EXPECT_TRUE(reaches_the_end_within(20s));
}

TEST_F(Chain, AWrongChunkCostsOneMoreCrossingAndNotOneForEachLink) {
  int chunks = 0;
  sites.tamper = [&](int from, int, Bytes& packet) {
    if (from == 0 && packet.size() == gateway::max_packet_bytes && ++chunks == 50)
      packet.back() ^= 1;
  };
  host.show(model);

  EXPECT_TRUE(reaches_the_end_within(30s));
  EXPECT_TRUE(contains(sites.log(1), "came wrong"));
}

TEST_F(Chain, AModelThatWasRefusedAllAlongItComesAsSoonAsItsOwnSiteHasIt) {
  host.announce({.id = {1, 1, 1}, .checksum = model.checksum()});
  ASSERT_TRUE(lan.run_until([&] { return !client.seen<Unavailable>().empty(); }, 60s));
  host.show(model);
  sites.station(0).post([this](Time now) { sites.gateway(0).on_reconnected(now); });

  EXPECT_TRUE(reaches_the_end_within(20s));
}

TEST_F(RealLink, ALongerRouteIsFoundAfterARunOfLosses) {
  start({.delay = 20ms});
  VirtualHost host{sites.at(0)};
  host.show(endless);
  lan.run_for(5s);
  sites.wire(0, 1).delay = 220ms;
  sites.wire(0, 1).loss = 0.7;
  lan.run_for(10s);
  sites.wire(0, 1).loss = 0;
  lan.run_for(15s);

  EXPECT_GT(share_for_models(5s), 0.85);
}

TEST_F(RealLink, ABlobThatIsBeingPassedOnSurvivesTheDeathOfItsHostAndACut) {
  start({.bits_per_second = 20e6, .delay = 20ms}, {.link_bits_per_second = 20'000'000});
  const Representation large = ballasted_tank({{12'000'000}});
  VirtualClient client{sites.at(1)};
  std::optional<VirtualHost> host{std::in_place, sites.at(0)};
  host->show(large);
  ASSERT_TRUE(lan.run_until([&] { return client.traffic().transfer_bytes_received > 2'000'000; }));
  ASSERT_FALSE(sites.gateway(0).holds(large.checksum()));

  host.emplace(sites.at(0)).show(large);
  ASSERT_TRUE(lan.run_until([&] { return client.traffic().transfer_bytes_received > 7'000'000; }));
  sites.set_cut(0, 1, true);
  lan.run_for(15s);
  sites.set_cut(0, 1, false);

  EXPECT_TRUE(arrives(client, large));
  EXPECT_LT(sites.wire(0, 1).bytes, 15'000'000);
}

TEST_F(RealLink, ABlobThatIsPassedOnWrongIsRefusedEverywhereAndFetchedAgain) {
  start({.bits_per_second = 20e6, .delay = 20ms}, {.link_bits_per_second = 20'000'000});
  int symbols = 0;
  lan.tamper = [&](lan::Port port, Bytes& datagram) {
    if (port != lan::Port::transfer || datagram.size() < 1400 || ++symbols != 100) return;
    lan::Message message = lan::decode_message(datagram).value();
    auto& symbol = std::get<lan::Symbol>(message.payload);
    const Bytes forged(symbol.bytes.size());
    symbol.bytes = forged;
    lan::encode(message, datagram);
  };
  VirtualClient client{sites.at(1)};
  VirtualHost host{sites.at(0)};
  host.show(endless);

  ASSERT_TRUE(arrives(client, endless));
  EXPECT_GT(sites.gateway(0).traffic().dropped_mismatched, 0);
  lan.run_for(1s);
  for (const int site : {0, 1})
    EXPECT_TRUE(sites.store(site).get_representation(endless.checksum()));
}

}  // namespace
}  // namespace repnet::test
