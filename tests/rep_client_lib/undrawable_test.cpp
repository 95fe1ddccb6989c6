// Models that do not decode, or would not fit in memory if they did.

#include "support/ballast.hpp"
#include "support/expect.hpp"
#include "virtual_lan/programs.hpp"

namespace repnet::test {
namespace {

using namespace std::chrono_literals;

TEST(Undrawable, AnImageThatCannotBeDecodedWithinTheBudgetIsAWarningAndACoarserLevel) {
  VirtualLan lan;
  VirtualHost host{lan};
  VirtualClient client{lan, {.memory_bytes = 100 << 20}};
  // Even to reduce a lossless image, libwebp needs all of its pixels at once.
  const dis::EntityId id = host.show(with_vast_texture(16'000)).id;
  lan.run_for(60s);

  EXPECT_EQ(client.level_of(id), 1);
  EXPECT_EQ(client.status().decodes, 0U);
  ASSERT_FALSE(client.seen<Warning>().empty());
  EXPECT_TRUE(contains(client.seen<Warning>().back().error.message(), "GB once decoded"));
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
