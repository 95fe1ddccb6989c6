#include <thread>

#include "doctor/probe_node.hpp"
#include "doctor/search.hpp"
#include "repnet/lan/guest_driver.hpp"
#include "repnet/try.hpp"

namespace repnet::doctor {
namespace {

/// A client asks for 4 s, and for a type's model it may do so twice.
constexpr Duration longest_wait_for_answers = std::chrono::seconds{8};
constexpr Duration drain_interval = std::chrono::milliseconds{20};

/// If the DIS port cannot be had, the rest may still be of use.
Result<std::unique_ptr<lan::Driver>> open_probe_driver(NetworkOptions network, Observations& seen) {
  Result<std::unique_ptr<lan::Driver>> driver = lan::open_guest_driver(network);
  if (driver || driver.error().code != Errc::network) return driver;
  seen.dis_port_failure = driver.error();
  network.use_dis = false;
  return lan::open_guest_driver(network);
}

/// Runs a ProbeNode for as long as it lives.
struct RunningProbe {
  RunningProbe(std::unique_ptr<lan::Driver> opened, const Observations& seen,
               const ClientOptions& client, const Sources& sources)
      : upstream{sources.upstream},
        driver{std::move(opened)},
        node{*driver, {seen.network, client.limits}, seen.interface, sources, client.stand_ins} {
    driver->start(node);
  }
  RunningProbe(const RunningProbe&) = delete;
  RunningProbe& operator=(const RunningProbe&) = delete;
  ~RunningProbe() {
    if (upstream) upstream->cancel();
    driver->stop();
  }

  /// Hands over the DIS that an image generator would get, and that our own sockets do not.
  void on_captured(const Observations& seen, const lan::Tap::Datagram& datagram) {
    const Endpoint& dis = *seen.network.dis;
    if (!seen.is_addressed(dis, datagram.interface, datagram.destination)) return;
    const bool is_left_to_others =
        datagram.destination != dis && seen.interface.is_own(datagram.destination.address);
    if (!is_left_to_others && !seen.dis_port_failure) return;
    driver->post([this, source = datagram.source, bytes = to_bytes(datagram.payload)](Time now) {
      node.on_captured(source, bytes, now);
    });
  }

  std::shared_ptr<Upstream> upstream;
  std::unique_ptr<lan::Driver> driver;
  ProbeNode node;
};

}  // namespace

Result<Observations> observe(const ObserveOptions& options) {
  const ClientOptions& client = options.client;
  Sources sources;
  REPNET_TRY(sources.trust, Trust::read(client.trust));
  REPNET_TRY(sources.upstream,
             Upstream::open(client.upstream, sources.trust, std::nullopt, client.limits));
  Observations seen{.has_upstream = sources.upstream != nullptr};
  REPNET_TRY(seen.interface, lan::LocalInterface::with(client.network.interface_address));
  REPNET_TRY(std::unique_ptr<lan::Driver> opened, open_probe_driver(client.network, seen));
  seen.network = opened->network();
  seen.network.use_dis = true;

  // The sockets open before the capture and close after it, so that they miss nothing that it sees.
  RunningProbe probe{std::move(opened), seen, client, sources};
  std::optional<Search> search;
  if (options.searches) search.emplace(seen);
  const auto run_until = [&](Time end, const std::function<bool(Time)>& is_done) {
    while (Clock::now() < end && !options.is_cancelled() && !probe.driver->call(is_done)) {
      std::this_thread::sleep_for(drain_interval);
      if (search)
        search->drain(std::bind_front(&RunningProbe::on_captured, &probe, std::cref(seen)));
    }
  };

  const Time start = Clock::now();
  run_until(start + options.listening_time, [](Time) { return false; });
  seen.listened = std::min(Clock::now() - start, options.listening_time);
  probe.driver->post([&](Time) { probe.node.stop_listening(); });
  run_until(Clock::now() + longest_wait_for_answers,
            [&](Time now) { return probe.node.is_settled(now); });

  if (search) search->add_to(seen);
  search.reset();
  // The driver reads its sockets after each task, so by the second it has read what was captured.
  probe.driver->call([](Time) {});
  std::this_thread::sleep_for(drain_interval);
  probe.driver->call([&](Time) { probe.node.add_to(seen); });
  return seen;
}

}  // namespace repnet::doctor
