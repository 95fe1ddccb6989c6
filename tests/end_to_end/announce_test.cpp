#include <thread>

#include "end_to_end/closed_simulator.hpp"
#include "end_to_end/watching.hpp"
#include "repnet/time.hpp"
#include "support/ballast.hpp"
#include "support/lan.hpp"

namespace repnet::test {
namespace {

/// Open-DIS's two tanks, a server with a model for their type, and another model to announce.
class Announce : public testing::Test {
 protected:
  void SetUp() override { REPNET_REQUIRE_OPEN_DIS(); }

  /// The model that the watcher last drew this entity with.
  static std::string drawn_for(const Process& watcher, std::string_view entity) {
    std::string output = watcher.out();
    output.resize(output.rfind('\n') + 1);
    std::string checksum;
    for (const Fields& drawable : events(output, "drawable")) {
      if (drawable.at("entity") == entity) checksum = drawable.at("checksum");
    }
    return checksum;
  }

  static testing::AssertionResult comes_to_draw(const Process& watcher, std::string_view entity,
                                                const Representation& model) {
    const Time deadline = Clock::now() + std::chrono::seconds{40};
    while (drawn_for(watcher, entity) != to_string(model.checksum())) {
      if (Clock::now() > deadline) return testing::AssertionFailure() << watcher.out();
      std::this_thread::sleep_for(std::chrono::milliseconds{20});
    }
    return testing::AssertionSuccess();
  }

  TempFolder folder;
  Loopback site;
  Representation generic = with_own_blobs(1, "1.1.222.1.2.1.0");
  Representation vendors = with_own_blobs(2, "1.1.222.1.2.1.0");
  std::string generic_file = save(generic, folder / "generic.rep");
  std::string vendors_file = save(vendors, folder / "vendors.rep");
  Arguments serving{"serve", "--store", folder / "store", generic_file};
  Arguments watching{"watch", "--json", "--seconds", "120"};
};

TEST_F(Announce, AnotherLibrarysEntityIsDrawnWithTheModelUntilItStops) {
  const Process server{site.repnet(serving)};
  Process simulator{closed_simulator(site.network.dis->port)};
  const Process watcher{site.repnet(watching)};
  ASSERT_TRUE(comes_to_draw(watcher, "7:8:1", generic));

  // Its tags would last for an hour, so only their withdrawal can end them in time.
  Process announce{site.repnet(
      {"announce", vendors_file, "--application", "7:8", "--marking", "a*", "--heartbeat", "600"})};
  ASSERT_TRUE(comes_to_draw(watcher, "7:8:1", vendors));
  EXPECT_EQ(drawn_for(watcher, "7:8:2"), to_string(generic.checksum()));

  EXPECT_EQ(announce.stop(), 0);
  EXPECT_TRUE(comes_to_draw(watcher, "7:8:1", generic));
  EXPECT_TRUE(contains(announce.err(), "7:8:1 (type 1.1.222.1.2.1.0, marking 'A1')"));
  EXPECT_TRUE(events(watcher.out(), "removed").empty());

  // Open-DIS has read all that we sent it: requests, the tag and its withdrawal.
  EXPECT_EQ(simulator.stop(), 0) << simulator.err();
  std::size_t tags = 0;
  for (const Fields& pdu : events(simulator.out(), "pdu")) {
    if (pdu.at("type") == "16") continue;
    EXPECT_EQ(pdu, (Fields{{"event", "pdu"},
                           {"type", "20"},
                           {"entity", "1"},
                           {"datum", std::to_string(0x52500002)}}));
    ++tags;
  }
  EXPECT_EQ(tags, 2);
}

TEST_F(Announce, WhenItIsKilledTheEntityGoesBackToTheModelForItsType) {
  const Process server{site.repnet(serving)};
  const Process simulator{closed_simulator(site.network.dis->port)};
  Process announce{site.repnet({"announce", vendors_file, "--heartbeat", "0.2"})};
  const Process watcher{site.repnet(watching)};
  ASSERT_TRUE(comes_to_draw(watcher, "7:8:1", vendors));
  ASSERT_TRUE(comes_to_draw(watcher, "7:8:2", vendors));

  announce.stop(SIGKILL);

  EXPECT_TRUE(comes_to_draw(watcher, "7:8:1", generic));
  EXPECT_TRUE(comes_to_draw(watcher, "7:8:2", generic));
}

TEST_F(Announce, TheModelAndItsWithdrawalCrossAGateway) {
  const Loopback far;
  const std::string link = "127.0.0.1:" + std::to_string(Loopback{}.network.dis->port);
  const Process near_gateway{
      site.repnet({"gateway", "--store", folder / "near", "--insecure", "--link-rate", "10M",
                   "--link", link, "--share", "announced"})};
  const Process far_gateway{far.repnet({"gateway", "--store", folder / "far", generic_file,
                                        "--insecure", "--link-rate", "10M", "--peer", link})};
  const Process simulator{closed_simulator(site.network.dis->port)};
  const Process watcher{far.repnet(watching)};
  ASSERT_TRUE(comes_to_draw(watcher, "7:8:2", generic)) << far_gateway.err();

  Process announce{site.repnet({"announce", vendors_file, "--entity", "7:8:2"})};
  ASSERT_TRUE(comes_to_draw(watcher, "7:8:2", vendors));
  EXPECT_EQ(drawn_for(watcher, "7:8:1"), to_string(generic.checksum()));

  EXPECT_EQ(announce.stop(), 0);
  EXPECT_TRUE(comes_to_draw(watcher, "7:8:2", generic));
}

TEST_F(Announce, ItTakesNoUnicastFromTheSimulator) {
  REPNET_REQUIRE_NAMESPACES();
  const Lan lan{1};
  Process simulator{lan.on(0, closed_simulator(3000, /*takes_unicast=*/true))};
  ASSERT_TRUE(simulator.wait_for("started"));

  Process announce{lan.on(0, program("repnet", {"announce", vendors_file, "--heartbeat", "0.5"}))};
  ASSERT_TRUE(simulator.wait_for(R"("type":20)"));
  std::this_thread::sleep_for(std::chrono::milliseconds{500});

  EXPECT_EQ(simulator.stop(), 0);
  EXPECT_GT(counter(simulator.out(), "sent"), 0);
  EXPECT_EQ(counter(simulator.out(), "lost"), 0);
}

TEST(AnnounceUsage, WhatCannotWorkIsRefusedWithItsRemedy) {
  const TempFolder folder;
  const std::string file = save(ballasted_tank({}), folder / "tank.rep");
  const auto refuses = [&](Arguments arguments, int status, std::string_view words) {
    arguments.insert(arguments.begin(), {"announce", "--seconds", "1"});
    const Outcome outcome = run(Loopback{}.repnet(arguments));
    EXPECT_EQ(outcome.status, status) << outcome.err;
    EXPECT_TRUE(contains(outcome.err, words));
  };
  refuses({file, "--entity", "7:8"}, 2, "SITE:APPLICATION:ENTITY");
  refuses({file, "--sun", "0"}, 2, "add --heat");
  refuses({file, "--heat"}, 1, "no infrared zone");
  refuses({folder / "absent.rep"}, 1, "absent.rep");
}

}  // namespace
}  // namespace repnet::test
