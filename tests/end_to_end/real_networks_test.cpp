// What only real interfaces, addresses and names can show.

#include <fmt/format.h>

#include <fstream>

#include "end_to_end/watching.hpp"
#include "repnet/text.hpp"
#include "support/ballast.hpp"
#include "support/lan.hpp"

namespace repnet::test {
namespace {

class RealNetworks : public testing::Test {
 protected:
  void SetUp() override { REPNET_REQUIRE_NAMESPACES(); }

  static void shell(const Lan& lan, int host, const std::string& commands) {
    const Outcome outcome = run(lan.on(host, {"sh", "-ec", commands}));
    ASSERT_EQ(outcome.status, 0) << outcome.err;
  }

  static std::string health(const Lan& lan, int host) {
    return run(lan.on(host, {"curl", "-sS", "--noproxy", "*", "-w", "%{http_code}",
                             "http://127.0.0.1:5000/healthz"}))
        .out;
  }

  static Arguments plus(Arguments first, const Arguments& more) {
    first.insert(first.end(), more.begin(), more.end());
    return first;
  }

  Arguments gateway(std::string_view store, const Arguments& more) const {
    return plus({"gateway", "--store", folder / store, "--link-rate", "20M", "--key-file", key},
                more);
  }

  TempFolder folder;
  std::string key = folder.write("key", std::string(32, 'k'));
  Representation tank = ballasted_tank({{300'000, 1}});
  Arguments host_tank{"host", save(tank, folder / "tank.rep"), "--heartbeat", "0.2"};
  Arguments watch{"watch", "--json", "--seconds", "90", "--until-complete", "1"};
};

TEST_F(RealNetworks, AHostAServerAndAClientOutliveTheirInterfacesAndSaySo) {
  const Lan lan{3};
  Process server{lan.repnet(1, {"serve", "--store", folder / "store", "--http", "127.0.0.1:5000"})};
  ASSERT_TRUE(server.wait_for("serving 0"));
  Process client{lan.repnet(2, watch)};
  ASSERT_TRUE(client.wait_for("listening"));
  for (const int machine : {1, 2}) shell(lan, machine, "ip link delete eth0");
  Process host{lan.repnet(0, host_tank)};
  ASSERT_TRUE(host.wait_for("hosting"));
  shell(lan, 0, "ip link delete eth0");

  for (Process* one : {&host, &server, &client})
    EXPECT_TRUE(one->wait_for("nothing is heard or sent"));
  EXPECT_TRUE(health(lan, 1).ends_with("503"));

  for (const int machine : {0, 1, 2}) lan.plug_in(machine);
  EXPECT_EQ(client.wait(), 0) << client.out();
  EXPECT_TRUE(server.wait_for("stored " + to_string(tank.checksum())));
  EXPECT_EQ(health(lan, 1), "ok\n200");
}

TEST_F(RealNetworks, AHostAndAClientFollowTheirInterfacesToAnotherNetwork) {
  const Lan lan{2};
  const auto move = [&](int host) {
    shell(
        lan, host,
        fmt::format("ip address flush dev eth0; ip address add 10.88.0.{}/24 broadcast + dev eth0",
                    host + 1));
  };
  Process client{lan.repnet(1, watch)};
  ASSERT_TRUE(client.wait_for("listening"));
  move(1);
  ASSERT_TRUE(client.wait_for("10.88.0.2"));
  Process host{lan.repnet(0, host_tank)};
  ASSERT_TRUE(host.wait_for("hosting"));
  move(0);

  EXPECT_EQ(client.wait(), 0) << client.out();
  EXPECT_TRUE(host.wait_for("with address 10.88.0.1"));
}

TEST_F(RealNetworks, ModelsFitTheInterfacesMtuWhereFragmentsAreDropped) {
  const Lan lan{2};
  for (const int host : {0, 1}) lan.narrow(host, 1280);
  Process host{lan.repnet(0, host_tank)};

  EXPECT_EQ(run(lan.repnet(1, watch)).status, 0);
  EXPECT_LT(lan.bytes_sent(0), tank.root.total_bytes() * 5 / 4);
  EXPECT_FALSE(contains(host.err(), "warning"));
}

TEST_F(RealNetworks, HostsWithOneAddressOnTwoNetworksGetOtherIdsAndKeepThemAtARestart) {
  const auto first_id = [&](const Lan& lan) {
    const std::string log = run(lan.repnet(0, plus(host_tank, {"--seconds", "0.1"}))).err;
    const std::size_t start = log.find(" from ");
    return log.substr(start, log.find(": ", start) - start);
  };
  const Lan one{1};
  const Lan other{1};

  EXPECT_NE(first_id(one), first_id(other));
  EXPECT_EQ(first_id(one), first_id(one));
}

TEST_F(RealNetworks, HostsThatAreGivenOneIdAndTheirServerAllWarn) {
  const Lan lan{3};
  const Arguments clashing = plus(host_tank, {"--site", "10", "--application", "1"});
  Process first{lan.repnet(0, clashing)};
  Process second{lan.repnet(1, clashing)};
  Process server{lan.repnet(2, {"serve", "--store", folder / "store"})};

  for (Process* one : {&first, &second, &server})
    EXPECT_TRUE(one->wait_for("entity 10:1:1: two senders use this ID"));
}

TEST_F(RealNetworks, WithNoBroadcastOrMulticastModelsGoByWayOfAServerThatStartsLate) {
  const Lan lan{4};
  for (int host = 0; host < 4; ++host)
    shell(lan, host, "nft add rule ip lan arriving meta pkttype != host drop");
  const Arguments upstream{"--upstream", "http://10.77.0.2:5000"};
  Process host{lan.repnet(0, plus(plus(host_tank, upstream),
                                  {"--dis-to", "10.77.0.3:3000", "--dis-to", "10.77.0.4:3000"}))};
  ASSERT_TRUE(host.wait_for("is not upstream, and will be tried again"));
  const Process server{
      lan.repnet(1, {"serve", "--store", folder / "store", "--http", "10.77.0.2:5000", "--open"})};
  ASSERT_TRUE(host.wait_for("pushed " + to_string(tank.checksum())));

  for (const int client : {2, 3}) {
    const std::string own = fmt::format("10.77.0.{}:3000", client + 1);
    const Outcome watched = run(lan.repnet(client, plus(plus(watch, upstream), {"--dis", own})));
    EXPECT_EQ(watched.status, 0) << watched.out;
  }
}

TEST_F(RealNetworks, AWithheldModelsBytesAreNotInACaptureOfAnInsecureLink) {
  const Lan lan{2};
  const Representation secret = with_own_blobs(1, "1.1.222.1.2.1.0");
  const Representation plain = with_own_blobs(2, "1.3.225.6.1.1.0");
  const std::string secret_file = save(secret, folder / "secret.rep");
  const auto on = [&](int host, const Arguments& arguments) {
    return lan.on(host, program("repnet", arguments));
  };
  // nftables reads every packet that leaves the site, and counts those that begin a blob.
  for (const auto& [name, model] : {std::pair{"secret", &secret}, {"plain", &plain}}) {
    constexpr int chunk_offset_bits = 8 * (8 + 4 + 13 + 3 + 12);
    shell(lan, 0,
          fmt::format(
              "nft 'add counter ip lan {0}; add rule ip lan leaving oifname eth0 udp sport 3002 "
              "@th,{1},64 0x{2} counter name {0}'",
              name, chunk_offset_bits, to_hex(model->blobs.back().bytes().first(8))));
  }
  const auto count = [&](const char* name) {
    return run(lan.on(0, {"nft", "list", "counter", "ip", "lan", name})).out;
  };
  Process near{on(0, {"gateway", "--store", folder / "near", "--insecure", "--link",
                      "10.77.0.1:3002", "--audit", "--withhold-file", secret_file})};
  const Process far{
      on(1, {"gateway", "--store", folder / "far", "--insecure", "--peer", "10.77.0.1:3002"})};
  const Process host{
      on(0, {"host", secret_file, save(plain, folder / "plain.rep"), "--heartbeat", "0.2"})};
  Process client{on(1, {"watch", "--json"})};

  EXPECT_TRUE(client.wait_for("complete"));
  EXPECT_TRUE(client.wait_for("unavailable"));
  EXPECT_TRUE(contains(near.err(), "but never " + to_string(secret.checksum())));
  EXPECT_TRUE(contains(count("secret"), "packets 0 "));
  EXPECT_FALSE(contains(count("plain"), "packets 0 "));

  EXPECT_EQ(near.stop(), 0);
  const std::string crossings = read_text(folder / "near/audit/links.jsonl");
  EXPECT_TRUE(contains(crossings, R"("action":"send","address":"10.77.0.2:)"));
  EXPECT_TRUE(contains(crossings, to_string(plain.checksum())));
  EXPECT_FALSE(contains(crossings, to_string(secret.checksum())));
}

/// Each machine is a site of its own, whose LAN is its loopback.
TEST_F(RealNetworks, APeersNameIsLookedUpAgainAndMayMoveToIpv6) {
  const Lan lan{2};
  REPNET_REQUIRE(std::filesystem::exists("/proc/net/if_inet6"), "a kernel with IPv6");
  for (const int host : {0, 1})
    shell(lan, host, fmt::format("ip address add fd00::{}/64 dev eth0 nodad", host + 1));
  const auto hosts = folder.write("hosts", "10.77.0.2 far.test\n");
  Process near{lan.on(0, plus({"sh", "-ec", R"(mount --bind "$0" /etc/hosts; exec "$@")", hosts},
                              program("repnet", gateway("near", {"--peer", "far.test:3002"}))))};
  {
    const Process far{lan.on(1, program("repnet", gateway("far", {"--link", "10.77.0.2:3002"})))};
    ASSERT_TRUE(near.wait_for("link to far.test:3002 is up")) << near.err();
  }

  std::ofstream{hosts} << "fd00::2 far.test\n";
  Process far{lan.on(1, program("repnet", gateway("far", {"--link", "[fd00::2]:3002"})))};
  const Process host{lan.on(1, program("repnet", host_tank))};

  EXPECT_EQ(run(lan.on(0, program("repnet", watch))).status, 0) << near.err();
  EXPECT_TRUE(contains(near.err(), "far.test:3002 is at [fd00::2]:3002"));
  EXPECT_TRUE(contains(far.err(), "link to [fd00::1]:"));
}

}  // namespace
}  // namespace repnet::test
