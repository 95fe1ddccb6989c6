#pragma once

#include "delivery/sites.hpp"
#include "support/ballast.hpp"
#include "support/expect.hpp"

namespace repnet::test {

using namespace std::chrono_literals;

/// Another vendor's simulator: it sends numbered PDUs of a private type, and notes what it hears.
class Stranger final : public Program, public lan::Machine {
 public:
  explicit Stranger(VirtualLan& lan) : Program{lan} { station().run(this); }

  void send(const Bytes& datagram) { station().send(lan::Port::dis, datagram); }

  /// Sends 200 bytes every `gap`, each stamped with the time.
  void chatter(Duration gap) {
    station().post(
        [this, gap](Time now) {
          Bytes pdu{7, 1, 200, 0, 0, 0, 0, 0, 0, 200, 0, 0};
          ByteWriter{pdu}.write(now.time_since_epoch().count());
          pdu.resize(200);
          send(pdu);
          ++sent;
          chatter(gap);
        },
        gap);
  }

  std::size_t sent = 0;
  std::vector<Bytes> heard;
  std::vector<Duration> delays;

 private:
  void on_datagram(lan::Port port, const Endpoint& /*source*/, ByteView datagram,
                   Time now) override {
    if (port != lan::Port::dis) return;
    heard.push_back(to_bytes(datagram));
    if (datagram[2] != 200) return;
    delays.push_back(now - Time{Duration{ByteReader{datagram.subspan(12)}.read<Duration::rep>()}});
  }
  void on_send_failures(std::size_t /*count*/) override {}
  Time advance(Time /*now*/) override { return never; }
};

inline Duration percentile_99(std::vector<Duration> delays) {
  std::ranges::sort(delays);
  return delays.at(delays.size() * 99 / 100);
}

class TwoSites : public testing::Test {
 protected:
  void start(const Wire& wire = {}, const GatewayOptions& options = {}) {
    sites.join(0, 1, wire);
    sites.start_all(options);
    lan.run_for(2s);
  }

  bool arrives(VirtualClient& client, const Representation& model) {
    return lan.run_until([&] { return client.has_whole(model.checksum()); }, 200s);
  }

  /// The link's bytes, both ways, as a share of the model's, less those of DIS and keep-alives.
  template <class Task>
  double cost_of(Task task) {
    const std::uint64_t before = sites.bytes();
    const Time started = lan.now();
    task();
    const std::uint64_t during = sites.bytes() - before;
    lan.run_for(lan.now() - started);
    const std::uint64_t idle = sites.bytes() - before - during;
    return (static_cast<double>(during) - static_cast<double>(idle)) /
           static_cast<double>(tank.root.total_bytes());
  }

  VirtualLan lan;
  Sites sites{lan, 2};
  Representation tank = ballasted_tank({{40'000, 1}, {120'000, 2}, {250'000, 3}});
};

}  // namespace repnet::test
