#include <netinet/in.h>
#include <sys/socket.h>

#include <nlohmann/json.hpp>
#include <set>

#include "end_to_end/outsider.hpp"
#include "end_to_end/watching.hpp"
#include "repnet/detail/descriptor.hpp"
#include "support/ballast.hpp"

namespace repnet::test {
namespace {

std::set<std::string> distinct(const std::vector<Fields>& lines, const std::string& key) {
  std::set<std::string> values;
  for (const Fields& line : lines) values.insert(line.at(key));
  return values;
}

class Commands : public testing::Test {
 protected:
  Outcome replay(const std::string& capture) const {
    return run(exercise.repnet({"watch", "--json", "--speed", "1000", "--replay",
                                shared_path("captures/" + capture + ".pcap")}));
  }

  TempFolder folder;
  Loopback exercise;
  Representation tank = ballasted_tank({{20'000}});
  std::string tank_file = save(tank, folder / "tank.rep");
};

TEST_F(Commands, EveryCaptureReplaysWithItsEntityCount) {
  REPNET_REQUIRE_SHARED();
  Process server{exercise.repnet({"serve", "--store", folder / "store"})};
  for (const auto& [capture, entities] :
       std::map<std::string, std::size_t>{{"vrforces310-apache-convoy", 22},
                                          {"dis7-entity-turn", 2},
                                          {"dis7-gaz69-patrol", 1},
                                          {"single-pdus-dis6", 3},
                                          {"single-pdus-dis7", 1}}) {
    const Outcome replayed = replay(capture);
    EXPECT_EQ(replayed.status, 0) << replayed.err;
    EXPECT_EQ(distinct(events(replayed.out, "entity"), "entity").size(), entities) << capture;
  }
}

TEST_F(Commands, TheConvoysVehiclesGetModelsByTypeFromAServer) {
  REPNET_REQUIRE_SHARED();
  const std::string apache = save(ballasted_tank({}, "1.2.225.20.1.0.0"), folder / "ah64.rep");
  Process server{exercise.repnet({"serve", "--store", folder / "store", tank_file, apache})};
  ASSERT_TRUE(server.wait_for("serving 2"));

  const Outcome replayed = replay("vrforces310-apache-convoy");

  std::vector<Fields> vehicles = events(replayed.out, "entity");
  std::erase_if(vehicles,
                [](const Fields& one) { return !one.at("entity_type").starts_with("1."); });
  const std::vector<Fields> drawn = events(replayed.out, "drawable");
  EXPECT_EQ(distinct(vehicles, "checksum"), std::set<std::string>{"null"});
  EXPECT_EQ(distinct(drawn, "entity"), distinct(vehicles, "entity"));
  EXPECT_EQ(distinct(drawn, "stand_in"), (std::set<std::string>{"false", "true"}));
}

TEST_F(Commands, TsharkDecodesAllThatWePutOnTheDisPort) {
  REPNET_REQUIRE(is_installed("tshark"), "tshark");
  const auto scenario = folder.write("fire.toml", R"([[vehicle]]
    model = "tank.rep"
    marking = "A11"
    channels.mast_height = 0.5
    turret = { azimuth = 90, scan = 5, range = 20 }
    cue = [{ at = 0, every = 0.2, fire = true }])");
  const auto tshark = [&](const std::string& filter, const std::string& field) {
    const std::string port = std::to_string(exercise.network.dis->port);
    const Outcome decoded =
        run({"tshark", "-n", "-r", folder / "dis.pcap", "-d", "udp.port==" + port + ",dis", "-Y",
             filter, "-T", "fields", "-e", field});
    EXPECT_EQ(decoded.status, 0) << decoded.err;
    std::istringstream lines{decoded.out};
    return std::set<std::string>{std::istream_iterator<std::string>{lines}, {}};
  };
  Process recorder{exercise.repnet({"watch", "--record", folder / "dis.pcap"})};
  ASSERT_TRUE(recorder.wait_for("listening"));
  for (const auto& [version, tagging] :
       std::map<std::string, std::string>{{"5", "none"}, {"6", "data-pdu"}, {"7", "records"}}) {
    Process host{exercise.repnet({"host", "--scenario", scenario, "--dis-version", version,
                                  "--tagging", tagging, "--heartbeat", "0.1"})};
    Process client{exercise.repnet({"watch", "--dis-version", version})};
    ASSERT_TRUE(client.wait_for("complete") && client.wait_for("detonation"));
    Outsider{exercise.network}.send(dis::StopFreeze{});
    ASSERT_TRUE(host.wait_for("frozen"));
    EXPECT_EQ(host.stop(), 0);
  }
  ASSERT_EQ(recorder.stop(), 0);

  using Set = std::set<std::string>;
  EXPECT_EQ(tshark("_ws.malformed || _ws.expert.severity == error || !dis", "frame.number"), Set{});
  EXPECT_EQ(tshark("dis", "dis.pdu_type"), (Set{"1", "2", "3", "14", "15", "16", "20"}));
  EXPECT_EQ(tshark("dis.entity_marking == \"A11\"", "dis.proto_ver"), (Set{"5", "6", "7"}));
}

TEST_F(Commands, WatchFailsIfItsCacheIsFull) {
  REPNET_REQUIRE(run({"unshare", "--mount", "true"}).status == 0, "root, to mount a small disk");
  const Representation heavy = ballasted_tank({{400'000}});
  const Process host{exercise.repnet({"host", save(heavy, folder / "heavy.rep")})};
  const std::string cache = folder.write("cache/mount-point", "").parent_path();
  Arguments command{
      "unshare", "--mount", "sh", "-c", R"(mount -t tmpfs -o size=200k none "$0" && exec "$@")",
      cache};
  std::ranges::copy(exercise.repnet({"watch", "--cache", cache, "--until-complete", "1"}),
                    std::back_inserter(command));

  const Outcome watched = run(command);

  EXPECT_EQ(watched.status, 1);
  EXPECT_TRUE(contains(watched.err, "could not be written: " + to_string(heavy.checksum())));
}

TEST_F(Commands, ThePortIsSharedWithANeighbourThatSetEitherOption) {
  for (const int option : {SO_REUSEADDR, SO_REUSEPORT}) {
    const Descriptor neighbour{::socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0)};
    const int on = 1;
    ::setsockopt(neighbour.number(), SOL_SOCKET, option, &on, sizeof on);
    const Endpoint shared = *exercise.network.dis;
    const sockaddr_in address{AF_INET, htons(shared.port), {htonl(shared.address.value)}};
    ASSERT_EQ(
        ::bind(neighbour.number(), reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
    Process client{exercise.repnet({"watch"})};
    ASSERT_TRUE(client.wait_for("listening")) << client.err();

    Outsider{exercise.network}.send(dis::EntityState{.id = {5, 6, 7}});

    EXPECT_TRUE(client.wait_for("5:6:7"));
  }
}

TEST_F(Commands, AChecksumThatNobodyServesEndsInUnavailable) {
  Process client{exercise.repnet({"watch", "--json", "--until-complete", "1"})};
  ASSERT_TRUE(client.wait_for("listening"));
  const Bytes records = dis::encode(dis::tag_records({Checksum{0xABCD}}));
  Outsider{exercise.network}.send(
      dis::EntityState{.id = {1, 1, 7}, .parameters = dis::Parameters{records}});

  ASSERT_TRUE(client.wait_for("unavailable"));
  EXPECT_EQ(client.stop(), 1);
  EXPECT_EQ(events(client.out(), "unavailable").at(0).at("checksum"), "000000000000abcd");
  EXPECT_LE(counter(client.out(), "requests_sent"), 12);
}

TEST_F(Commands, EachRefusesADamagedFileByNameAndStoresNothing) {
  const std::string whole = read_text(tank_file);
  std::string altered = whole;
  altered[altered.find(as_text(tank.blobs.back().bytes()))] ^= 1;
  for (const std::string& content : {whole.substr(0, whole.size() / 2), altered, std::string{}}) {
    const std::string bad = folder.write("bad.rep", content);
    for (const Arguments& command :
         {program("repnet", {"inspect", bad}), program("repnet", {"verify", bad, tank_file}),
          exercise.repnet({"host", bad}),
          exercise.repnet({"serve", "--store", folder / "store", bad})}) {
      const Outcome outcome = run(command);
      EXPECT_EQ(outcome.status, 1) << command[1];
      EXPECT_TRUE(contains(outcome.err, "bad.rep: "));
    }
  }
  EXPECT_TRUE(contains(run(program("repnet", {"verify", folder / "store"})).out, ", 0 blobs"));
}

TEST_F(Commands, InspectGivesTheFiguresAsJsonAndKeepsANamesControlCharactersHarmless) {
  const Representation odd = ballasted_tank({}, "1.1.222.1.2.1.0", "T\x1b[2J\"72\n");
  const std::string file = save(odd, folder / "odd.rep");
  const auto shown = nlohmann::json::parse(run(program("repnet", {"inspect", file, "--json"})).out);

  EXPECT_EQ(shown.at("checksum"), to_string(odd.checksum()));
  EXPECT_EQ(shown.at("name"), odd.description().name);
  EXPECT_EQ(shown.at("entity_type"), "1.1.222.1.2.1.0");
  EXPECT_EQ(shown.at("bytes"), odd.root.total_bytes());
  EXPECT_EQ(shown.at("extent_m").at(1), 3.0);
  EXPECT_EQ(shown.at("parts").at(0).at("class"), 4096);
  EXPECT_EQ(shown.at("states").at(0).at("levels").at(1).at("error_m"), 0.5);
  EXPECT_FALSE(contains(run(program("repnet", {"inspect", file})).out, "\x1b"));
}

// The files in tests/frozen were written by the first release. Never write them again.
TEST_F(Commands, TheFirstReleasesFileAndStoreStillOpenWhole) {
  EXPECT_TRUE(
      contains(run(program("repnet", {"verify", source_path("tests/frozen/format-1.rep")})).out,
               "ok, checksum 42aa150860827877"));

  ASSERT_EQ(
      run({"tar", "-xf", source_path("tests/frozen/store-1.tar.gz"), "-C", folder.path()}).status,
      0);
  Process server{exercise.repnet({"serve", "--store", folder / "store"})};
  ASSERT_TRUE(server.wait_for("serving 1 "));
  Process client{exercise.repnet({"watch", "--json", "--until-complete", "1", "--seconds", "60"})};
  ASSERT_TRUE(client.wait_for("listening"));
  Outsider{exercise.network}.send(dis::EntityState{.id = {1, 1, 7}, .type = {1, 1, 0, 1}});
  EXPECT_EQ(client.wait(), 0);
  EXPECT_EQ(events(client.out(), "drawable").back().at("triangles"), "12920");
}

TEST_F(Commands, BadUsageIsStatusTwoWithARemedy) {
  for (const Arguments& arguments : {Arguments{"host"},
                                     {"serve"},
                                     {"host", tank_file, "--rate", "fast"},
                                     {"watch", "--dis", "3000"},
                                     {"watch", "--limit", "blob=1"},
                                     {"frobnicate"}}) {
    const Outcome outcome = run(program("repnet", arguments));
    EXPECT_EQ(outcome.status, 2) << arguments.back();
    EXPECT_TRUE(contains(outcome.err, "; "));
  }
}

}  // namespace
}  // namespace repnet::test
