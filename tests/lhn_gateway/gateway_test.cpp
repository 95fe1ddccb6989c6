#include "repnet/gateway.hpp"

#include <rapidcheck.h>

#include <deque>
#include <thread>

#include "io/tunnels.hpp"
#include "link/packet.hpp"
#include "models/lookup_message.hpp"
#include "relay/screen.hpp"
#include "repnet/capture.hpp"
#include "repnet/dis/pdu.hpp"
#include "repnet/lan/driver.hpp"
#include "repnet/lan/request.hpp"
#include "repnet/publisher.hpp"
#include "repnet/store.hpp"
#include "repnet/text.hpp"
#include "support/ballast.hpp"
#include "support/expect.hpp"
#include "support/process.hpp"

namespace repnet::gateway {
namespace {

using namespace std::chrono_literals;
using test::contains;
using test::must;

constexpr std::string_view key_text = "correct horse battery staple, and then some\n";

Bytes joined(std::initializer_list<Bytes> pieces) {
  Bytes whole;
  for (const Bytes& piece : pieces) whole.insert(whole.end(), piece.begin(), piece.end());
  return whole;
}

TEST(Screen, TakesRequestsAndOtherExercisesOutOfABundleAndLeavesTheRest) {
  Bytes storage;
  const auto action = [&](std::uint32_t datum) {
    return dis::encode({{},
                        dis::ActionRequest{.datums = dis::Datums::single(
                                               datum, lan::encode_request({}), storage)}});
  };
  const Bytes request = action(dis::Numbering{}.request_datum);
  const Bytes theirs = action(77);
  const Bytes elsewhere = dis::encode({{.exercise = 2}, dis::Fire{}});

  EXPECT_EQ(screen(joined({theirs, request, elsewhere}), {}, {}).datagram,
            joined({theirs, elsewhere}));
  EXPECT_EQ(screen(joined({theirs, request, elsewhere}), {}, 2).datagram, elsewhere);
  EXPECT_EQ(screen(as_bytes("RN: a transfer, sent astray"), {}, {}).datagram, Bytes{});
}

TEST(Packet, HasTheBytesOfVersionOneAndSurvivesAnyDamage) {
  Bytes packet;
  append(PacketHeader{GatewayId{0xA1}, 2, 3}, packet);
  append(Flooded{GatewayId{0xB1}, 4, 1, Flooded::Content::dis, 0, 1, as_bytes("pdu")}, packet);
  append(Wants{5, 6, {{Ticket{7}, {{8}, false, 9}, 10, lan::BlobSet::first(2)}}}, packet);
  append(Chunk{Ticket{7}, 2, 0, as_bytes("ab")}, packet);
  append(Refusal{Ticket{7}}, packet);
  EXPECT_EQ(to_hex(packet),
            "01000000a10000000200000003"
            "00000f000000b10000000401000001706475"
            "01002100000005010000000600000007000000000000000800000000090000000a000103"
            "02000e0000000700000002000000006162"
            "03000400000007");
  EXPECT_EQ(decode_packet(joined({packet, {99, 0, 1, 0}})).value().frames.size(), 4);

  EXPECT_TRUE(rc::check([&](std::uint8_t value, std::uint8_t place, std::uint8_t lost) {
    Bytes damaged = packet;
    damaged[place % packet.size()] = value;
    damaged.resize(packet.size() - lost % 8);
    const std::optional<Packet> decoded = decode_packet(damaged);
    RC_ASSERT(decoded.value_or(Packet{}).frames.size() <= damaged.size() / 3);
  }));
}

TEST(Packet, ARelayedWantAndANoticeHaveTheBytesOfVersionOne) {
  Bytes frame;
  append(Wants{5, std::nullopt, {{Ticket{7}, {{8}, true, 9}, 0, {}, 3}}}, frame);
  EXPECT_EQ(to_hex(frame),
            "010020000000050000000000000000070000000000000008070000000900000000"
            "0000");
  const LookupMessage message{LookupMessage::Kind::has_type, {8}, {1, 1, 222}, {1, 1, 225}};
  EXPECT_EQ(to_hex(message.encode()), "020000000000000008010100de00000000010100e100000000");
}

TEST(Packet, TheFramesThatRelease1SkipsHaveTheseBytes) {
  Bytes frames;
  append(Status{true, Status::Limit::source}, frames);
  append(Fragment{1, 2, as_bytes("ab")}, frames);
  append(SizeProbe{1339, true, true}, frames);
  append(Recall{Ticket{7}}, frames);
  pad_frames(frames, 43);
  EXPECT_EQ(to_hex(frames),
            "0400020102"
            "05000401026162"
            "060003053b03"
            "07000400000007"
            "ff00020000");
}

TEST(LinkAddress, IsANumberInEitherFamilyOrAName) {
  for (const char* text :
       {"192.0.2.7:3002", "[2001:db8::7]:3002", "[fe80::7%eth0]:1", "a-1.example:9"})
    EXPECT_EQ(to_string(must(LinkAddress::parse(text))), text);
  EXPECT_EQ(must(LinkAddress::parse(" Site.Example : 3002 ")), (LinkAddress{"site.example", 3002}));
  for (const char* text : {"", "site", "site:0", "site:70000", ":3002", "2001:db8::7:3002",
                           "[site]:1", "192.0.2:3002", "192.0.2.256:1", "a b:1", "[::1%\"]:1"}) {
    EXPECT_TRUE(test::fails(LinkAddress::parse(text), Errc::invalid_argument, "[2001:db8::7]:3002"))
        << text;
  }
}

TEST(LinkKey, OfTextIsTheSameHoweverItIsSavedAndAShortOneIsRefused) {
  const test::TempFolder folder;
  const auto key = [&](std::string_view content) {
    return LinkKey::read(folder.write("k", content));
  };
  const std::string bare{trim(key_text)};
  EXPECT_EQ(must(key("\xEF\xBB\xBF" + bare + "\r\n")).secret, must(key(bare)).secret);
  EXPECT_NE(must(key(bare + "!")).secret, must(key(bare)).secret);
  EXPECT_TRUE(test::fails(key("short"), Errc::invalid_argument, "32 bytes"));
}

TEST(LinkKey, GivesTheSecretsOfReleaseOne) {
  const test::TempFolder folder;
  const auto secret = [&](std::string_view content) {
    return to_hex(must(LinkKey::read(folder.write("k", content))).secret);
  };
  std::string utf16;
  std::string binary;
  for (const char letter : key_text) utf16 += {letter, '\0'};
  for (int i = 0; i < 32; ++i) binary += static_cast<char>(8 * i);

  for (const std::string& saved : {std::string{key_text}, utf16, "\xFF\xFE" + utf16}) {
    EXPECT_EQ(secret(saved), "a97eb6d22621f5c3235535fa4b728cc7be6b9d1b1ad014e492eb04081273d70f");
  }
  EXPECT_EQ(secret(binary), "54134ca6b9445de70f3f38f57648e810a771fecc54cc2a5b726ad2dc0a130227");
}

/// Two ends of a link in memory. The first dials.
class TunnelTest : public testing::Test {
 protected:
  struct End {
    std::optional<Tunnels> tunnels;
    std::vector<std::string> packets;
    std::string log;
  };

  [[nodiscard]] LinkKeys keys(std::initializer_list<std::string_view> texts) const {
    LinkKeys read;
    for (const std::string_view text : texts)
      read.push_back(must(LinkKey::read(folder.write("key", text))));
    return read;
  }

  /// Both ends send four packets a second, and each arrives only after the next has been sent.
  /// Returns how many each has sent.
  std::size_t talk(Duration time) {
    for (const Time end = now + time; now < end; now += 250ms) {
      const auto due = std::exchange(in_flight, {});
      for (const int side : {0, 1}) {
        ends[side].tunnels->send(address(1 - side), as_bytes("pdu"));
        ends[side].tunnels->advance(now);
      }
      for (const auto& [to, datagram] : due)
        ends[to].tunnels->on_datagram(address(1 - to), datagram, now);
    }
    return time / 250ms;
  }

  void open(int side, std::string_view key) {
    End& end = ends[side];
    const auto context = [&] { return must(DtlsContext::create(keys({key}))); };
    end.tunnels.emplace(
        key.empty() ? nullptr : context(),
        side == 0 ? std::vector{address(1)} : std::vector<LinkAddress>{},
        Tunnels::Hooks{
            [this](const LinkAddress& to, ByteView datagram) {
              in_flight.emplace_back(to.port(), to_bytes(datagram));
            },
            [&end](const LinkAddress& peer) { end.tunnels->send(peer, as_bytes("hello")); },
            [&end](const LinkAddress&, ByteView packet, Time) {
              return !end.packets.emplace_back(as_text(packet)).empty();
            },
            [&end](Severity, std::string_view line) { end.log += line; }});
  }

  void run(Duration pause = {}) {
    now += pause;
    for (End& end : ends) end.tunnels->advance(now);
    for (; !in_flight.empty(); in_flight.pop_front()) {
      const auto [to, datagram] = recorded.emplace_back(in_flight.front());
      ends[to].tunnels->on_datagram(address(1 - to), datagram, now);
    }
  }

  void say(int side, std::string_view words) {
    ends[side].tunnels->send(address(1 - side), as_bytes(words));
    run();
  }

  static LinkAddress address(int side) {
    return Endpoint{Address::loopback(), static_cast<std::uint16_t>(side)};
  }

  test::TempFolder folder;
  Time now = Time{} + 1h;
  std::array<End, 2> ends;
  std::deque<std::pair<int, Bytes>> in_flight;
  std::deque<std::pair<int, Bytes>> recorded;
};

TEST_F(TunnelTest, CarriesPacketsBothWaysUnreadablyAndAtTheStatedCost) {
  for (const int side : {0, 1}) open(side, key_text);
  run();
  say(1, "attack at dawn");

  EXPECT_EQ(ends[0].packets, std::vector<std::string>{"attack at dawn"});
  EXPECT_EQ(ends[1].packets, std::vector<std::string>{"hello"});
  EXPECT_FALSE(contains(as_text(recorded.back().second), "dawn"));
  EXPECT_EQ(recorded.back().second.size() + 14 + 20 + 8, ends[0].packets[0].size() + wire_overhead);
  EXPECT_EQ(ends[0].log + ends[1].log, "");
}

TEST_F(TunnelTest, APeerWithAnotherKeyGetsNothingInAndBothLogsSayWhy) {
  open(0, std::string(32, 'x'));
  open(1, key_text);
  run();
  say(0, "let me in");

  EXPECT_TRUE(ends[1].packets.empty());
  for (const End& end : ends) EXPECT_TRUE(contains(end.log, "another key"));
}

class KeyChange : public TunnelTest, public testing::WithParamInterface<std::tuple<int, int>> {};

TEST_P(KeyChange, LosesNoPacketWhicheverSideGoesFirst) {
  const auto [adds_first, drops_first] = GetParam();
  const std::string next(32, 'n');
  for (const int side : {0, 1}) open(side, key_text);
  run();
  std::size_t sent = talk(2s);

  for (const int side : {adds_first, 1 - adds_first}) {
    ends[side].tunnels->set_keys(keys({key_text, next}), now);
    sent += talk(side == adds_first ? 40s : 250ms);
  }
  for (const int side : {drops_first, 1 - drops_first}) {
    ends[side].tunnels->set_keys(keys({next}), now);
    sent += talk(40s);
  }
  run();

  for (const End& end : ends) {
    EXPECT_EQ(std::ranges::count(end.packets, "pdu"), sent);
    EXPECT_TRUE(contains(end.log, "now uses key " + keys({next})[0].name));
    EXPECT_FALSE(contains(end.log, "refused"));
  }
}

INSTANTIATE_TEST_SUITE_P(Order, KeyChange,
                         testing::Combine(testing::Range(0, 2), testing::Range(0, 2)));

TEST_F(TunnelTest, APeerThatKeepsAKeyThatWasTakenAwayIsShutOut) {
  for (const int side : {0, 1}) open(side, key_text);
  run();
  ends[1].tunnels->set_keys(keys({std::string(32, 'n')}), now);
  talk(17s);
  ends[1].packets.clear();

  talk(15s);

  EXPECT_TRUE(ends[1].packets.empty());
  for (const End& end : ends) EXPECT_TRUE(contains(end.log, "another key"));
}

TEST_F(TunnelTest, APeerWithNoKeyGetsNothingIn) {
  open(0, "");
  open(1, key_text);
  say(0, "let me in");

  EXPECT_TRUE(ends[1].packets.empty());
  EXPECT_TRUE(contains(ends[1].log, "--insecure"));
}

TEST_F(TunnelTest, ReplayedOrAlteredDatagramsGetNothingInAndDoNotBreakTheSession) {
  for (const int side : {0, 1}) open(side, key_text);
  run();
  say(0, "fire");
  const auto session = recorded;
  in_flight = session;
  ends[0].tunnels->send(address(1), as_bytes("altered"));
  in_flight.back().second.back() ^= 1;
  run();
  say(0, "cease");
  EXPECT_EQ(ends[1].packets, (std::vector<std::string>{"hello", "fire", "cease"}));
  EXPECT_TRUE(contains(ends[1].log, "replayed"));

  open(1, key_text);  // Not even a gateway that has restarted takes the recording.
  in_flight = session;
  run();
  EXPECT_EQ(ends[1].packets.size(), 3);
  run(3s);
  EXPECT_EQ(ends[1].packets.back(), "hello");
}

/// A simulator on real sockets, which keeps all the DIS that it hears.
class Listener final : public lan::Machine {
 public:
  explicit Listener(const NetworkOptions& network) : driver_{must(lan::Driver::open(network))} {
    driver_->start(*this);
  }
  ~Listener() override { driver_->stop(); }

  void send(const Bytes& datagram) {
    driver_->call([&](Time) { driver_->send(lan::Port::dis, datagram); });
  }
  std::vector<Bytes> heard() {
    return driver_->call([this](Time) { return heard_; });
  }

 private:
  void on_datagram(lan::Port port, const Endpoint& /*source*/, ByteView datagram,
                   Time /*now*/) override {
    if (port == lan::Port::dis) heard_.push_back(to_bytes(datagram));
  }
  void on_send_failures(std::size_t /*count*/) override {}
  Time advance(Time /*now*/) override { return never; }

  std::unique_ptr<lan::Driver> driver_;
  std::vector<Bytes> heard_;
};

bool eventually(const std::function<bool()>& holds) {
  const Time deadline = Clock::now() + 60s;
  while (!holds() && Clock::now() < deadline) std::this_thread::sleep_for(2ms);
  return holds();
}

TEST(Gateway, RelaysEveryCaptureByteForByteWhenOnlyOneSideCanBeDialled) {
  REPNET_REQUIRE_SHARED();
  const test::TempFolder folder;
  const auto open = [&](std::string_view store, GatewayOptions options) {
    options.server = {.network = must(NetworkOptions::private_loopback()),
                      .store = folder / store,
                      .http = {.address = Endpoint{Address::loopback()}}};
    options.key_file = folder.write("key", key_text);
    options.link_bits_per_second = 100'000'000;
    return must(Gateway::open(options));
  };
  const Gateway far = open("far", {.link = Endpoint{Address::loopback()}});
  const Gateway near = open("near", {.peers = {far.link()}});
  Listener sender{near.network()};
  Listener receiver{far.network()};
  ASSERT_TRUE(eventually([&] { return near.status().links.at(0).is_up; }));

  std::vector<Bytes> sent;
  for (const auto& file : std::filesystem::directory_iterator{test::shared_path("captures")}) {
    if (file.path().extension() != ".pcap") continue;
    CaptureReader capture = must(CaptureReader::open(file));
    while (const std::optional<CapturedDatagram> datagram = must(capture.next())) {
      sender.send(sent.emplace_back(datagram->payload));
      // A burst could overrun a socket's buffer.
      ASSERT_TRUE(eventually([&] { return far.status().datagrams_delivered + 40 > sent.size(); }));
    }
  }

  EXPECT_GT(sent.size(), 1000);
  EXPECT_TRUE(eventually([&] { return receiver.heard() == sent; }));
  EXPECT_TRUE(sender.heard().empty());

  const std::string site = "http://" + to_string(*near.http_address());
  const std::string shown =
      test::run({"curl", "-sS", "--noproxy", "*", site + "/metrics", site + "/api/status"}).out;
  const std::string peer = to_string(far.link());
  EXPECT_TRUE(contains(shown, "repnet_link_up{peer=\"" + peer + "\"} 1"));
  EXPECT_TRUE(contains(
      shown, R"(way="sent",kind="dis"} )" + std::to_string(near.status().links[0].sent.dis)));
  EXPECT_TRUE(contains(shown, R"("peer":")" + peer));
}

TEST(Gateway, ShowsOneRowForASiteAndWhyItIsDownAndTakesItsNextKey) {
  const test::TempFolder folder;
  const auto options_for = [&](const std::string& name, std::string_view key) {
    return GatewayOptions{
        .server = {.network = must(NetworkOptions::private_loopback()), .store = folder / name},
        .key_file = folder.write(name + ".key", key)};
  };
  const std::string next(32, 'n');
  GatewayOptions listening = options_for("far", key_text);
  listening.link = Endpoint{Address::loopback()};
  Gateway far = must(Gateway::open(listening));
  GatewayOptions dialling = options_for("near", next);
  dialling.peers = {far.link()};
  std::optional<Gateway> near = must(Gateway::open(dialling));
  const auto has_one_row = [](const Gateway& gateway, std::string_view why) {
    return eventually([&] {
      const std::vector<LinkStatus> links = gateway.status().links;
      return links.size() == 1 && links[0].is_up == why.empty() && contains(links[0].why_down, why);
    });
  };
  EXPECT_TRUE(has_one_row(*near, "it has another key"));
  EXPECT_TRUE(has_one_row(far, "it has another key"));

  folder.write("far.key.next", "short");
  EXPECT_TRUE(test::fails(far.reload(listening), Errc::invalid_argument, "far.key.next"));
  folder.write("far.key.next", next);
  must(far.reload(listening));
  EXPECT_TRUE(has_one_row(far, ""));

  near.reset();
  EXPECT_TRUE(has_one_row(far, "silent"));
  near = must(Gateway::open(dialling));
  EXPECT_TRUE(has_one_row(far, ""));
}

class GatewayQuota : public testing::TestWithParam<bool> {};

TEST_P(GatewayQuota, BoundsTheStoreAsAVehicleIsRepainted) {
  const bool behind_server = GetParam();
  constexpr std::uint64_t quota = 350'000;
  const test::TempFolder folder;
  const Gateway far =
      must(Gateway::open({.server = {must(NetworkOptions::private_loopback()), folder / "far"},
                          .link = Endpoint{Address::loopback()},
                          .link_bits_per_second = 100'000'000,
                          .insecure = true}));
  const Gateway near =
      must(Gateway::open({.server = {.network = must(NetworkOptions::private_loopback()),
                                     .store = folder / "near",
                                     .quota_bytes = quota},
                          .behind_server = behind_server,
                          .peers = {far.link()},
                          .insecure = true}));
  std::optional<Server> server;
  if (behind_server) server = must(Server::open({near.network(), folder / "server"}));
  const Store site_store = must(Store::open(folder / (behind_server ? "server" : "near")));

  Publisher host = must(Publisher::open({.network = far.network(), .heartbeat = 100ms}));
  for (std::uint32_t paint = 1; paint <= 8; ++paint) {
    const Checksum checksum = host.publish(test::ballasted_tank({{100'000, paint}}));
    ASSERT_TRUE(eventually([&] {
      must(host.update({.id = {1, 1, 1}, .checksum = checksum}));
      return static_cast<bool>(site_store.get_representation(checksum));
    }));
  }

  const Store own_store = must(Store::open(folder / "near"));
  EXPECT_TRUE(eventually([&] { return must(own_store.trim(UINT64_MAX, {})).blob_bytes <= quota; }));
}

INSTANTIATE_TEST_SUITE_P(IsBehindAServer, GatewayQuota, testing::Bool());

}  // namespace
}  // namespace repnet::gateway
