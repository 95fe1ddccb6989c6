// Whole exercises, made up from seeds. REPNET_SEEDS=FIRST-LAST runs others than the usual ones.

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>

#include "delivery/exercise.hpp"
#include "support/ballast.hpp"
#include "support/expect.hpp"

namespace repnet::test {
namespace {

using namespace std::chrono_literals;

class Simulation : public testing::Test {
 protected:
  /// Stores wait for the disk at each write, which would take most of the time.
  static void SetUpTestSuite() {
    if (::access("/dev/shm", W_OK) == 0) ::setenv("TMPDIR", "/dev/shm", /*replace=*/0);
  }

  static void run_seed(std::uint32_t seed) {
    SCOPED_TRACE(fmt::format("REPNET_SEEDS={}", seed));
    Exercise exercise{seed};
    exercise.run_with_faults();
    exercise.heal();

    if (seed % 7 == 0) {
      exercise.abandon();
    } else {
      EXPECT_EQ(exercise.unmet_want_after(120s), "");
    }
    // A server seeks a model for 150 s after it was last wanted, and one that it asks for 30 s
    // more.
    EXPECT_TRUE(exercise.falls_quiet_within(6min));
    exercise.expect_only_right_bytes();
  }
};

struct Seeds {
  std::uint32_t first = 0;
  std::uint32_t last = 0;
};

std::vector<Seeds> batches() {
  if (const char* chosen = std::getenv("REPNET_SEEDS")) {
    const std::string text = chosen;
    return {{static_cast<std::uint32_t>(std::stoul(text)),
             static_cast<std::uint32_t>(std::stoul(text.substr(text.find('-') + 1)))}};
  }
  return {{1, 75}, {76, 150}, {151, 225}, {226, 300}};
}

class Seeded : public Simulation, public testing::WithParamInterface<Seeds> {};

TEST_P(Seeded, EveryWantIsMetWithTheRightBytesAndThenAllFallsQuiet) {
  for (std::uint32_t seed = GetParam().first; seed <= GetParam().last; ++seed) run_seed(seed);
}

INSTANTIATE_TEST_SUITE_P(Simulation, Seeded, testing::ValuesIn(batches()));

struct Cost {
  double requests = 0;  ///< For repairs too.
  double bytes = 0;     ///< From everyone, as a multiple of the model's.
};

Cost cost_of_one_model(int client_count, double loss) {
  const Representation model = ballasted_tank({{60'000, 1}, {240'000, 2}});
  VirtualLan lan;
  const TempFolder folder;
  const Store store = must(Store::open(folder / "store"));
  must(store.put_representation(model));
  const VirtualServer server{lan, store};
  std::deque<VirtualClient> clients;
  for (int i = 0; i < client_count; ++i) clients.emplace_back(lan);
  VirtualHost host{lan};
  lan.run_for(200ms);

  Cost cost;
  lan.faults = {.loss = loss, .jitter = 100us};
  lan.tamper = [&](lan::Port, const Bytes& datagram) {
    cost.bytes +=
        static_cast<double>(datagram.size()) / static_cast<double>(model.root.total_bytes());
  };
  host.show(model);
  for (VirtualClient& client : clients) {
    EXPECT_TRUE(lan.run_until([&] { return client.has_whole(model.checksum()); }));
  }
  for (VirtualClient& client : clients) {
    cost.requests +=
        static_cast<double>(client.traffic().requests_sent + client.traffic().repair_requests_sent);
  }
  fmt::print("{} clients, {:.0f}% loss: {} requests, {:.2f} times the model's bytes\n",
             client_count, 100 * loss, cost.requests, cost.bytes);
  return cost;
}

TEST_F(Simulation, AHundredTimesTheClientsCostAFewTimesTheRequestsAndHardlyMoreBytes) {
  for (const double loss : {0.0, 0.05}) {
    const Cost ten = cost_of_one_model(10, loss);
    for (const int clients : {100, 1000}) {
      const Cost many = cost_of_one_model(clients, loss);
      EXPECT_LT(many.requests, 10 * ten.requests);
      EXPECT_LT(many.bytes, 1.25 * ten.bytes);
    }
  }
}

}  // namespace
}  // namespace repnet::test
