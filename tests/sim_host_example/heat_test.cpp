#include <cmath>

#include "repnet/host/host.hpp"
#include "repnet/host/scenario_file.hpp"
#include "repnet/rep_file.hpp"
#include "support/expect.hpp"
#include "support/paths.hpp"
#include "support/toy_tank.hpp"

namespace repnet::host {
namespace {

using namespace test;
using namespace std::chrono_literals;

class HostHeat : public testing::Test {
 protected:
  HostHeat() {
    const Description description{
        .channels = {{0, "engine", "K", {150, 1500}}},
        .zones = {
            {.name = "engine", .channel = 0, .heating = {.idle_k = 60, .time_constant_s = 600}},
            {.name = "barrel", .heating = {.shot_k = 20, .time_constant_s = 1e9}}}};
    must(write_rep(folder / "tank.rep",
                   toy_vehicle({{{}}, {toy_box({0, 0, 0}, {1, 1, 1})}}, {}, description)));
  }

  Result<Host> open(const std::string& lines) const {
    const auto file = folder.write(
        "scenario.toml", "weather = { air_k = 290 }\n[[vehicle]]\nmodel = 'tank.rep'\n" + lines);
    return Host::open({.publisher = {.network = must(NetworkOptions::private_loopback())},
                       .scenario = must(read_scenario(file))});
  }

  TempFolder folder;
};

TEST_F(HostHeat, ZonesWarmWithTheEngineAndEachShotAndAreSaved) {
  Host host = must(open("heat = { barrel = 300 }\ncue = [{ at = 100, every = 200, fire = true }]"));
  const Time start = Clock::now();
  for (Time now = start; now <= start + 600s; now += 50s) must(host.step(now));

  const auto& heat = host.state().vehicles[0].heat;
  EXPECT_NEAR(heat.at("engine"), 350 - 60 / std::exp(1), 1e-6);
  EXPECT_NEAR(heat.at("barrel"), 360, 1e-3);
  must(write_scenario(folder / "saved.toml", host.state()));
  const Scenario saved = must(read_scenario(folder / "saved.toml"));
  EXPECT_EQ(saved.vehicles[0].heat, heat);
  EXPECT_EQ(saved.weather.air_k, 290);
}

TEST_F(HostHeat, AZoneThatTheModelLacksIsRefused) {
  EXPECT_TRUE(fails(open("heat = { motor = 300 }"), Errc::invalid_argument, "zone 'motor'"));
}

}  // namespace
}  // namespace repnet::host
