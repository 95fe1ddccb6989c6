// Background DIS for the gateway's benchmark. Namespaces share a clock, so delays are one-way.
//   dis_load send ADDRESS SECONDS      128 kbit/s, in PDUs of 200 bytes
//   dis_load listen ADDRESS SECONDS    prints "PDUS LOST MEDIAN_MS P99_MS" at SIGTERM or the end

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <thread>

#include "repnet/byte_io.hpp"
#include "repnet/lan/driver.hpp"
#include "repnet/try.hpp"

namespace repnet {
namespace {

using namespace std::chrono_literals;

constexpr std::uint8_t private_type = 200;
constexpr std::uint8_t pdu_bytes = 200;
constexpr Duration gap = 12'500us;

std::atomic<bool> is_stopping = false;

class Load final : public lan::Machine {
 public:
  Load(lan::Environment& environment, bool sends) : environment_{environment}, sends_{sends} {}

  void print() {
    if (delays_ms_.empty()) return;
    std::ranges::sort(delays_ms_);
    const std::size_t count = delays_ms_.size();
    fmt::print("{} {} {:.0f} {:.0f}\n", count, last_ - first_ + 1 - count, delays_ms_[count / 2],
               delays_ms_[count * 99 / 100]);
  }

 private:
  void on_datagram(lan::Port port, const Endpoint& /*source*/, ByteView datagram,
                   Time now) override {
    if (port != lan::Port::dis || datagram.size() != pdu_bytes || datagram[2] != private_type)
      return;
    ByteReader in{datagram.subspan(12)};
    last_ = in.read<std::uint64_t>();
    if (delays_ms_.empty()) first_ = last_;
    delays_ms_.push_back(1000 * to_seconds(now - Time{Duration{in.read<Duration::rep>()}}));
  }

  void on_send_failures(std::size_t /*count*/) override {}

  Time advance(Time now) override {
    if (!sends_) return never;
    for (; due_ <= now; due_ += gap) {
      Bytes pdu{7, 1, private_type, 0, 0, 0, 0, 0, 0, pdu_bytes, 0, 0};
      ByteWriter{pdu}.write(++last_);
      ByteWriter{pdu}.write(now.time_since_epoch().count());
      pdu.resize(pdu_bytes);
      environment_.send(lan::Port::dis, pdu);
    }
    return due_;
  }

  lan::Environment& environment_;
  bool sends_;
  Time due_ = Clock::now();
  std::uint64_t first_ = 0;
  std::uint64_t last_ = 0;
  std::vector<double> delays_ms_;
};

Result<> run(std::span<char*> arguments) {
  if (arguments.size() != 4)
    return Error{.cause = "bad usage", .remedy = "see the source's first lines"};
  REPNET_TRY(const Address address, Address::parse(arguments[2]));
  REPNET_TRY(const auto driver, lan::Driver::open({.interface_address = address}));
  static_cast<void>(std::signal(SIGTERM, [](int) { is_stopping = true; }));
  Load load{*driver, std::string_view{arguments[1]} == "send"};
  driver->start(load);
  const Time end = Clock::now() + from_seconds(std::stod(arguments[3]));
  while (!is_stopping && Clock::now() < end) std::this_thread::sleep_for(10ms);
  driver->stop();
  load.print();
  return {};
}

}  // namespace
}  // namespace repnet

int main(int argc, char** argv) {
  const repnet::Result<> outcome = repnet::run({argv, argv + argc});
  if (!outcome) fmt::print(stderr, "{}\n", outcome.error().message());
  return outcome ? 0 : 1;
}
