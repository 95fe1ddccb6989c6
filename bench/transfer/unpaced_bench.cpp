// A transfer with no pace, from host 0 of a LAN to host 1, beside plain UDP on the same path.

#include <fmt/format.h>

#include <thread>

#include "common/kit.hpp"
#include "repnet/client.hpp"
#include "repnet/lan/driver.hpp"
#include "repnet/lan/erasure_code.hpp"
#include "repnet/publisher.hpp"
#include "repnet/try.hpp"

namespace repnet::bench {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t payload_bytes = 128 << 20;
constexpr int rounds = 5;

double megabits_per_second(std::size_t bytes, Duration duration) {
  return 8e-6 * static_cast<double>(bytes) / to_seconds(duration);
}

/// One end of plain UDP, with the product's sockets and batched calls. It keeps and checks nothing.
class Plain final : public lan::Machine {
 public:
  Plain(lan::Environment& environment, std::size_t bytes_to_send)
      : environment_{environment}, unsent_{bytes_to_send} {}

  std::size_t received = 0;
  Time last_received{};

 private:
  void on_datagram(lan::Port /*port*/, const Endpoint& /*source*/, ByteView datagram,
                   Time now) override {
    received += datagram.size();
    last_received = now;
  }
  void on_send_failures(std::size_t /*count*/) override {}
  Time advance(Time /*now*/) override {
    const Bytes datagram(lan::Layout::max_symbol_bytes);
    for (; unsent_ >= datagram.size(); unsent_ -= datagram.size())
      environment_.send(lan::Port::transfer, datagram);
    return never;
  }

  lan::Environment& environment_;
  std::size_t unsent_;
};

Result<double> plain_rate(const std::string& lan) {
  REPNET_TRY(const NetworkOptions there, enter_host(lan, 1));
  REPNET_TRY(const auto listening, lan::Driver::open(there));
  REPNET_TRY(NetworkOptions here, enter_host(lan, 0));
  REPNET_TRY(const auto sending, lan::Driver::open(here));
  Plain receiver{*listening, 0};
  Plain sender{*sending, payload_bytes};
  listening->start(receiver);
  const Time start = Clock::now();
  sending->start(sender);
  std::this_thread::sleep_for(100ms);
  sending->stop();
  std::this_thread::sleep_for(100ms);
  listening->stop();
  return megabits_per_second(receiver.received, receiver.last_received - start);
}

Result<double> repnet_rate(const std::string& lan, const Representation& model) {
  REPNET_TRY(const NetworkOptions there, enter_host(lan, 1));
  REPNET_TRY(Client client, Client::open({.network = there, .fetch_everything = true}));
  REPNET_TRY(const NetworkOptions here, enter_host(lan, 0));
  REPNET_TRY(Publisher host, Publisher::open({.network = here, .bits_per_second = ~0ULL}));
  const Time start = Clock::now();
  REPNET_CHECK(host.update({.id = host.id(1), .checksum = host.publish(model)}));
  while (Clock::now() < start + 60s) {
    client.wait(1s);
    for (const Event& event : client.poll()) {
      if (event.as<RepresentationComplete>() != nullptr)
        return megabits_per_second(model.root.total_bytes(), event.time - start);
    }
  }
  return Error{.cause = "the model did not arrive in 60 s", .remedy = "check the LAN"};
}

Result<bool> compare(Arguments arguments) {
  REPNET_TRY(const Representation model, make_model({.ballast_bytes = payload_bytes}));
  std::vector<double> plain;
  std::vector<double> ours;
  for (int round = 0; round < rounds; ++round) {
    REPNET_TRY(plain.emplace_back(), plain_rate(arguments[0]));
    REPNET_TRY(ours.emplace_back(), repnet_rate(arguments[0], model));
  }
  fmt::print(
      "Unpaced, 128 MiB to one client: {:.0f} Mbit/s, which is {:.2f} of plain UDP's {:.0f}\n",
      percentile(ours, 50), percentile(ours, 50) / percentile(plain, 50), percentile(plain, 50));
  return true;
}

}  // namespace
}  // namespace repnet::bench

int main(int argc, char** argv) {
  return repnet::bench::run(argc, argv, "unpaced_bench LAN", repnet::bench::compare);
}
