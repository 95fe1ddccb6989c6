#include "delivery/virtual_server.hpp"
#include "support/expect.hpp"
#include "support/paths.hpp"

namespace repnet::test {
namespace {

using namespace std::chrono_literals;

TEST(ServerTags, AnEntityLosesItsChecksumWhenItsTagStopsOrIsWithdrawn) {
  const TempFolder folder;
  VirtualLan lan;
  VirtualLan::Station& station = lan.add_station();
  server::ServerNode node{station,
                          inputs_for(lan, must(Store::open(folder / "store"))),
                          {},
                          lan::Responder::Role::server};
  station.run(&node);
  const auto is_tagged_after = [&](Duration wait) {
    lan.run_for(wait);
    return node.snapshot(lan.now()).entities.at(0).checksum.has_value();
  };
  VirtualHost host{lan, 1, {.tagging = Tagging::data_pdu}};
  EntityReport& entity = host.announce({.id = {1, 1, 1}, .checksum = Checksum{42}});
  EXPECT_TRUE(is_tagged_after(30s));
  entity.checksum.reset();
  EXPECT_FALSE(is_tagged_after(14s));

  const auto send_tag = [&](Duration lifetime) {
    Bytes storage;
    const dis::DataTag tag{{Checksum{42}}, lifetime};
    const dis::Data data{{entity.id}, dis::Datums::single(0x52500002, tag.encode(), storage)};
    host.station().send(lan::Port::dis,
                        dis::encode({{7, 1, dis::relative_timestamp(lan.now())}, data}));
  };
  send_tag(60s);
  EXPECT_TRUE(is_tagged_after(30s));
  send_tag(0s);
  EXPECT_FALSE(is_tagged_after(2s));
}

}  // namespace
}  // namespace repnet::test
