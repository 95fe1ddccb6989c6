// Drives a vehicle for each .rep file round a square on loopback, with its turret scanning.

#include <csignal>
#include <iostream>
#include <thread>

#include "repnet/host/host.hpp"

namespace {

volatile std::sig_atomic_t is_stopping = 0;

repnet::host::Vehicle patrolling_vehicle(const char* file, int number) {
  constexpr double side_m = 100;
  const double east = 1.5 * side_m * number;
  return {
      .model = file,
      .marking = std::to_string(number),
      .position = {east, 0, 0},
      .speed = 8,
      .route = {{east, side_m, 0}, {east + side_m, side_m, 0}, {east + side_m, 0, 0}, {east, 0, 0}},
      .turret = repnet::host::Turret{.scan_deg_per_s = 10, .arc_deg = 45}};
}

int fail(const repnet::Error& error) {
  std::cerr << "example_host: " << error.message() << '\n';
  return 1;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 2) {
    std::cerr << "usage: example_host FILE.rep...\n";
    return 2;
  }
  // For a real LAN, set options.publisher.network.interface_address.
  repnet::host::HostOptions options;
  options.log = [](repnet::Severity, std::string_view line) { std::cerr << line << '\n'; };
  for (int i = 1; i < argc; ++i)
    options.scenario.vehicles.push_back(patrolling_vehicle(argv[i], i));

  repnet::Result<repnet::host::Host> host = repnet::host::Host::open(options);
  if (!host) return fail(host.error());
  // Stopping in good order tells the exercise that the vehicles have gone.
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, [](int) { is_stopping = 1; });
  while (is_stopping == 0) {
    if (const auto stepped = host->step(repnet::Clock::now()); !stepped)
      return fail(stepped.error());
    std::this_thread::sleep_for(std::chrono::milliseconds{20});
  }
}
