#include "support/ballast.hpp"
#include "support/expect.hpp"
#include "support/toy_tank.hpp"
#include "virtual_lan/programs.hpp"

namespace repnet::test {
namespace {

TEST(DeclinedMaps, AreNeverSentAndTheModelIsCompleteWithoutThem) {
  const Representation panel =
      toy_panel({.maps = {{Material::Map::Kind::normal}}}, {64, 64, random_bytes(64 * 64 * 4, 1)});
  VirtualLan lan;
  VirtualHost host{lan};
  VirtualClient plain{lan, {.fetch_everything = true, .senses = {.maps = false}}};
  const dis::EntityId id = host.show(panel).id;

  ASSERT_TRUE(lan.run_until([&] { return plain.has_whole(panel.checksum()); }));
  lan.run_for(std::chrono::seconds{5});
  EXPECT_EQ(plain.level_of(id), 0U);
  EXPECT_TRUE(plain.find(id)->drawable->model.maps.empty());
  EXPECT_LT(host.traffic().transfer_bytes_sent, 64 * 64 * 2);

  VirtualClient full{lan, {}};
  ASSERT_TRUE(lan.run_until([&] { return full.level_of(id) == 0U; }));
  EXPECT_EQ(full.find(id)->drawable->model.maps.at(0)->width, 64U);
}

}  // namespace
}  // namespace repnet::test
