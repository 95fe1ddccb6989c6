#include <fmt/core.h>

#include <cstdlib>
#include <memory>
#include <thread>

#include "front/child.hpp"
#include "front/commands.hpp"
#include "front/demo_timeline.hpp"
#include "front/figures.hpp"
#include "repnet/client.hpp"
#include "repnet/files.hpp"
#include "repnet/host/host.hpp"
#include "repnet/rep_file.hpp"
#include "repnet/server.hpp"
#include "repnet/text.hpp"
#include "repnet/try.hpp"

namespace repnet::cli {
namespace {

using namespace std::chrono_literals;
namespace fs = std::filesystem;

struct DemoArguments {
  fs::path folder;
  bool pictures = false;
  bool no_pictures = false;
};

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

fs::path usual_folder() {
  if (const fs::path cache = environment("XDG_CACHE_HOME"); !cache.empty()) {
    return cache / "repnet/demo";
  }
  const fs::path home = environment("HOME");
  return home.empty() ? "repnet-demo" : home / ".cache/repnet/demo";
}

/// Packs each sample beside a copy of the scenario, and returns that copy.
Result<fs::path> pack_samples(const fs::path& folder, std::vector<Representation>& models) {
  const fs::path samples = program_folder().parent_path() / "share/repnet/samples";
  const fs::path scenario = folder / "exercise.toml";
  REPNET_TRY(const Bytes text, read_file(samples / scenario.filename()));
  REPNET_CHECK(write_file(scenario, text));
  fmt::print("Packing the samples into {}\n", printable(folder.string()));
  for (const std::string name : {"tank", "helicopter", "ship"}) {
    const fs::path file = folder / (name + ".rep");
    REPNET_CHECK(run_beside("repnet-convert", {"pack", samples / name / "vehicle.toml", "-o", file},
                            /*quiet=*/true));
    REPNET_TRY(const Representation model, read_rep(file));
    fmt::print("  {:<19}checksum {}, {}, {}\n", model.description().name,
               to_string(model.checksum()), counted(model.description().states.size(), "state"),
               counted(model.description().states.front().levels.size(), "level"));
    models.push_back(model);
  }
  return scenario;
}

/// Steps a host on a thread of its own, as another machine would.
class RunningHost {
 public:
  explicit RunningHost(host::Host host)
      : host_{std::move(host)}, thread_{[this](const std::stop_token& stop) {
          while (!stop.stop_requested() && host_.step(Clock::now())) {
            std::this_thread::sleep_for(20ms);
          }
        }} {}

  [[nodiscard]] Traffic traffic() const { return host_.publisher().traffic(); }

 private:
  host::Host host_;
  std::jthread thread_;
};

/// Returns once the server has stored every model, which is moments after the first client has.
void wait_until_warm(const Server& server, std::size_t models) {
  const Time deadline = Clock::now() + 10s;
  while (server.status().representations < models && Clock::now() < deadline) {
    std::this_thread::sleep_for(10ms);
  }
}

void print_sent(const Traffic& host, const Traffic& server) {
  fmt::print("  So far the host has sent {} ({}), and the server {} ({}).\n",
             counted(host.blobs_sent, "blob"), format_bytes(host.transfer_bytes_sent),
             counted(server.blobs_sent, "blob"), format_bytes(server.transfer_bytes_sent));
}

Result<> show(const DemoArguments& arguments, const NetworkOptions& network,
              const fs::path& cache) {
  std::vector<std::string> view{
      "view",    "--dis", to_string(*network.dis), "--transfer", to_string(*network.transfer),
      "--cache", cache};
  const bool has_display = !environment("DISPLAY").empty();
  if (has_display && !arguments.pictures) {
    fmt::print("\nA third client draws them. Close its window to end.\n");
  } else {
    fmt::print("\nA third client draws them, to these pictures:\n");
    view.insert(view.end(), {"--pictures", arguments.folder, "--seconds", "4"});
  }
  return run_beside("repnet-view", view, /*quiet=*/false);
}

Result<> run_demo(DemoArguments& arguments) {
  arguments.folder = fs::absolute(arguments.folder.empty() ? usual_folder() : arguments.folder);
  REPNET_CHECK(make_folder(arguments.folder));
  std::vector<Representation> models;
  REPNET_TRY(const fs::path scenario_file, pack_samples(arguments.folder, models));
  REPNET_TRY(const host::Scenario scenario, host::read_scenario(scenario_file));
  REPNET_TRY(const ScratchFolder scratch, ScratchFolder::create());
  REPNET_TRY(const NetworkOptions network, NetworkOptions::private_loopback());
  const auto open_client = [&](std::string_view cache) {
    return Client::open(
        {.network = network, .cache = scratch.path() / cache, .fetch_everything = true});
  };

  fmt::print("\nA server and a client start empty. Then a host announces vehicles new to both.\n");
  REPNET_TRY(const Server server,
             Server::open({.network = network, .store = scratch.path() / "s"}));
  REPNET_TRY(Client first, open_client("first"));
  REPNET_TRY(host::Host opened,
             host::Host::open({{.network = network, .heartbeat = 1s}, scenario}));
  const RunningHost host{std::move(opened)};
  REPNET_CHECK(print_timeline(first, models));
  wait_until_warm(server, models.size());
  print_sent(host.traffic(), server.status().traffic);

  fmt::print("\nA second client joins late. The server answers, and the host is left alone.\n");
  REPNET_TRY(Client second, open_client("second"));
  REPNET_CHECK(print_timeline(second, models));
  print_sent(host.traffic(), server.status().traffic);

  return arguments.no_pictures ? Result<>{} : show(arguments, network, scratch.path() / "third");
}

}  // namespace

Command demo_command() {
  const auto arguments = std::make_shared<DemoArguments>();
  Command command{.name = "demo",
                  .summary = "Show three unknown vehicles arriving, all on this machine",
                  .run = [arguments] { return run_demo(*arguments); }};
  command.option("--folder", "DIR", into(arguments->folder),
                 "Where the packed samples and the pictures go (default: ~/.cache/repnet/demo)");
  command.flag("--pictures", arguments->pictures, "Save pictures even where there is a display");
  command.flag("--no-pictures", arguments->no_pictures, "Draw nothing");
  return command;
}

}  // namespace repnet::cli
