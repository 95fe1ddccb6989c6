// From an unknown vehicle's first update to its first picture in the frame loop. The client is on
// host 1 of a LAN, and whatever holds the models is on host 0. If that is a server, the vehicles'
// simulator is on host 2.

#include <fmt/format.h>

#include <thread>

#include "common/kit.hpp"
#include "repnet/client.hpp"
#include "repnet/files.hpp"
#include "repnet/first_picture.hpp"
#include "repnet/publisher.hpp"
#include "repnet/server.hpp"
#include "repnet/store.hpp"
#include "repnet/try.hpp"

namespace repnet::bench {
namespace {

using namespace std::chrono_literals;

constexpr std::uint16_t vehicle_count = 1000;
/// At 20 Mbit/s it outlasts the run.
constexpr std::size_t large_bytes = 96 << 20;
/// Leaves the server time to send the rest of each small model.
constexpr Duration gap = 20ms;
constexpr double frame_ms = 1000.0 / 60;

struct Models {
  std::vector<Checksum> small;
  Checksum large;
};

Result<Models> stock(const std::filesystem::path& folder) {
  REPNET_TRY(const Store store, Store::open(folder));
  Models models;
  for (std::uint32_t number = 1; number <= vehicle_count; ++number) {
    REPNET_TRY(const Representation model,
               make_model({.number = number, .coarse_side = 52, .texture_side = 8}));
    REPNET_CHECK(store.put_representation(model));
    models.small.push_back(model.checksum());
    if (number > 1) continue;
    const Blob& mesh = model.blob(first_picture_mesh(model.description(), 0));
    fmt::print("  First pictures of {} bytes\n", encode_first_picture({model.root, mesh}).size());
  }
  REPNET_TRY(const Representation large, make_model({.ballast_bytes = large_bytes}));
  REPNET_CHECK(store.put_representation(large));
  models.large = large.checksum();
  return models;
}

/// Announces a new vehicle every `gap`, and returns how many milliseconds each stayed a box.
Result<std::vector<double>> time_pictures(Publisher& host, Client& client,
                                          std::span<const Checksum> models) {
  std::vector<EntityReport> vehicles;
  std::map<dis::EntityId, Time> first_heard;
  std::vector<double> delays_ms;
  const Time start = Clock::now();
  while (delays_ms.size() < models.size()) {
    const auto due = static_cast<std::size_t>((Clock::now() - start) / gap);
    if (due > models.size() + 10s / gap)
      return Error{.cause = "some vehicle had no picture after 10 s", .remedy = "check the LAN"};
    if (vehicles.size() < std::min(due, models.size())) {
      const auto number = static_cast<std::uint16_t>(vehicles.size() + 1);
      vehicles.push_back({.id = host.id(number), .checksum = models[number - 1]});
    }
    // Only the newest have updates to repeat.
    for (const auto& one : std::span{vehicles}.last(std::min<std::size_t>(vehicles.size(), 50)))
      REPNET_CHECK(host.update(one));

    client.wait(2ms);
    for (const Event& event : client.poll()) {
      const auto* announced = event.as<EntityAnnounced>();
      if (announced != nullptr && announced->id.entity <= vehicle_count)
        first_heard[announced->id] = event.time;
      const auto* drawn = event.as<DrawableChanged>();
      if (drawn == nullptr) continue;
      if (const auto heard = first_heard.extract(drawn->id))
        delays_ms.push_back(1000 * to_seconds(Clock::now() - heard.mapped()));
    }
  }
  return delays_ms;
}

enum class Holder : std::uint8_t { server, simulator };

Result<> publish_all(Publisher& host, const std::filesystem::path& folder) {
  REPNET_TRY(const Store store, Store::open(folder));
  REPNET_TRY(const std::vector<Checksum> checksums, store.list());
  for (const Checksum checksum : checksums) {
    REPNET_TRY(const Representation model, store.get_representation(checksum));
    host.publish(model);
  }
  std::this_thread::sleep_for(3s);  // A simulator loads its models before the exercise.
  return {};
}

Result<bool> measure(const std::string& lan, const std::filesystem::path& store,
                     const Models& models, Holder holder, bool behind_large) {
  REPNET_TRY(const ScratchFolder cache, ScratchFolder::create());
  REPNET_TRY(NetworkOptions network, enter_host(lan, 0));
  std::optional<Server> server;
  if (holder == Holder::server) {
    REPNET_TRY(server, Server::open({.network = network, .store = store}));
  }
  REPNET_TRY(network, enter_host(lan, 1));
  REPNET_TRY(Client client,
             Client::open({.network = network, .cache = cache.path(), .fetch_everything = true}));
  REPNET_TRY(network, enter_host(lan, server ? 2 : 0));
  REPNET_TRY(Publisher host, Publisher::open({.network = network}));
  if (!server) REPNET_CHECK(publish_all(host, store));
  for (int step = 0; behind_large && step < 10; ++step) {
    REPNET_CHECK(host.update({.id = host.id(vehicle_count + 1), .checksum = models.large}));
    std::this_thread::sleep_for(50ms);
  }

  REPNET_TRY(const std::vector<double> delays_ms, time_pictures(host, client, models.small));
  const bool is_in_flight =
      std::ranges::count(client.status().fetches, models.large, &Fetch::checksum) > 0;
  const double median = percentile(delays_ms, 50);
  const double slow = percentile(delays_ms, 99);
  const bool is_met = median <= frame_ms && slow <= 3 * frame_ms && is_in_flight == behind_large;
  fmt::print("  From {}, {}: median {:.1f} ms, 99th percentile {:.1f} ms, worst {:.1f} ms; {}\n",
             server ? "a server" : "the simulator",
             is_in_flight ? "with a large model in flight" : "alone", median, slow,
             percentile(delays_ms, 100), is_met ? "met" : "MISSED");
  return is_met;
}

Result<bool> meets_targets(Arguments arguments) {
  REPNET_TRY(const ScratchFolder store, ScratchFolder::create());
  REPNET_TRY(const Models models, stock(store.path()));
  bool are_met = true;
  for (const Holder holder : {Holder::server, Holder::simulator}) {
    for (const bool behind_large : {false, true}) {
      REPNET_TRY(const bool is_met,
                 measure(arguments[0], store.path(), models, holder, behind_large));
      are_met = are_met && is_met;
    }
  }
  return are_met;
}

}  // namespace
}  // namespace repnet::bench

int main(int argc, char** argv) {
  return repnet::bench::run(argc, argv, "picture_bench LAN", repnet::bench::meets_targets);
}
