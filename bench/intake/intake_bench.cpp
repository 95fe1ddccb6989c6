// What 100,000 Entity States a second cost a client, beside a program that only receives them.

#include <fmt/format.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <future>
#include <thread>

#include "common/kit.hpp"
#include "repnet/client.hpp"
#include "repnet/files.hpp"
#include "repnet/publisher.hpp"
#include "repnet/try.hpp"
#include "support/heap_calls.hpp"

namespace repnet::bench {
namespace {

using namespace std::chrono_literals;

constexpr std::uint16_t entity_count = 10'000;
constexpr int updates_per_second = 100'000;
constexpr int seconds = 10;
constexpr double update_count = updates_per_second * seconds;
constexpr Duration frame = 16'667us;

/// Each has a turret, a gun, the checksum and two channels.
std::vector<Bytes> make_updates(Checksum checksum) {
  std::vector<dis::PartRecord> records{{.type = 4096 + 11}, {.type = 4416 + 13}};
  std::ranges::copy(dis::tag_records({checksum, {{0, 300}, {1, 350}}}),
                    std::back_inserter(records));
  const Bytes parameters = dis::encode(records);
  std::vector<Bytes> updates;
  for (std::uint16_t number = 1; number <= entity_count; ++number) {
    updates.push_back(dis::encode(
        {{7, 1},
         dis::EntityState{
             .id = {9, 1, number}, .marking = "A11", .parameters = dis::Parameters{parameters}}}));
  }
  return updates;
}

sockaddr_in address_of(const Endpoint& endpoint) {
  return {.sin_family = AF_INET,
          .sin_port = htons(endpoint.port),
          .sin_addr = {htonl(endpoint.address.value)}};
}

int open_socket(int option) {
  const int socket = ::socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
  const int on = 1;
  ::setsockopt(socket, SOL_SOCKET, option, &on, sizeof on);
  return socket;
}

/// One datagram at a time and evenly, which is the worst case. Returns the CPU time that it took.
double send_updates(const Endpoint& to, std::span<const Bytes> updates, int count) {
  const int socket = open_socket(SO_BROADCAST);
  const sockaddr_in address = address_of(to);
  const Time start = Clock::now();
  for (int i = 0; i < count; ++i) {
    while (Clock::now() < start + Duration{1s} * i / updates_per_second) continue;
    const Bytes& update = updates[i % updates.size()];
    ::sendto(socket, update.data(), update.size(), 0, reinterpret_cast<const sockaddr*>(&address),
             sizeof address);
  }
  ::close(socket);
  return cpu_seconds(CLOCK_THREAD_CPUTIME_ID);
}

/// The share of a core that this process, less the sender, uses while `receive` is called in a
/// loop.
template <class Receive>
double cores_used(const Endpoint& to, std::span<const Bytes> updates, int duration_s,
                  Receive receive) {
  const double cpu_before = cpu_seconds(CLOCK_PROCESS_CPUTIME_ID);
  const Time start = Clock::now();
  auto sender =
      std::async(std::launch::async, send_updates, to, updates, duration_s * updates_per_second);
  while (Clock::now() < start + 1s * duration_s) receive();
  sender.wait();
  for (const Time end = Clock::now() + 100ms; Clock::now() < end;) receive();
  const double senders_cpu = sender.get();
  return (cpu_seconds(CLOCK_PROCESS_CPUTIME_ID) - cpu_before - senders_cpu) / duration_s;
}

Result<double> cores_to_only_receive(const Endpoint& endpoint, std::span<const Bytes> updates) {
  const int socket = open_socket(SO_REUSEADDR);
  const timeval patience{.tv_usec = 100'000};
  ::setsockopt(socket, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  const sockaddr_in address = address_of(endpoint);
  if (::bind(socket, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
    return file_error(to_string(endpoint), "listen there", errno);
  Bytes buffer(1500);
  const double cores = cores_used(endpoint, updates, seconds,
                                  [&] { ::recv(socket, buffer.data(), buffer.size(), 0); });
  ::close(socket);
  return cores;
}

Result<bool> meets_targets(Arguments /*arguments*/) {
  REPNET_TRY(const NetworkOptions network, NetworkOptions::private_loopback());
  REPNET_TRY(const Representation model, make_model({}));
  const std::vector<Bytes> updates = make_updates(model.checksum());
  REPNET_TRY(const double plain_cores, cores_to_only_receive(*network.dis, updates));

  REPNET_TRY(Client client, Client::open({.network = network}));
  const auto draw_frame = [&client] {
    std::this_thread::sleep_for(frame);
    client.poll();
  };
  {
    REPNET_TRY(Publisher host, Publisher::open({.network = network}));
    static_cast<void>(host.records_for({9, 1, 1}, host.publish(model)));
    cores_used(*network.dis, updates, 3, draw_frame);
  }
  const std::uint64_t heard_before = client.status().traffic.pdus_received;
  const std::size_t calls_before = test::all_heap_calls;
  const double cores = cores_used(*network.dis, updates, seconds, draw_frame);
  const std::size_t calls = test::all_heap_calls - calls_before;
  const std::uint64_t heard = client.status().traffic.pdus_received - heard_before;

  const auto drawn = std::ranges::count_if(
      client.entities(), [](const Entity& entity) { return entity.drawable != nullptr; });
  fmt::print("{} of {:.0f} updates taken in; {} of {} entities drawable\n", heard, update_count,
             drawn, entity_count);
  fmt::print("{:.2f} of a core, which is {:.2f} of the {:.2f} that a bare recv() loop takes\n",
             cores, cores / plain_cores, plain_cores);
  fmt::print("{} calls of new and delete in all that time\n", calls);
  return static_cast<double>(heard) >= 0.999 * update_count && drawn == entity_count && cores < 0.5;
}

}  // namespace
}  // namespace repnet::bench

int main(int argc, char** argv) {
  return repnet::bench::run(argc, argv, "intake_bench", repnet::bench::meets_targets);
}
