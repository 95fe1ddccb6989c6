// One real gateway among peers that say only what a test tells them to. Each rule here was found
// by the simulation, and is set out as a scenario so that no change of timing can hide it.

#include "delivery/sites.hpp"
#include "support/ballast.hpp"
#include "support/expect.hpp"

namespace repnet::test {
namespace {

using namespace std::chrono_literals;
using gateway::LookupMessage;

/// Notes the requests that are made on a LAN, and can make its own.
class RequestLog final : public Program, public lan::Node {
 public:
  explicit RequestLog(VirtualLan& lan) : Program{lan}, Node{station(), lan.settings()} {
    station().run(this);
  }

  std::vector<lan::Request> heard;

 private:
  void on_pdu(const dis::Pdu& /*pdu*/, const Endpoint& /*source*/, Time /*now*/) override {}
  void on_message(const lan::Message& /*message*/, Time /*now*/) override {}
  void on_request(const lan::Request& request, const Endpoint& /*source*/, Time /*now*/) override {
    heard.push_back(request);
  }
  Time advance(Time /*now*/) override { return never; }
};

class Routing : public testing::Test {
 protected:
  struct Asked {
    int peer = 0;
    Time time{};
    gateway::Want want;
  };

  /// The gateway starts with the descriptions of these, and so goes straight to their blobs.
  void start(std::initializer_list<Representation> described = {}) {
    for (const Representation& model : described) must(store.put_root(model.root));
    node.emplace(station, inputs_for(lan, store),
                 GatewayOptions{.link_bits_per_second = 10'000'000},
                 std::bind_front(&Routing::note_packet, this));
    station.run(&*node);
    run_for(100ms);
  }

  void say(int peer, std::initializer_list<gateway::Frame> frames) {
    Bytes packet;
    append(gateway::PacketHeader{static_cast<gateway::GatewayId>(peer), ++serial}, packet);
    for (const gateway::Frame& frame : frames) append(frame, packet);
    station.post([=, this](Time now) {
      node->on_packet(Endpoint{Address::loopback(), static_cast<std::uint16_t>(peer)}, packet, now);
    });
  }

  /// A site this many hops beyond the peer says that it has the model, or that all should fetch it.
  void announce(int peer, int hops, const Representation& model,
                LookupMessage::Kind kind = LookupMessage::Kind::sends_ahead) {
    const Bytes message = LookupMessage{kind, model.checksum()}.encode();
    say(peer, {gateway::Flooded{static_cast<gateway::GatewayId>(model.checksum().value), ++serial,
                                static_cast<std::uint8_t>(hops), gateway::Flooded::Content::lookup,
                                0, 1, message}});
  }

  void ask(int peer, const Representation& model, std::uint8_t relays = 0) {
    const gateway::Want want{.ticket = gateway::Ticket{1},
                             .object = {model.checksum(), false, last_row(model)},
                             .relays = relays};
    say(peer, {gateway::Wants{.items = {want}}});
  }

  /// Keeps the links to peers 1 and 2 up, and does `also` ten times a second.
  void run_for(Duration duration, const std::function<void()>& also = [] {}) {
    for (const Time end = lan.now() + duration; lan.now() < end; lan.run_for(100ms)) {
      for (const int peer : {1, 2}) say(peer, {});
      also();
    }
  }

  /// Who has been asked for anything since the last call.
  std::set<int> take_peers_asked() {
    std::set<int> peers;
    for (const Asked& one : std::exchange(asked, {})) peers.insert(one.peer);
    return peers;
  }

  static std::uint32_t last_row(const Representation& model) {
    return static_cast<std::uint32_t>(model.blobs.size() - 1);
  }

  void note_packet(const LinkAddress& peer, ByteView bytes) {
    const gateway::Packet packet = gateway::decode_packet(bytes).value();
    for (const gateway::Frame& frame : packet.frames) {
      if (const auto* wants = std::get_if<gateway::Wants>(&frame)) {
        for (const gateway::Want& want : wants->items)
          asked.push_back({peer.port(), lan.now(), want});
      }
      refusals += std::holds_alternative<gateway::Refusal>(frame) ? 1 : 0;
      const auto* flooded = std::get_if<gateway::Flooded>(&frame);
      own_floods += flooded != nullptr && flooded->hops == 0 ? 1 : 0;
    }
  }

  VirtualLan lan;
  VirtualLan::Station& station = lan.add_station();
  TempFolder folder;
  Store store = must(Store::open(folder / "store"));
  std::optional<gateway::GatewayNode> node;
  Representation tank = ballasted_tank({{3'000, 1}});
  std::uint32_t serial = 0;
  std::vector<Asked> asked;
  int refusals = 0;
  int own_floods = 0;
};

TEST_F(Routing, NoPeerIsAskedForWhatHasMeanwhileComeFromTheLan) {
  start({tank});
  announce(1, 0, tank);
  run_for(500ms);
  ASSERT_EQ(take_peers_asked(), std::set{1});

  // This one has all of the tank's blobs but the last, its first picture among them.
  const Representation sibling = ballasted_tank({}, "1.1.222.1.3.0.0");
  VirtualHost host{lan};
  host.show(sibling);
  run_for(1s);
  ASSERT_TRUE(node->holds(sibling.checksum()));
  asked.clear();
  run_for(500ms);

  ASSERT_FALSE(asked.empty());
  for (const Asked& one : asked) EXPECT_EQ(one.want.object.selector, last_row(tank));
}

TEST_F(Routing, APeerThatAsksForAModelIsNotAskedForIt) {
  start({tank});
  const auto announce_both_ways = [this] {
    announce(1, 0, tank);
    announce(2, 5, tank);
  };
  run_for(500ms, announce_both_ways);
  ASSERT_EQ(take_peers_asked(), std::set{1});

  run_for(200ms, [this] { ask(1, tank, /*relays=*/4); });
  asked.clear();
  run_for(1s, [this] { ask(1, tank, /*relays=*/4); });
  ASSERT_FALSE(asked.empty());
  EXPECT_EQ(asked.back().want.relays, 5);
  EXPECT_EQ(take_peers_asked(), std::set{2});
}

TEST_F(Routing, AWantThatHasGoneRoundALoopIsRefused) {
  start({tank});
  announce(2, 0, tank);
  run_for(500ms, [this] { ask(1, tank, /*relays=*/31); });
  EXPECT_EQ(refusals, 0);

  run_for(200ms, [this] { ask(1, tank, /*relays=*/32); });
  EXPECT_GT(refusals, 0);
}

TEST_F(Routing, ABlobThatTwoModelsShareIsAskedForUnderTheLowerChecksum) {
  const Representation twin = ballasted_tank({{3'000, 1}}, "1.1.222.1.3.0.0");
  const auto& [lower, higher] = std::ranges::minmax(tank, twin, {}, &Representation::checksum);
  start({tank, twin});
  announce(1, 0, higher);
  run_for(500ms);
  ASSERT_EQ(take_peers_asked(), std::set{1});

  announce(2, 0, lower);
  run_for(500ms);
  asked.clear();
  run_for(500ms);
  for (const Asked& one : asked) EXPECT_EQ(one.want.object.checksum, lower.checksum());
  EXPECT_EQ(take_peers_asked(), std::set{2});
}

TEST_F(Routing, RoutesThatKeepChangingPlacesDoNotMoveADownloadForThreeSeconds) {
  start({tank});
  for (int turn = 0; turn < 5; ++turn) {
    announce(1, 1 + turn % 2, tank);
    announce(2, 2 - turn % 2, tank);
    run_for(500ms);
  }
  EXPECT_EQ(take_peers_asked(), std::set{1});
}

TEST_F(Routing, ABlobIsNotAskedOfANewPeerWhileTheOldOneMayBeSendingIt) {
  start({tank});
  run_for(4s, [this] { announce(1, 3, tank); });
  run_for(1s, [this] { announce(2, 0, tank); });

  const auto first_of_new = std::ranges::find(asked, 2, &Asked::peer);
  ASSERT_NE(first_of_new, asked.end());
  ASSERT_NE(first_of_new, asked.begin());
  EXPECT_GT(first_of_new->time - std::prev(first_of_new)->time, gateway::wants_lifetime);
}

TEST_F(Routing, WhatIsPulledOnlyForAPeerIsDroppedWhenThatPeerStopsAsking) {
  start({tank});
  announce(2, 0, tank, LookupMessage::Kind::has_checksum);
  run_for(1s, [this] { ask(1, tank); });
  ASSERT_EQ(take_peers_asked(), std::set{2});

  run_for(2500ms);
  asked.clear();
  run_for(5s);
  EXPECT_TRUE(asked.empty());
}

TEST_F(Routing, AfterARefusalOtherPeersAreTriedForFifteenSecondsAtMost) {
  start({tank});
  announce(1, 0, tank);
  announce(2, 5, tank);
  run_for(500ms);
  say(1, {gateway::Refusal{asked.at(0).want.ticket}});
  run_for(15500ms);
  ASSERT_EQ(asked.back().peer, 2);

  asked.clear();
  run_for(4s);
  EXPECT_TRUE(asked.empty());
}

TEST_F(Routing, WhatOnlyAPeerWantsIsSoughtOnThisLanAloneAndThenRefused) {
  start();
  RequestLog log{lan};
  run_for(5s, [this] { ask(1, tank); });

  ASSERT_FALSE(log.heard.empty());
  for (const lan::Request& request : log.heard) EXPECT_TRUE(request.stays_on_site);
  EXPECT_EQ(own_floods, 0);
  EXPECT_GT(refusals, 0);
}

TEST_F(Routing, AServersAnswerThatOvertakesItsRequestStillSendsTheQuestionToOtherSites) {
  start();
  RequestLog server{lan};
  const lan::TypeAnswer nothing{tank.description().entity_types.front(), std::nullopt, true};
  const Bytes question = LookupMessage{.wanted = nothing.wanted}.encode();
  say(1, {gateway::Flooded{.origin = gateway::GatewayId{9},
                           .content = gateway::Flooded::Content::lookup,
                           .bytes = question}});
  run_for(100ms);
  server.send(nothing);
  run_for(6s);
  EXPECT_EQ(own_floods, 0) << "that answer was to another site's question";

  server.send(nothing);
  run_for(200ms);
  EXPECT_EQ(own_floods, 2) << "one to each peer";
}

TEST_F(Routing, AServerSoonStopsLookingForWhatOnlyAnotherSiteWanted) {
  const VirtualServer server{lan, store};
  RequestLog log{lan};
  log.send(lan::Request{.subject = tank.checksum(), .stays_on_site = true}, lan.now());
  lan.run_for(40s);
  ASSERT_FALSE(std::exchange(log.heard, {}).empty());

  lan.run_for(200s);
  EXPECT_TRUE(log.heard.empty());
}

TEST_F(Routing, AnotherSitesRequestsDoNotKeepAServerAskingTheOtherSites) {
  const VirtualServer server{lan, store};
  RequestLog log{lan};
  const auto ask_for_another_site = [&](Duration duration) {
    for (const Time end = lan.now() + duration; lan.now() < end; lan.run_for(10s))
      log.send(lan::Request{.subject = tank.checksum(), .stays_on_site = true}, lan.now());
  };
  log.send(lan::Request{.subject = tank.checksum()}, lan.now());
  ask_for_another_site(160s);
  ASSERT_FALSE(std::exchange(log.heard, {}).at(0).stays_on_site);

  ask_for_another_site(100s);
  ASSERT_FALSE(log.heard.empty());
  for (const lan::Request& request : log.heard) EXPECT_TRUE(request.stays_on_site);
}

TEST_F(Routing, NeighboursWhoAskInOurPlaceDoNotKeepARequestFromOurOtherSources) {
  struct CountingSource final : lan::RemoteSource {
    int offers = 0;
    bool fetch(const lan::Request& /*request*/, bool /*is_overdue*/, Time /*now*/) override {
      ++offers;
      return false;
    }
    void on_progress(Checksum /*checksum*/, Time /*now*/) override {}
    void forget(Checksum /*checksum*/) override {}
    [[nodiscard]] bool is_fetching(Checksum /*checksum*/) const override { return false; }
  } source;
  const server::NodeInputs inputs = inputs_for(lan, store);
  server::ServerNode server{station, inputs, {}};
  server.coordinator().add_source(source);
  station.run(&server);
  RequestLog one{lan};
  RequestLog other{lan};
  const lan::Request request{.subject = tank.checksum(), .ask_owner = true};
  one.send(request, lan.now());
  lan.run_for(25s);

  // The server has given up, and each neighbour now asks just before the server would.
  source.offers = 0;
  for (RequestLog* neighbour : {&one, &other, &one, &other}) {
    neighbour->send(request, lan.now());
    lan.run_for(25s);
  }
  EXPECT_EQ(source.offers, 4);
}

TEST_F(Routing, AServerReadsADescriptionOffItsNetworkThreadAndThenAnswers) {
  must(store.put_representation(tank));
  const server::NodeInputs inputs = inputs_for(lan, store);
  server::ServerNode server{station, inputs, {}};
  station.run(&server);
  bool is_found = false;

  server.find(tank.checksum(), lan.now(), [&](const auto&, Time) { is_found = true; });
  EXPECT_FALSE(is_found);
  lan.run_for(1ms);
  EXPECT_TRUE(is_found);
}

}  // namespace
}  // namespace repnet::test
