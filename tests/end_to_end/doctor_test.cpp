// Each doctor runs in a namespace, where it can meet no other test's traffic as it searches.

#include <list>
#include <nlohmann/json.hpp>

#include "end_to_end/closed_simulator.hpp"
#include "end_to_end/watching.hpp"
#include "support/ballast.hpp"
#include "support/lan.hpp"

namespace repnet::test {
namespace {

/// The exercise is on machine 0, 10.77.0.1. The image generator's is machine 1.
class Doctor : public testing::Test {
 protected:
  using Json = nlohmann::json;
  enum class User { root, unprivileged };

  void SetUp() override {
    REPNET_REQUIRE_NAMESPACES();
    lan.emplace(2);
  }

  void start(int machine, const Arguments& arguments, std::string_view ready) {
    Process& started = programs.emplace_back(lan->repnet(machine, arguments));
    ASSERT_TRUE(started.wait_for(ready)) << started.err();
  }
  void host(Arguments more = {}, const std::string& file = "") {
    more.insert(more.begin(), {"host", file.empty() ? tank_file : file, "--heartbeat", "0.1"});
    start(0, more, "hosting");
  }
  /// A host that answers nobody, since nothing that is sent to its machine gets in.
  void deaf_host(const Arguments& more) {
    drop_on_arrival(0, "iifname eth0");
    host(more);
  }
  void serve(Arguments more = {}) {
    more.insert(more.begin(), {"serve", "--store", folder / "store"});
    start(0, more, "serving");
  }
  void drop_on_arrival(int machine, const std::string& rule) {
    ASSERT_EQ(run(lan->on(machine, {"nft", "add rule ip lan arriving " + rule + " drop"})).status,
              0);
  }

  [[nodiscard]] Arguments doctor(const Arguments& more, User user = User::root) const {
    Arguments command = program("repnet", {"doctor", "--seconds", "1"});
    command.insert(command.end(), more.begin(), more.end());
    if (user == User::unprivileged)
      command.insert(command.begin(), {"setpriv", "--bounding-set=-all", "--inh-caps=-all"});
    return lan->on(1, command);
  }

  /// Checks the status and the verdict, and returns the first finding.
  Json expect_verdict(int status, std::string_view verdict, Arguments more = {},
                      User user = User::root) {
    more.insert(more.end(), {"--json", "--interface", "eth0"});
    const Outcome outcome = run(doctor(more, user));
    EXPECT_EQ(outcome.status, status) << outcome.out << outcome.err;
    report = Json::parse(outcome.out);
    EXPECT_EQ(report.at("verdict"), verdict);
    return report.at("findings").empty() ? Json{} : report.at("findings").at(0);
  }

  /// The remedy is these arguments, and it works.
  void expect_remedy(const Json& finding, const Arguments& arguments) {
    EXPECT_EQ(finding.at("arguments"), Json(arguments));
    expect_verdict(0, "healthy", arguments);
  }

  TempFolder folder;
  std::string tank_file = save(with_own_blobs(1, "1.1.222.1.2.1.0"), folder / "tank.rep");
  std::optional<Lan> lan;
  std::list<Process> programs;
  Json report;
};

TEST_F(Doctor, SaysThatAHealthyExerciseIsSoAndFetchesOnlyAFirstPicture) {
  host({}, save(ballasted_tank({{600'000, 1}}), folder / "large.rep"));

  const Outcome outcome = run(doctor({"--interface", "eth0"}));

  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  EXPECT_TRUE(contains(outcome.out, "Heard 1 entity and no server."));
  EXPECT_TRUE(contains(outcome.out, "Healthy"));
  EXPECT_TRUE(contains(outcome.out, "Not looked at"));
  EXPECT_LT(lan->bytes_sent(0), 300'000);
}

TEST_F(Doctor, NoDisAndWhereItDidNotLook) {
  expect_verdict(10, "no_dis", {}, User::unprivileged);

  EXPECT_TRUE(contains(report.at("not_looked_at").dump(), "ports other than 3000-3009"));
  EXPECT_TRUE(contains(report.at("not_looked_at").dump(), "run this as root"));
}

TEST_F(Doctor, DisWithNoEntity) {
  // The header of a Signal PDU, which repnet does not read.
  programs.emplace_back(lan->on(0, {"bash", "-c", R"(for i in {1..600}; do
    printf '\7\1\32\4\0\0\0\0\0\14\0\0' >/dev/udp/10.77.0.2/3000; sleep 0.1; done)"}));
  expect_verdict(11, "no_entities", {"--dis", "10.77.0.2:3000"});
}

TEST_F(Doctor, AnotherExercise) {
  host({"--exercise", "7"});
  expect_remedy(expect_verdict(13, "other_exercise", {"--no-search"}), {"--exercise", "7"});
}

TEST_F(Doctor, AServerInAnotherExercise) {
  serve({tank_file, "--exercise", "7"});
  deaf_host({"--tagging", "none"});
  const Json finding = expect_verdict(13, "other_exercise");
  EXPECT_TRUE(contains(finding.at("remedy").dump(), "that server --exercise 1"));
}

TEST_F(Doctor, AnyOtherPortAndGroupByCapture) {
  host({"--dis", "239.1.2.3:47001", "--exercise", "2"});
  expect_verdict(10, "no_dis", {}, User::unprivileged);
  expect_remedy(expect_verdict(14, "other_dis_address"),
                {"--dis", "239.1.2.3:47001", "--exercise", "2"});
}

TEST_F(Doctor, AUsualPortOrOneInUseWithNoPrivilege) {
  host({"--dis", "10.77.0.255:3005"});
  host({"--dis", "239.1.2.3:47001"});
  start(1, {"watch", "--dis", "239.1.2.3:47001"}, "listening");

  expect_verdict(14, "other_dis_address", {}, User::unprivileged);

  ASSERT_EQ(report.at("findings").size(), 2);
  EXPECT_EQ(report["findings"][0].at("arguments"), Json({"--dis", "10.77.0.255:3005"}));
  EXPECT_EQ(report["findings"][1].at("arguments"), Json({"--dis", "239.1.2.3:47001"}));
}

TEST_F(Doctor, AForgottenInterface) {
  host();
  for (const User user : {User::root, User::unprivileged}) {
    const Outcome outcome = run(doctor({}, user));
    EXPECT_EQ(outcome.status, 14) << outcome.out << outcome.err;
    EXPECT_TRUE(contains(outcome.out, "--interface 10.77.0.2 --dis 10.77.0.255:3000"));
  }
}

TEST_F(Doctor, AnotherTransferGroup) {
  host({"--transfer", "239.9.9.9:4001"});
  const Json finding = expect_verdict(15, "other_transfer_address");
  EXPECT_EQ(finding.at("certain"), true);
  expect_remedy(finding, {"--transfer", "239.9.9.9:4001"});
}

TEST_F(Doctor, MulticastThatThisMachineDropsIsProvedByCaptureAndOtherwiseOnlySuspected) {
  drop_on_arrival(1, "ip daddr 224.0.0.0/4");
  host();
  Process unprivileged{doctor({"--interface", "eth0"}, User::unprivileged)};

  const Json finding = expect_verdict(16, "blocked_multicast");

  EXPECT_EQ(finding.at("certain"), true);
  EXPECT_TRUE(contains(finding.at("remedy").dump(), "--transfer 10.77.0.255:3001"));
  EXPECT_EQ(unprivileged.wait(), 16);
  EXPECT_TRUE(contains(unprivileged.out(), "Likely fault (blocked_multicast)"));

  programs.clear();
  host({"--transfer", "10.77.0.255:3001"});
  expect_verdict(0, "healthy", {"--transfer", "10.77.0.255:3001"});
}

TEST_F(Doctor, AFirewallOnTheDisPort) {
  drop_on_arrival(1, "udp dport 3000");
  host();
  EXPECT_TRUE(contains(expect_verdict(17, "firewall").at("remedy").dump(), "10.77.0.255:3000"));
}

TEST_F(Doctor, NoServer) {
  deaf_host({"--tagging", "none"});
  EXPECT_TRUE(
      contains(expect_verdict(18, "no_server").at("remedy").dump(), "repnet serve --store"));
}

TEST_F(Doctor, AServerThatDoesNotHearUs) {
  serve({tank_file});
  deaf_host({"--tagging", "none"});
  expect_verdict(19, "server_silent");
}

TEST_F(Doctor, AnUntrustedSigner) {
  for (const char* vendor : {"acme", "bolt"})
    ASSERT_EQ(run(program("repnet", {"keygen", folder / vendor})).status, 0);
  ASSERT_EQ(run(program("repnet", {"sign", tank_file, "--key", folder / "bolt.key"})).status, 0);
  host();

  const Json finding = expect_verdict(20, "untrusted", {"--trust", folder / "acme.pub"});

  EXPECT_TRUE(contains(finding.at("models").dump(), "which is not trusted"));
  expect_verdict(0, "healthy", {"--trust", folder / "acme.pub", "--trust", folder / "bolt.pub"});
}

TEST_F(Doctor, ATypeWithNoModelAndOneWithAStandIn) {
  serve({tank_file});
  const auto scenario = folder.write("types.toml", R"(
    [[vehicle]]
    model = "tank.rep"
    entity_type = "1.2.225.20.1.0.0"
    count = 2
    [[vehicle]]
    model = "tank.rep"
    entity_type = "1.1.225.1.1.3.0"
  )");
  start(0, {"host", "--scenario", scenario, "--heartbeat", "0.1", "--tagging", "none"}, "hosting");

  const Json missing = expect_verdict(21, "no_model").at("models").at(0);

  EXPECT_EQ(missing.at("entities"), 2);
  EXPECT_EQ(missing.at("command"), "repnet map --store DIR 1.2.225.20.1.0.0 MODEL");
  EXPECT_EQ(report.at("entities_with_model"), 1);
  EXPECT_EQ(report.at("findings").at(1).at("verdict"), "stand_in");
  EXPECT_EQ(report.at("findings").at(1).at("fault"), false);
  EXPECT_EQ(missing.at("entity_type_name"), "air platform");

  const std::string held = report["findings"][1].at("models").at(0).at("checksum");
  for (const char* type : {"1.2.225.20.1.0.0", "1.1.225.1.1.3.0"})
    ASSERT_EQ(run(program("repnet", {"map", "--store", folder / "store", type, held})).status, 0);
  // The server follows its store within a second or so.
  for (int tries = 0; tries < 20 && !report.at("findings").empty(); ++tries)
    report = Json::parse(run(doctor({"--json", "--interface", "eth0"})).out);
  EXPECT_EQ(report.at("findings"), Json::array());
}

TEST_F(Doctor, AModelThatIsAnnouncedAndThatNobodySends) {
  deaf_host({"--transfer", "10.77.0.255:3001"});
  const Json finding = expect_verdict(22, "not_sent", {"--transfer", "10.77.0.255:3001"});
  EXPECT_TRUE(contains(finding.at("remedy").dump(), "repnet load"));
}

TEST_F(Doctor, AnUpstreamThatIsDown) {
  deaf_host({"--tagging", "none"});
  const Json finding = expect_verdict(23, "fetch_failed", {"--upstream", "http://127.0.0.1:5080"});
  EXPECT_TRUE(contains(finding.at("models").dump(), "127.0.0.1:5080"));
}

TEST_F(Doctor, AnUpstreamThatNeverAnswersLeavesItUndecided) {
  Process upstream{lan->on(1, {"python3", "-uc", R"(
import socket, time
server = socket.create_server(("127.0.0.1", 5080))
print("listening")
time.sleep(60))"})};
  ASSERT_TRUE(upstream.wait_for("listening"));
  deaf_host({"--tagging", "none"});
  EXPECT_EQ(expect_verdict(24, "undecided", {"--upstream", "http://127.0.0.1:5080"}).at("certain"),
            false);
  EXPECT_TRUE(upstream.running());
}

TEST_F(Doctor, AUnicastPortThatTheImageGeneratorHoldsIsCapturedOrSaidToBeHeld) {
  const Arguments unicast{"--dis", "10.77.0.2:3000"};
  start(1, {"watch", "--dis", "10.77.0.2:3000"}, "listening");
  host({"--dis-to", "10.77.0.2:3000"});

  expect_verdict(0, "healthy", unicast);
  expect_verdict(12, "dis_port_held", unicast, User::unprivileged);
}

TEST_F(Doctor, TakesNoUnicastFromASimulatorOnItsOwnPortOrOneThatItSearches) {
  REPNET_REQUIRE_OPEN_DIS();
  std::list<Process> simulators;
  for (const std::uint16_t port : std::array<std::uint16_t, 3>{3000, 3002, 47001}) {
    simulators.emplace_back(lan->on(1, closed_simulator(port, /*takes_unicast=*/true)));
    ASSERT_TRUE(simulators.back().wait_for("started"));
  }

  const Outcome outcome = run(doctor({}, User::unprivileged));

  EXPECT_TRUE(contains(outcome.out, "Heard 2 entities"));
  EXPECT_TRUE(contains(outcome.out, "--dis 127.255.255.255:47001"));
  for (Process& simulator : simulators) {
    EXPECT_EQ(simulator.stop(), 0) << simulator.err();
    EXPECT_GT(counter(simulator.out(), "sent"), 0);
    EXPECT_EQ(counter(simulator.out(), "lost"), 0);
  }
}

}  // namespace
}  // namespace repnet::test
