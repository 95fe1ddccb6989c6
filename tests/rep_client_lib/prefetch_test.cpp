#include "support/ballast.hpp"
#include "support/expect.hpp"
#include "virtual_lan/programs.hpp"

namespace repnet::test {
namespace {

using namespace std::chrono_literals;

class Prefetch : public testing::Test {
 protected:
  /// What the calls ended in, as "TYPE complete" or "TYPE unavailable", and perhaps " stand-in".
  std::vector<std::string> prefetch(std::initializer_list<std::string_view> types) {
    for (const std::string_view type : types) {
      client.call([type = must(EntityType::parse(type))](client::ClientNode& node, Time now) {
        node.model_manager().prefetch(type, now);
      });
    }
    lan.run_for(100s);
    std::vector<std::string> ends;
    const auto note = [&ends](const auto& events, std::size_t& seen, const std::string& outcome) {
      for (; seen < events.size(); ++seen) {
        const auto& event = events[seen];
        if (!event.prefetched) continue;
        ends.push_back(to_string(*event.prefetched) + outcome +
                       (event.stand_in ? " stand-in" : ""));
      }
    };
    note(client.seen<RepresentationComplete>(), completions, " complete");
    note(client.seen<Unavailable>(), failures, " unavailable");
    std::ranges::sort(ends);
    return ends;
  }

  using Ends = std::vector<std::string>;
  VirtualLan lan;
  VirtualClient client{lan, {}};
  std::size_t completions = 0;
  std::size_t failures = 0;
};

TEST_F(Prefetch, EachCallEndsInOneEventThoughItsModelIsAlreadyComplete) {
  VirtualHost host{lan};
  host.show(ballasted_tank({}, "1.1.222.1.2.1.0"));

  EXPECT_EQ(prefetch({"1.1.222.1.2.1.0", "1.1.222.1.2.1.0"}), Ends(2, "1.1.222.1.2.1.0 complete"));
  EXPECT_EQ(prefetch({"1.1.222.1.2.1.0"}), Ends{"1.1.222.1.2.1.0 complete"});
  EXPECT_EQ(prefetch({"1.1.222.1.2.9.0"}), Ends{"1.1.222.1.2.9.0 complete stand-in"});
}

TEST_F(Prefetch, EachCallForATypeThatNobodyOffersEndsAndALaterOneAsksAgain) {
  EXPECT_EQ(prefetch({"1.1.222.1.2.1.0", "1.1.222.1.2.1.0"}),
            Ends(2, "1.1.222.1.2.1.0 unavailable"));
  EXPECT_EQ(prefetch({"1.1.222.1.2.1.0"}), Ends{"1.1.222.1.2.1.0 unavailable"});

  VirtualHost host{lan};
  host.show(ballasted_tank({}, "1.1.222.1.2.1.0"));

  EXPECT_EQ(prefetch({"1.1.222.1.2.1.0"}), Ends{"1.1.222.1.2.1.0 complete"});
}

TEST_F(Prefetch, EachCallEndsWhenTheModelIsNamedAndNeverComes) {
  VirtualHost host{lan};
  host.show(ballasted_tank({}, "1.1.222.1.2.1.0"));
  lan.tamper = [](lan::Port port, Bytes& datagram) {
    const auto message = port == lan::Port::transfer ? lan::decode_message(datagram) : std::nullopt;
    if (message && std::holds_alternative<lan::Symbol>(message->payload)) datagram.clear();
  };

  EXPECT_EQ(prefetch({"1.1.222.1.2.1.0"}), Ends{"1.1.222.1.2.1.0 unavailable"});
  EXPECT_EQ(prefetch({"1.1.222.1.2.1.0", "1.1.222.1.2.9.0"}),
            (Ends{"1.1.222.1.2.1.0 unavailable", "1.1.222.1.2.9.0 unavailable stand-in"}));
}

}  // namespace
}  // namespace repnet::test
