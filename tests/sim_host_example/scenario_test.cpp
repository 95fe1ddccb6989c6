#include <glm/geometric.hpp>

#include "repnet/client.hpp"
#include "repnet/host/host.hpp"
#include "repnet/host/scenario_file.hpp"
#include "repnet/rep_file.hpp"
#include "support/ballast.hpp"
#include "support/expect.hpp"
#include "support/paths.hpp"
#include "support/toy_features.hpp"

namespace repnet::host {
namespace {

using namespace std::chrono_literals;
using test::fails;
using test::must;

constexpr std::string_view duel = R"(
[[vehicle]]
model = 'models\tank.rep'
marking = "A"
speed = 10
route = [[0, 100, 0], [100, 100, 0]]
loop = false
turret = { target = "B" }
cue = [{ at = 5, every = 10, fire = true }]

[[vehicle]]
model = "models/tank.rep"
marking = "B"
force = "Opposing"
position = [100, 1000, 0]
channels = { mast_height = 0.25 }
cue = [{ at = 30, damage = "destroyed", flaming = true }]
)";

class ScenarioTest : public testing::Test {
 protected:
  Result<Scenario> read(std::string_view text) const {
    return read_scenario(folder.write("play.toml", text));
  }

  static std::size_t shots_in(Simulation& simulation, int seconds) {
    std::size_t fired = 0;
    for (int step = 0; step < seconds * 50; ++step) fired += simulation.step(0.02).fired.size();
    return fired;
  }

  Host open_host(std::string_view text, const NetworkOptions& network) const {
    must(make_folder(folder / "models"));
    must(write_rep(folder / "models/tank.rep", test::ballasted_tank({})));
    return must(Host::open({{.network = network}, must(read(text))}));
  }

  test::TempFolder folder;
};

TEST_F(ScenarioTest, VehiclesFollowTheirRoutesAimFireAndAreDestroyed) {
  Simulation simulation{must(read(duel))};
  EXPECT_EQ(shots_in(simulation, 40), 4);

  const Vehicle& shooter = simulation.state().vehicles[0];
  EXPECT_LT(glm::distance(shooter.position, {100, 100, 0}), 1);
  EXPECT_EQ(shooter.speed, 0);
  EXPECT_NEAR(shooter.heading_deg + shooter.turret->azimuth_deg, 0, 0.1);
  EXPECT_EQ(simulation.state().vehicles[1].appearance, appearance::destroyed | appearance::flaming);
}

TEST_F(ScenarioTest, ASavedRunResumesWhereItLeftOff) {
  Simulation straight{must(read(duel))};
  shots_in(straight, 12);
  must(make_folder(folder / "saves"));
  must(write_scenario(folder / "saves/half.toml", straight.state()));
  Simulation resumed{must(read_scenario(folder / "saves/half.toml"))};

  EXPECT_EQ(shots_in(resumed, 6), shots_in(straight, 6));
  EXPECT_LT(
      glm::distance(resumed.state().vehicles[0].position, straight.state().vehicles[0].position),
      0.01);
  EXPECT_EQ(resumed.state().vehicles[1], straight.state().vehicles[1]);
}

TEST_F(ScenarioTest, ReadsTheSameHoweverAnEditorSavesIt) {
  std::string windows = "\xEF\xBB\xBF";
  std::string wide = "\xFF\xFE";
  for (const char c : duel) {
    windows += c == '\n' ? "\r\n" : std::string{c};
    wide += {c, '\0'};
  }
  EXPECT_EQ(must(read(windows)).vehicles, must(read(duel)).vehicles);
  EXPECT_EQ(must(read(wide)).vehicles, must(read(duel)).vehicles);
}

TEST_F(ScenarioTest, AMistakeIsReportedWithItsLine) {
  const auto read_with = [&](const std::string& line) {
    return read("[[vehicle]]\nmodel = 'a.rep'\n" + line);
  };
  EXPECT_TRUE(
      fails(read_with("sped = 3"), Errc::invalid_argument, "play.toml:3: unknown key 'sped'"));
  EXPECT_TRUE(fails(read_with("speed = -3"), Errc::invalid_argument, "play.toml:3"));
  EXPECT_TRUE(fails(read_with("route = [[1, 2]]"), Errc::invalid_argument, "list of points"));
  EXPECT_TRUE(fails(read_with("marking = 'far too long a name'"), Errc::invalid_argument, "11"));
  EXPECT_TRUE(fails(read_with("turret.target = 'C'"), Errc::invalid_argument, "'C'"));
  EXPECT_TRUE(fails(read(""), Errc::invalid_argument, "[[vehicle]]"));
}

/// Steps the host, with its clock held at `time`, until the client satisfies `is_done`.
template <class Done>
bool settles(Host& host, Time time, Client& client, Done is_done) {
  for (const Time deadline = Clock::now() + 30s; Clock::now() < deadline; client.wait(2ms)) {
    must(host.step(time));
    client.poll();
    if (is_done()) return true;
  }
  return false;
}

TEST_F(ScenarioTest, FieldsStoresAndAGuiseAreSentByNameAndSurviveSaving) {
  const NetworkOptions network = must(NetworkOptions::private_loopback());
  Client client = must(Client::open({.network = network}));
  must(write_rep(folder / "carrier.rep", test::toy_carrier()));
  const std::string play = R"([[vehicle]]
model = "carrier.rep"
guise = "1.1.0.9.0.0.0"
appearance = { hatch = "open", head_lights = true }
stores = { "rail 1" = "models/tank.rep", 2 = "2.1.225.1.1.0.0" }
cue = [{ at = 0.5, appearance = { head_lights = false }, stores = { 2 = false } }])";
  Host host = open_host(play, network);
  const auto sees = [&](Time time, std::uint32_t bits, std::size_t stores) {
    return settles(host, time, client, [&] {
      const Entity* entity = client.find(host.publisher().id(1));
      return entity != nullptr && (entity->appearance & 0x1E00) == bits &&
             entity->stores.size() == stores && entity->stores.back().drawable &&
             entity->alternative_type == EntityType{1, 1, 0, 9};
    });
  };

  const Time start = Clock::now();
  EXPECT_TRUE(sees(start, 0x1800, 2));
  EXPECT_TRUE(sees(start + 900ms, 0x800, 1));
  must(write_scenario(folder / "saved.toml", must(read(play))));
  EXPECT_EQ(must(read_scenario(folder / "saved.toml")).vehicles, must(read(play)).vehicles);

  const auto wrong = Host::open(
      {{.network = network},
       must(read("[[vehicle]]\nmodel = 'carrier.rep'\nappearance = { gear_down = true }"))});
  EXPECT_TRUE(fails(wrong, Errc::not_found, "head_lights"));
}

TEST_F(ScenarioTest, HundredsOfVehiclesReachAClientFromOneHost) {
  const NetworkOptions network = must(NetworkOptions::private_loopback());
  Client client = must(Client::open({.network = network}));
  Host host =
      open_host("[[vehicle]]\nmodel = 'models/tank.rep'\nmarking = 'T'\ncount = 400", network);

  EXPECT_TRUE(settles(host, Clock::now(), client, [&] {
    return std::ranges::count_if(client.entities(),
                                 [](const Entity& one) { return one.drawable != nullptr; }) == 400;
  }));
  EXPECT_EQ(client.find(host.publisher().id(400))->marking, "T400");
}

TEST_F(ScenarioTest, DeadReckoningKeepsReceiversWithinAMetreOnFewUpdates) {
  const NetworkOptions network = must(NetworkOptions::private_loopback());
  Publisher publisher = must(Publisher::open({.network = network, .heartbeat = 60s}));
  Entity believed;
  int updates = 0;
  for (int step = 0; step < 1000; ++step) {
    const double seconds = step * 0.02;
    const Time now = Time{} + from_seconds(seconds);
    const double angle = seconds * 0.2;  // On a circle of 50 m, at 10 m/s.
    const EntityReport truth{
        .id = publisher.id(1),
        .motion = {.pose = {{50 * std::cos(angle), 50 * std::sin(angle), 0}},
                   .velocity = {-10 * std::sin(angle), 10 * std::cos(angle), 0}}};
    if (must(publisher.update(truth, now))) {
      believed = {truth, now};
      ++updates;
    }
    EXPECT_LE(glm::distance(believed.pose_at(now).position, truth.motion.pose.position), 1);
  }
  EXPECT_NEAR(updates, 20, 2);  // The error is t² metres after t seconds.
}

}  // namespace
}  // namespace repnet::host
