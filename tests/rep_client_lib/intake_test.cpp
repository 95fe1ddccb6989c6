#include "support/ballast.hpp"
#include "support/expect.hpp"
#include "support/heap_calls.hpp"
#include "virtual_lan/programs.hpp"

namespace repnet::test {
namespace {

using namespace std::chrono_literals;

TEST(Intake, AnUpdateOfAKnownEntityAllocatesNothingFromTheDatagramToTheFrameLoop) {
  constexpr std::uint16_t count = 100;
  constexpr int rounds = 8;
  const Representation tank = ballasted_tank({});
  VirtualLan lan;
  VirtualClient client{lan};
  VirtualHost host{lan};
  host.show(tank, count + 1);
  ASSERT_TRUE(lan.run_until([&] { return client.has_whole(tank.checksum()); }));

  publisher::Announcer announcer{{}};
  std::vector<std::vector<Bytes>> updates(rounds);
  for (int round = 0; round < rounds; ++round) {
    for (std::uint16_t number = 1; number <= count; ++number) {
      const auto value = static_cast<float>(round);
      const EntityReport report{.id = {1, 1, number},
                                .checksum = tank.checksum(),
                                .marking = "ELEVEN LONG",
                                .motion = {.pose = {.position = {10 * round, number, 0}}},
                                .parts = {{part_class::primary_turret, Metric::azimuth, value}},
                                .channels = {{3, value}}};
      updates[round].push_back(must(announcer.update(report, nullptr, lan.now())).at(0));
    }
  }

  std::size_t calls = 0;
  client.call([&](client::ClientNode& node, Time now) {
    for (int round = 0; round < rounds; ++round) {
      // Until then, the entities and the buffers between the threads are still being made.
      if (round == rounds / 2) calls = heap_calls;
      for (const Bytes& update : updates[round]) node.on_datagram(lan::Port::dis, {}, update, now);
      node.advance(now);
      static_cast<void>(client.find({}));
    }
    calls = heap_calls - calls;
  });
  lan.run_for(1ms);

  EXPECT_EQ(calls, 0);
  EXPECT_EQ(client.find({1, 1, count})->channels.at(0).value, rounds - 1);
}

}  // namespace
}  // namespace repnet::test
