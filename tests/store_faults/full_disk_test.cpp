#include <fmt/format.h>

#include "delivery/virtual_server.hpp"
#include "rep_server/served.hpp"
#include "repnet/publisher.hpp"
#include "store_faults/faulty_disk.hpp"
#include "support/ballast.hpp"

namespace repnet::test {
namespace {

using namespace std::chrono_literals;

Representation heavy(std::uint32_t number) {
  return ballasted_tank({{300'000, number}}, "1.1.222.1.2.1.0", fmt::format("Tank {}", number));
}

class FullDisk : public testing::Test {
 protected:
  void SetUp() override { FaultyDisk::set_full(true); }

  TempFolder folder;
  Store store = must(Store::open(folder / "store"));
  FaultyDisk disk{store.folder()};
  VirtualLan lan;
  VirtualHost host{lan};
};

TEST_F(FullDisk, AClientDrawsSaysWhatIsUnwrittenAndWritesItWhenRoomReturns) {
  VirtualClient client{lan, {.cache = store.folder(), .fetch_everything = true}};
  host.show(heavy(1));
  lan.run_for(40s);

  EXPECT_EQ(client.level_of({1, 1, 1}), 0U);
  EXPECT_FALSE(client.has_whole(heavy(1).checksum()));
  ASSERT_EQ(client.seen<Warning>().size(), 1U);
  EXPECT_TRUE(contains(client.seen<Warning>()[0].error.message(), "(Tank 1) is not stored"));
  EXPECT_EQ(client.status().unwritten, std::vector{heavy(1).checksum()});

  const std::uint64_t received = client.traffic().blob_bytes_received;
  FaultyDisk::set_full(false);
  ASSERT_TRUE(lan.run_until([&] { return client.has_whole(heavy(1).checksum()); }, 10s));
  EXPECT_TRUE(store.get_representation(heavy(1).checksum()));
  EXPECT_TRUE(client.status().unwritten.empty());
  EXPECT_EQ(client.traffic().blob_bytes_received, received);
}

TEST_F(FullDisk, WhatIsOverTheBufferIsDroppedAndFetchedAgainOnlyWhenRoomReturns) {
  constexpr std::uint16_t count = 9;
  VirtualClient client{
      lan,
      {.cache = store.folder(), .fetch_everything = true, .limits = {.unwritten_bytes = 700'000}}};
  for (std::uint16_t number = 1; number <= count; ++number) host.show(heavy(number), number);
  lan.run_for(20s);
  const std::uint64_t received = client.traffic().blob_bytes_received;
  lan.run_for(60s);
  EXPECT_EQ(client.traffic().blob_bytes_received, received);
  EXPECT_EQ(client.level_of({1, 1, 1}), 0U);

  FaultyDisk::set_full(false);
  lan.run_for(10s);

  EXPECT_EQ(must(store.audit()).whole, count);
  EXPECT_EQ(client.traffic().blob_bytes_received - received, (count - 2) * 300'000U);
}

TEST_F(FullDisk, APrefetchEndsAsUnavailable) {
  VirtualClient client{lan, {.cache = store.folder()}};
  const EntityType type = host.show(heavy(1)).type;
  client.call(
      [&](client::ClientNode& node, Time now) { node.model_manager().prefetch(type, now); });
  lan.run_for(10s);

  ASSERT_EQ(client.seen<Unavailable>().size(), 1U);
  EXPECT_EQ(client.seen<Unavailable>()[0].prefetched, type);
  EXPECT_EQ(client.seen<Unavailable>()[0].reason.code, Errc::io);
}

TEST_F(FullDisk, AServerServesFromMemoryAndWritesLongAfterTheHostHasGone) {
  const VirtualServer server{lan, store};
  host.show(heavy(1));
  lan.run_for(5s);
  host.kill();
  lan.run_for(300s);
  EXPECT_FALSE(server.holds(heavy(1).checksum()));
  VirtualClient client{lan};
  client.call([&](client::ClientNode& node, Time now) {
    node.entities().on_report({.id = {1, 1, 1}, .checksum = heavy(1).checksum()}, now);
  });
  EXPECT_TRUE(lan.run_until([&] { return client.has_whole(heavy(1).checksum()); }));

  FaultyDisk::set_full(false);

  EXPECT_TRUE(lan.run_until([&] { return server.holds(heavy(1).checksum()); }, 10s));
  EXPECT_TRUE(store.get_representation(heavy(1).checksum()));
}

TEST_F(FullDisk, AServerSaysStoredOnlyWhenItIs) {
  const Served server{{.store = store.folder()}};
  Publisher publisher = must(Publisher::open({.network = server.network()}));
  must(publisher.update({.id = {1, 1, 1}, .checksum = publisher.publish(heavy(1))}));
  ASSERT_TRUE(eventually([&] { return contains(server.log(), "is not stored"); })) << server.log();
  ASSERT_TRUE(eventually([&] { return server.metric("transfers") == 0; }));
  const std::string stored = "stored " + to_string(heavy(1).checksum());
  EXPECT_FALSE(contains(server.log(), stored));
  EXPECT_EQ(server.metric("unwritten"), 1U);
  EXPECT_EQ(server.ask("GET", "/healthz").status, 503);

  FaultyDisk::set_full(false);

  EXPECT_TRUE(eventually([&] { return contains(server.log(), stored); }));
  EXPECT_EQ(server.ask("GET", "/healthz").status, 200);
}

}  // namespace
}  // namespace repnet::test
