#include "support/ballast.hpp"
#include "support/expect.hpp"
#include "virtual_lan/programs.hpp"

namespace repnet::test {
namespace {

using namespace std::chrono_literals;

TEST(StandIn, StraysNoFurtherThanTheClientAllows) {
  constexpr EntityType fighter{1, 2, 225, 1, 5};
  constexpr EntityType other_helicopter{1, 2, 222, 21, 3};
  constexpr EntityType helicopter{1, 2, 225, 21, 1};
  const std::map<StandIns, std::vector<bool>> drawn{{StandIns::any, {true, true, true}},
                                                    {StandIns::same_category, {false, true, true}},
                                                    {StandIns::none, {false, false, true}}};
  for (const auto& [allowed, expected] : drawn) {
    VirtualLan lan;
    VirtualHost host{lan};
    host.show(ballasted_tank({}, to_string(helicopter)), 9);
    std::uint16_t number = 0;
    for (const EntityType& type : {fighter, other_helicopter, helicopter})
      host.announce({.id = {1, 1, ++number}, .type = type});
    VirtualClient client{lan, {.stand_ins = allowed}};

    lan.run_for(10s);

    for (number = 1; number <= 3; ++number)
      EXPECT_EQ(client.level_of({1, 1, number}).has_value(), expected[number - 1]) << number;
    const std::vector<Unavailable> missing = client.seen<Unavailable>();
    ASSERT_EQ(missing.size(), std::ranges::count(expected, false));
    for (const Unavailable& one : missing)
      EXPECT_TRUE(
          contains(one.reason.message(), to_string(helicopter) + ", which may not stand in"));
  }
}

}  // namespace
}  // namespace repnet::test
