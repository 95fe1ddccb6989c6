#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <random>
#include <thread>

#include "front/child.hpp"
#include "front/commands.hpp"
#include "front/demo_timeline.hpp"
#include "portable/figures.hpp"
#include "repnet/client.hpp"
#include "repnet/files.hpp"
#include "repnet/gateway.hpp"
#include "repnet/host/host.hpp"
#include "repnet/host/scenario_file.hpp"
#include "repnet/rep_file.hpp"
#include "repnet/text.hpp"
#include "repnet/try.hpp"

namespace repnet::cli {
namespace {

using namespace std::chrono_literals;
namespace fs = std::filesystem;

struct DemoArguments {
  fs::path folder;
  bool two_sites = false;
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

/// Packs the samples beside a copy of the scenario that uses them, and reads that copy.
Result<host::Scenario> pack_samples(const fs::path& folder, std::string_view scenario_name,
                                    std::initializer_list<std::string> names,
                                    std::vector<Representation>& models) {
  const fs::path samples = program_folder().parent_path() / "share/repnet/samples";
  const fs::path scenario = folder / scenario_name;
  REPNET_TRY(const Bytes text, read_file(samples / scenario.filename()));
  REPNET_CHECK(write_file(scenario, text));
  fmt::print("Packing the samples into {}\n", printable(folder.string()));
  for (const std::string& name : names) {
    const fs::path file = folder / (name + ".rep");
    REPNET_CHECK(run_beside("repnet-convert", {"pack", samples / name / "vehicle.toml", "-o", file},
                            /*quiet=*/true));
    REPNET_TRY(const Representation model, read_rep(file));
    fmt::print("  {:<19}checksum {}, {}, {}\n", model.description().name,
               to_string(model.checksum()), counted(model.description().states.size(), "state"),
               counted(model.description().states.front().levels.size(), "level"));
    models.push_back(model);
  }
  return host::read_scenario(scenario);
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

/// For things that take moments. If one never holds, the next step says what went wrong.
void wait_until(const std::function<bool()>& holds) {
  const Time deadline = Clock::now() + 10s;
  while (!holds() && Clock::now() < deadline) std::this_thread::sleep_for(10ms);
}

void print_sent(const Traffic& host, const Traffic& server) {
  fmt::print("  So far the host has sent {} ({}), and the server {} ({}).\n",
             counted(host.blobs_sent, "blob"), format_bytes(host.transfer_bytes_sent),
             counted(server.blobs_sent, "blob"), format_bytes(server.transfer_bytes_sent));
}

Result<> show(const DemoArguments& arguments, const NetworkOptions& network, const fs::path& cache,
              bool night) {
  std::vector<std::string> view{
      "view",    "--dis", to_string(*network.dis), "--transfer", to_string(*network.transfer),
      "--cache", cache};
  const bool has_display = !environment("DISPLAY").empty();
  if (has_display && !arguments.pictures) {
    fmt::print("\nA client draws them. Close its window to {}.\n", night ? "end" : "go on");
  } else {
    fmt::print("\nA client draws them, to these pictures:\n");
    view.insert(view.end(), {"--pictures", night ? arguments.folder / "night" : arguments.folder,
                             "--seconds", "4"});
  }
  if (night) view.emplace_back("--night");
  return run_beside("repnet-view", view, /*quiet=*/false);
}

/// What the demo's parts have in common.
struct Stage {
  const DemoArguments& arguments;
  std::span<const Representation> models;
  host::Scenario scenario;
  fs::path scratch;

  Result<Client> open_client(const NetworkOptions& network, std::string_view cache) const {
    return Client::open({.network = network, .cache = scratch / cache, .fetch_everything = true});
  }
  Result<host::Host> open_host(const NetworkOptions& network) const {
    return host::Host::open({{.network = network, .heartbeat = 1s}, scenario});
  }
  Result<> draw(const NetworkOptions& network) const {
    return arguments.no_pictures ? Result<>{} : show(arguments, network, scratch / "third", false);
  }
};

Result<> play_one_site(const Stage& stage) {
  REPNET_TRY(const NetworkOptions network, NetworkOptions::private_loopback());
  fmt::print("\nA server and a client start empty. Then a host announces vehicles new to both.\n");
  REPNET_TRY(const Server server, Server::open({.network = network, .store = stage.scratch / "s"}));
  REPNET_TRY(Client first, stage.open_client(network, "first"));
  REPNET_TRY(host::Host opened, stage.open_host(network));
  const RunningHost host{std::move(opened)};
  REPNET_CHECK(print_timeline(first, stage.models));
  wait_until([&] { return server.status().representations == stage.models.size(); });
  print_sent(host.traffic(), server.status().traffic);

  fmt::print("\nA second client joins late. The server answers, and the host is left alone.\n");
  REPNET_TRY(Client second, stage.open_client(network, "second"));
  REPNET_CHECK(print_timeline(second, stage.models));
  print_sent(host.traffic(), server.status().traffic);
  return stage.draw(network);
}

Result<Gateway> open_site(const Stage& stage, std::string_view name, GatewayOptions options) {
  REPNET_TRY(options.server.network, NetworkOptions::private_loopback());
  options.server.store = stage.scratch / name;
  options.key_file = stage.scratch / "key";
  return Gateway::open(options);
}

void print_crossed(const Gateway& gateway) {
  const LinkBytes crossed = gateway.status().links.front().received;
  fmt::print("  So far the link has carried {} of models and {} of DIS.\n",
             format_bytes(crossed.models), format_bytes(crossed.dis));
}

Result<> play_two_sites(const Stage& stage) {
  std::random_device random;
  Bytes key(32);
  std::ranges::generate(key, [&] { return static_cast<std::uint8_t>(random()); });
  REPNET_CHECK(write_file(stage.scratch / "key", key));
  REPNET_TRY(const Gateway near, open_site(stage, "near", {.link = Endpoint{Address::loopback()}}));
  REPNET_TRY(const Gateway far, open_site(stage, "far", {.peers = {near.link()}}));
  wait_until([&] { return far.status().links.front().is_up; });

  fmt::print(
      "\nA 256 kbit/s link joins two sites. The host is at one, and a client at the other.\n");
  REPNET_TRY(Client first, stage.open_client(far.network(), "first"));
  REPNET_TRY(host::Host opened, stage.open_host(near.network()));
  const RunningHost host{std::move(opened)};
  REPNET_CHECK(print_timeline(first, stage.models));
  print_crossed(far);

  fmt::print("\nA second client joins the far site. Its gateway answers, and no model crosses.\n");
  REPNET_TRY(Client second, stage.open_client(far.network(), "second"));
  REPNET_CHECK(print_timeline(second, stage.models));
  print_crossed(far);
  return stage.draw(far.network());
}

Result<> play_night(const DemoArguments& arguments, const fs::path& scratch) {
  fmt::print(
      "\nNight falls. Infantry walk beside a tank in winter paint, and a jet passes over.\n");
  std::vector<Representation> models;
  REPNET_TRY(const host::Scenario scenario,
             pack_samples(arguments.folder, "night.toml", {"soldier", "jet", "missile"}, models));
  REPNET_TRY(const NetworkOptions network, NetworkOptions::private_loopback());
  REPNET_TRY(host::Host opened,
             host::Host::open({{.network = network, .heartbeat = 1s}, scenario}));
  const RunningHost host{std::move(opened)};
  return show(arguments, network, scratch / "third", true);
}

Result<> run_demo(DemoArguments& arguments) {
  arguments.folder = fs::absolute(arguments.folder.empty() ? usual_folder() : arguments.folder);
  REPNET_CHECK(make_folder(arguments.folder));
  std::vector<Representation> models;
  REPNET_TRY(const host::Scenario scenario, pack_samples(arguments.folder, "exercise.toml",
                                                         {"tank", "helicopter", "ship"}, models));
  REPNET_TRY(const ScratchFolder scratch, ScratchFolder::create());
  const Stage stage{arguments, models, scenario, scratch.path()};
  REPNET_CHECK(arguments.two_sites ? play_two_sites(stage) : play_one_site(stage));
  return arguments.no_pictures ? Result<>{} : play_night(arguments, scratch.path());
}

}  // namespace

Command demo_command() {
  const auto arguments = std::make_shared<DemoArguments>();
  Command command{
      .name = "demo",
      .summary = "Run a small exercise on this machine, and show its vehicles' models arriving",
      .run = [arguments] { return run_demo(*arguments); }};
  command.option("--folder", "DIR", into(arguments->folder),
                 "Where the packed samples and the pictures go (default: ~/.cache/repnet/demo)");
  command.flag("--two-sites", arguments->two_sites, "Put gateways and a slow link between them");
  command.flag("--pictures", arguments->pictures, "Save pictures even where there is a display");
  command.flag("--no-pictures", arguments->no_pictures, "Draw nothing");
  return command;
}

}  // namespace repnet::cli
