#include <fmt/format.h>

#include <memory>

#include "common/log.hpp"
#include "common/network_options.hpp"
#include "common/registry_options.hpp"
#include "common/run_time.hpp"
#include "common/stop_signal.hpp"
#include "portable/commands.hpp"
#include "portable/figures.hpp"
#include "repnet/host/host.hpp"
#include "repnet/host/scenario_file.hpp"
#include "repnet/text.hpp"
#include "repnet/try.hpp"

namespace repnet::cli {
namespace {

constexpr Duration step_interval = std::chrono::milliseconds{20};

struct HostArguments {
  host::HostOptions host;
  std::optional<std::filesystem::path> scenario;
  std::optional<std::filesystem::path> save;
  RunTime run_time;
};

Result<> check_usage(const HostArguments& arguments) {
  if (arguments.scenario || !arguments.host.files.empty()) return {};
  return Error{.cause = "there is nothing to host", .remedy = "give .rep files, or --scenario"};
}

Result<> run_host(HostArguments& arguments) {
  catch_stop_signals();
  host::HostOptions& options = arguments.host;
  const Log log = options.log = options.publisher.log = console_log();
  if (arguments.scenario) {
    REPNET_TRY(options.scenario, host::read_scenario(*arguments.scenario));
  }
  REPNET_TRY(host::Host host, host::Host::open(options));
  const auto save = [&] {
    return arguments.save ? host::write_scenario(*arguments.save, host.state()) : Result<>{};
  };
  REPNET_CHECK(save());  // So that a place that cannot be written shows now, not after the run.
  REPNET_CHECK(host.step(Clock::now()));
  log(Severity::info,
      fmt::format("hosting {} from {}: {}", counted(host.state().vehicles.size(), "vehicle"),
                  to_string(host.publisher().id(1)), describe(host.publisher().network())));

  arguments.run_time.start();
  while (arguments.run_time.sleep(step_interval)) REPNET_CHECK(host.step(Clock::now()));
  log(Severity::info, "stopping: " + describe(host.publisher().traffic()));
  return save();
}

}  // namespace

Command host_command() {
  const auto arguments = std::make_shared<HostArguments>();
  PublisherOptions& publisher = arguments->host.publisher;
  Command command{.name = "host",
                  .summary = "Put vehicles in an exercise, and publish their models",
                  .example = "repnet host t72.rep uh1.rep --interface eth0",
                  .run = [arguments] { return run_host(*arguments); },
                  .check_usage = [arguments] { return check_usage(*arguments); }};
  command
      .argument("FILE", into(arguments->host.files),
                ".rep files: a vehicle for each, republished when the file changes")
      .repeatable();
  command.option("--scenario", "FILE.toml", into(arguments->scenario),
                 "Vehicles with routes, turret motion, firing and damage");
  command.option("--save", "FILE.toml", into(arguments->save),
                 "On stopping, write the state as a scenario that can be resumed");
  command.options_from(option_table(publisher),
                       {"heartbeat", "position-threshold", "angle-threshold", "tagging", "site",
                        "application", "rate", "upstream"});
  add_upstream_login_options(command, publisher.upstream);
  arguments->run_time.add_option(command);
  command.limits(publisher.limits);
  add_network_options(command, publisher.network);
  return command;
}

}  // namespace repnet::cli
