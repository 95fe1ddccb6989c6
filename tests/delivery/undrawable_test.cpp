// Models that do not decode, or would not fit in memory if they did.

#include "delivery/programs.hpp"
#include "support/ballast.hpp"
#include "support/expect.hpp"

namespace repnet::test {
namespace {

using namespace std::chrono_literals;

TEST(Undrawable, ATextureOverTheBudgetIsAWarningAndACoarserLevel) {
  VirtualLan lan;
  VirtualHost host{lan};
  VirtualClient client{lan, {.memory_bytes = 40 << 20}};
  for (std::uint8_t number = 1; number <= 3; ++number)
    host.show(with_vast_texture(2048, number), number);
  lan.run_for(60s);

  std::multiset<std::optional<std::size_t>> levels;
  for (std::uint8_t number = 1; number <= 3; ++number)
    levels.insert(client.level_of({1, 1, number}));
  EXPECT_EQ(levels, (decltype(levels){0, 0, 1}));
  ASSERT_EQ(client.seen<Warning>().size(), 1U);
  EXPECT_TRUE(contains(client.seen<Warning>()[0].error.message(), "a coarser one is drawn"));
}

class BrokenRival : public testing::TestWithParam<int> {
 protected:
  /// The model that an entity with no checksum comes to be drawn with.
  std::optional<Checksum> drawn_for_the_type() {
    VirtualClient client{lan};
    client.call([&](client::ClientNode& node, Time now) {
      node.entities().on_report({.id = {9, 9, 9}, .type = good.description().entity_types[0]}, now);
    });
    lan.run_for(5s);
    const auto& drawable = client.find({9, 9, 9})->drawable;
    return drawable ? std::optional{drawable->root.checksum()} : std::nullopt;
  }

  Representation good = ballasted_tank({});
  Representation broken = with_broken_mesh(good);
  VirtualLan lan{static_cast<std::uint32_t>(GetParam())};
};

TEST_P(BrokenRival, OnAnotherHostLoses) {
  VirtualHost first{lan, 1};
  VirtualHost second{lan, 2};
  first.show(broken);
  EXPECT_EQ(drawn_for_the_type(), broken.checksum());  // Its coarse level is better than a box.

  second.show(good);

  EXPECT_EQ(drawn_for_the_type(), good.checksum());
}

TEST_P(BrokenRival, OnTheSameHostLoses) {
  VirtualHost host{lan};
  const bool is_later = GetParam() % 2 == 0;
  host.show(is_later ? good : broken, 1);
  host.show(is_later ? broken : good, 2);

  EXPECT_EQ(drawn_for_the_type(), good.checksum());
}

INSTANTIATE_TEST_SUITE_P(Seed, BrokenRival, testing::Range(1, 5));

}  // namespace
}  // namespace repnet::test
