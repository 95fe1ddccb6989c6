#include <sstream>
#include <thread>

#include "end_to_end/outsider.hpp"
#include "end_to_end/watching.hpp"
#include "support/ballast.hpp"
#include "support/made_up.hpp"

namespace repnet::test {
namespace {

using namespace std::chrono_literals;

/// A server and a client with the default limits, each under a cap on its memory and its CPU time.
class Capped : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_TRUE(server.wait_for("serving 1")) << server.err();
    ASSERT_TRUE(client.wait_for("listening")) << client.err();
  }

  Arguments capped(const Arguments& arguments) const {
    Arguments command{"prlimit", "--data=500000000", "--cpu=60"};
    std::ranges::copy(exercise.repnet(arguments), std::back_inserter(command));
    return command;
  }

  /// Slowly enough for a busy machine to hear nearly all.
  void flood(lan::Port port, std::uint32_t count,
             const std::function<Bytes(std::uint32_t)>& make) const {
    Outsider flooder{exercise.network};
    for (std::uint32_t number = 0; number < count;) {
      std::vector<Bytes> batch(100);
      std::ranges::generate(batch, [&] { return make(number++); });
      flooder.send(port, batch);
      std::this_thread::sleep_for(500us);
    }
  }

  /// Returns the summary that the client printed.
  std::string expect_a_real_vehicle_arrives() {
    const Process host{exercise.repnet({"host", tank_file, "--heartbeat", "0.5"})};
    EXPECT_EQ(client.wait(), 0) << client.err();
    EXPECT_EQ(server.stop(), 0);
    const std::string output = client.out();
    return output.substr(output.rfind("\n{", output.size() - 2) + 1);
  }

  TempFolder folder;
  Loopback exercise;
  Representation tank = ballasted_tank({{200'000}});
  std::string tank_file = save(tank, folder / "tank.rep");
  Process server{capped({"serve", "--store", folder / "store", tank_file})};
  Process client{capped({"watch", "--json", "--until-complete", "1", "--seconds", "100"})};
};

TEST_F(Capped, MoreEntitiesThanTheLimitEachWithAChecksumThatNobodyServes) {
  // A newcomer takes the place of some of the flooder's, so more are announced than ever live.
  const auto most_live = [this] {
    std::istringstream output{client.out()};
    std::uint64_t live = 0;
    std::uint64_t most = 0;
    for (std::string line; std::getline(output, line);) {
      if (line.find(R"("event":"entity")") != std::string::npos) most = std::max(most, ++live);
      if (line.find(R"("event":"removed")") != std::string::npos) --live;
    }
    return most;
  };
  for (int round = 0; round < 10 && most_live() < Limits{}.entities; ++round) {
    flood(lan::Port::dis, 200'000, [](std::uint32_t i) { return made_up_entity(i, true); });
  }

  EXPECT_GT(counter(expect_a_real_vehicle_arrives(), "dropped_over_limit"), 0);
  EXPECT_EQ(most_live(), Limits{}.entities);
}

TEST_F(Capped, MoreUnfinishedTransfersThanFitInMemory) {
  flood(lan::Port::transfer, 400'000, made_up_symbol);

  EXPECT_GT(counter(expect_a_real_vehicle_arrives(), "dropped_over_limit"), 0);
}

TEST_F(Capped, MoreRequestsThanAreAnswered) {
  const Bytes request = datagram_of(lan::Request{.subject = tank.checksum(),
                                                 .kind = lan::Request::Kind::blobs,
                                                 .blobs = lan::BlobSet::first(64)});
  flood(lan::Port::transfer, 100'000, [&](std::uint32_t) { return Bytes{request}; });

  expect_a_real_vehicle_arrives();
}

}  // namespace
}  // namespace repnet::test
