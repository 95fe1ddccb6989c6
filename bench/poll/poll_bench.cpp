// What Client::poll() costs a 60 Hz frame loop in a large exercise, while models are arriving.

#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "common/kit.hpp"
#include "repnet/client.hpp"
#include "repnet/files.hpp"
#include "repnet/publisher.hpp"
#include "repnet/store.hpp"
#include "repnet/text.hpp"
#include "repnet/try.hpp"

namespace repnet::bench {
namespace {

using namespace std::chrono_literals;

constexpr std::uint16_t entity_count = 10'000;
constexpr std::uint32_t type_count = 100;
constexpr Duration heartbeat = 1s;  // Five times DIS's rate, as when every vehicle manoeuvres.
constexpr Duration frame = 16'667us;
constexpr int frame_count = 1200;
constexpr double target_share = 0.02;

/// A quarter of what the finest levels of all the types would take.
constexpr std::uint64_t memory_budget = 8 << 20;
/// Over the 100 types in use at once, and under the 150 that the run sees.
constexpr std::uint64_t disk_budget = 24 << 20;

/// Updates each entity in turn. Half way through the run, half the types are replaced.
void play_host(const std::stop_token& stop, Publisher& publisher,
               std::span<const Checksum> models) {
  const Time start = Clock::now();
  for (std::uint64_t update = 0; !stop.stop_requested(); ++update) {
    const Time due = start + heartbeat * update / entity_count;
    if (update % 20 == 0) std::this_thread::sleep_until(due);
    const auto number = static_cast<std::uint16_t>(update % entity_count);
    const std::uint32_t type = number % type_count;
    const bool is_replaced = due - start > frame * frame_count / 2 && type < type_count / 2;
    static_cast<void>(publisher.update(
        {.id = publisher.id(number + 1),
         .checksum = models[is_replaced ? type + type_count : type],
         .marking = std::to_string(number),
         .parts = {{part_class::primary_turret}, {part_class::primary_gun, Metric::elevation}}},
        due));
  }
}

/// Prints the median, the 99th percentile and the worst as shares of a frame; returns the second.
double print_shares(std::string_view name, const std::vector<double>& seconds) {
  const auto share = [&](std::size_t percent) {
    return percentile(seconds, percent) / to_seconds(frame);
  };
  fmt::print("poll(), {:<10} median {:.2f}%, 99th percentile {:.2f}%, worst {:.2f}% of a frame\n",
             name, 100 * share(50), 100 * share(99), 100 * share(100));
  return share(99);
}

Result<bool> meets_targets(Arguments /*arguments*/) {
  REPNET_TRY(const NetworkOptions network, NetworkOptions::private_loopback());
  REPNET_TRY(const ScratchFolder cache, ScratchFolder::create());
  REPNET_TRY(Publisher publisher, Publisher::open({.network = network, .heartbeat = heartbeat}));
  std::vector<Checksum> models;
  for (std::uint32_t number = 0; number < type_count * 3 / 2; ++number) {
    REPNET_TRY(Representation model, make_model({number}));
    models.push_back(publisher.publish(std::move(model)));
  }
  REPNET_TRY(Client client, Client::open({.network = network,
                                          .cache = cache.path(),
                                          .cache_bytes = disk_budget,
                                          .memory_bytes = memory_budget}));
  const std::jthread host{play_host, std::ref(publisher), std::span<const Checksum>{models}};

  std::vector<double> elapsed;
  std::vector<double> working;
  std::uint64_t most_memory = 0;
  int frames_with_transfers = 0;
  const Time start = Clock::now();
  for (int i = 1; i <= frame_count; ++i) {
    std::this_thread::sleep_until(start + i * frame);
    const double worked_before = cpu_seconds(CLOCK_THREAD_CPUTIME_ID);
    const Time before = Clock::now();
    client.poll();
    elapsed.push_back(to_seconds(Clock::now() - before));
    working.push_back(cpu_seconds(CLOCK_THREAD_CPUTIME_ID) - worked_before);
    most_memory = std::max(most_memory, client.status().decoded_bytes);
    frames_with_transfers += client.status().fetches.empty() ? 0 : 1;
  }

  const auto drawn = std::ranges::count_if(
      client.entities(), [](const Entity& entity) { return entity.drawable != nullptr; });
  REPNET_TRY(const Store store, Store::open(cache.path()));
  REPNET_TRY(const Store::Trimmed disk, store.trim(~std::uint64_t{0}, {}));
  fmt::print("{} of {} entities drawable; {} received; transfers in {} of {} frames\n", drawn,
             entity_count, format_bytes(client.status().traffic.blob_bytes_received),
             frames_with_transfers, frame_count);
  const double share = print_shares("elapsed:", elapsed);
  print_shares("CPU time:", working);
  fmt::print("memory: at most {} of {}; disk: {} of {}\n", format_bytes(most_memory),
             format_bytes(memory_budget), format_bytes(disk.blob_bytes), format_bytes(disk_budget));
  return drawn == entity_count && share < target_share && most_memory <= memory_budget &&
         disk.blob_bytes <= disk_budget;
}

}  // namespace
}  // namespace repnet::bench

int main(int argc, char** argv) {
  return repnet::bench::run(argc, argv, "poll_bench", repnet::bench::meets_targets);
}
