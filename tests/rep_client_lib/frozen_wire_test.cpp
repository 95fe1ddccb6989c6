// tests/frozen/wire-1.pcap holds both ports of a LAN, as version 1 spoke on it: two hosts announce
// format-1.rep, in records and in a Data PDU, and a client fetches it despite losses.

#include "repnet/capture.hpp"
#include "repnet/rep_file.hpp"
#include "support/expect.hpp"
#include "support/paths.hpp"
#include "virtual_lan/programs.hpp"

namespace repnet::test {
namespace {

using namespace std::chrono_literals;

class FrozenWire : public testing::Test {
 protected:
  void play() {
    constexpr std::uint16_t dis_port = 3000;
    VirtualLan::Station& player = lan.add_station();
    CaptureReader capture = must(CaptureReader::open(source_path("tests/frozen/wire-1.pcap")));
    while (const std::optional<CapturedDatagram> datagram = must(capture.next())) {
      player.send(datagram->destination.port == dis_port ? lan::Port::dis : lan::Port::transfer,
                  datagram->payload);
      lan.run_for(1ms);
    }
    lan.run_for(100ms);
  }

  VirtualLan lan;
  Representation tank = must(read_rep(source_path("tests/frozen/format-1.rep")));
};

TEST_F(FrozenWire, AClientGetsTheWholeModelFromWhatVersionOneSent) {
  VirtualClient client{lan};
  play();

  EXPECT_TRUE(client.has_whole(tank.checksum()));
  EXPECT_EQ(client.level_of({1, 1, 1}), 0);
  EXPECT_EQ(client.find({2, 1, 1})->checksum, tank.checksum());
  EXPECT_EQ(client.traffic().dropped_malformed, 0);
}

TEST_F(FrozenWire, AHostAnswersWhatVersionOneAsked) {
  VirtualHost host{lan};
  host.show(tank);
  lan.run_for(200ms);
  play();

  EXPECT_GE(host.traffic().pictures_sent, 1);
  EXPECT_GE(host.traffic().blobs_sent, tank.blobs.size() - 1);
}

}  // namespace
}  // namespace repnet::test
