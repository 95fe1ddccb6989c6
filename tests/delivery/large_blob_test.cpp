#include <fstream>

#include "delivery/sites.hpp"
#include "repnet/rep_file.hpp"
#include "support/ballast.hpp"
#include "support/expect.hpp"

namespace repnet::test {
namespace {

using namespace std::chrono_literals;

TEST(LargeBlob, CrossesALossyLanAndLinkByWayOfTheDisk) {
  const Representation model = ballasted_tank({{9'000'001}});
  VirtualLan lan;
  lan.faults.loss = 0.03;
  Sites sites{lan, 2};
  sites.join(0, 1, {.bits_per_second = 50e6, .loss = 0.01});
  sites.start_all({.link_bits_per_second = 50'000'000});
  TempFolder folder;
  VirtualHost host{sites.at(0)};
  VirtualClient client{sites.at(1), {.cache = folder / "cache", .fetch_everything = true}};
  host.show(model);

  ASSERT_TRUE(lan.run_until([&] { return client.has_whole(model.checksum()); }, 60s));
  for (const Store& store : {sites.store(0), sites.store(1), must(Store::open(folder / "cache"))}) {
    EXPECT_TRUE(store.get_representation(model.checksum()));
    for (const auto& file : std::filesystem::directory_iterator{store.folder()})
      EXPECT_FALSE(file.path().filename().string().starts_with(".spool"));
  }
  EXPECT_EQ(client.traffic().dropped_mismatched, 0U);
}

TEST(LargeBlob, AHostWhoseFileIsWrittenToSaysSoAndSendsNothingWrong) {
  const Representation model = ballasted_tank({{34'000'000}});
  TempFolder folder;
  ASSERT_TRUE(write_rep(folder / "heavy.rep", model));
  const StreamedRepresentation streamed = must(stream_rep(folder / "heavy.rep"));
  std::fstream{folder / "heavy.rep", std::ios::in | std::ios::out}.seekp(20'000'000) << "changed";

  VirtualLan lan;
  std::vector<std::string> log;
  VirtualLan::Station& station = lan.add_station();
  publisher::HostNode host{
      station, lan.settings(), 20'000'000, {1, 1}, [&](Severity, std::string_view line) {
        log.emplace_back(line);
      }};
  station.run(&host);
  host.publish(streamed);
  VirtualClient client{lan};
  client.call([&](client::ClientNode& node, Time now) {
    node.entities().on_report({.id = {1, 1, 1}, .checksum = model.checksum()}, now);
  });
  lan.run_for(10s);
  station.run(nullptr);

  ASSERT_EQ(log.size(), 1U);
  EXPECT_TRUE(contains(log[0], "heavy.rep: it has been written to while it was in use"));
  EXPECT_EQ(client.level_of({1, 1, 1}), 0);
  EXPECT_LT(host.traffic().transfer_bytes_sent, 1'000'000U);
}

}  // namespace
}  // namespace repnet::test
