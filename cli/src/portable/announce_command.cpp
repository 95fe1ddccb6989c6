#include <fmt/format.h>

#include <memory>

#include "common/log.hpp"
#include "common/network_options.hpp"
#include "common/registry_options.hpp"
#include "common/run_time.hpp"
#include "common/stop_signal.hpp"
#include "portable/commands.hpp"
#include "portable/figures.hpp"
#include "repnet/detail/proxy_host.hpp"
#include "repnet/lan/guest_driver.hpp"
#include "repnet/path_text.hpp"
#include "repnet/rep_file.hpp"
#include "repnet/text.hpp"
#include "repnet/try.hpp"

namespace repnet::cli {
namespace {

struct AnnounceArguments {
  std::filesystem::path file;
  ProxyOptions proxy;
  double heartbeat_s = to_seconds(proxy.publisher.heartbeat);
  bool adds_heat = false;
  infrared::Weather weather;
  RunTime run_time;
};

Result<> check_announce_usage(const AnnounceArguments& arguments) {
  if (arguments.adds_heat || arguments.weather == infrared::Weather{}) return {};
  return Error{.cause = "--ambient and --sun have no effect without --heat",
               .remedy = "add --heat"};
}

Result<> run_announce(AnnounceArguments& arguments) {
  catch_stop_signals();
  ProxyOptions& options = arguments.proxy;
  const Log log = options.publisher.log = console_log();
  options.publisher.heartbeat = from_seconds(arguments.heartbeat_s);
  if (arguments.adds_heat) options.weather = arguments.weather;
  REPNET_TRY(const StreamedRepresentation model,
             stream_rep(arguments.file, options.publisher.limits));
  REPNET_TRY(const ProxyHost proxy, ProxyHost::open(model, options));
  log(Severity::info,
      fmt::format("serving {} ({}) and listening for its entities: {}", to_string(model.checksum()),
                  printable(model.description().name), describe(proxy.network())));
  if (!lan::guests_leave_unicast()) {
    log(Severity::warning,
        "on this system, unicast DIS for another program on this port may come here instead; if "
        "the simulator gets any, run this on another machine");
  }

  arguments.run_time.start();
  while (arguments.run_time.sleep(std::chrono::milliseconds{50})) {
  }
  log(Severity::info, fmt::format("stopping, and withdrawing {}: {}",
                                  counted(proxy.entities(), "tag"), describe(proxy.traffic())));
  return {};
}

void add_filter_options(Command& command, EntityFilter& filter) {
  using Add = Result<> (EntityFilter::*)(std::string_view);
  const auto option = [&](const char* name, const char* value_name, Add add, const char* help) {
    command.option(name, value_name, std::bind_front(add, &filter), help).repeatable().group =
        "Which entities (default: those of the model's own types)";
  };
  option("--entity", "SITE:APP:N", &EntityFilter::add_entity, "This entity; * is any number");
  option("--application", "SITE:APP", &EntityFilter::add_application,
         "The entities of this simulator");
  option("--type", "TYPE", &EntityFilter::add_type,
         "Only those whose type starts with these numbers, such as 1.1.222.1");
  option("--marking", "TEXT", &EntityFilter::add_marking,
         "Only those with this marking, which may end in *");
}

}  // namespace

Command announce_command() {
  const auto arguments = std::make_shared<AnnounceArguments>();
  ProxyOptions& proxy = arguments->proxy;
  Command command{
      .name = "announce",
      .summary = "Publish a model for the entities of a simulator that cannot be changed",
      .example = "repnet announce t72.rep --application 1:20 --type 1.1.222.1 --interface eth0",
      .run = [arguments] { return run_announce(*arguments); },
      .check_usage = [arguments] { return check_announce_usage(*arguments); }};
  command.argument("MODEL", into(arguments->file), "The .rep file").required();
  command.flag("--heat", arguments->adds_heat,
               "Send the temperatures of its zones, from the motion and shots that are heard");
  command.option("--ambient", "KELVIN", into(arguments->weather.air_k, 100, 1000),
                 "The air's temperature, for --heat (default: 288.15)");
  command.option("--sun", "W_PER_M2", into(arguments->weather.sun_w_m2, 0, 1500),
                 "The sunshine, for --heat: 0 at night (default: 500)");
  command.option("--heartbeat", "SECONDS", into(arguments->heartbeat_s, 0.05, 600),
                 "The time between an entity's tags, which last six times that (default: 2)");
  command.option("--timeout", "SECONDS", into_seconds(proxy.timeout),
                 "Let a moving entity go after this much silence (default: 12)");
  command.options_from(option_table(proxy.publisher), {"rate", "upstream"});
  add_upstream_login_options(command, proxy.publisher.upstream);
  arguments->run_time.add_option(command);
  command.limits(proxy.publisher.limits);
  add_filter_options(command, proxy.entities);
  add_network_options(command, proxy.publisher.network);
  return command;
}

}  // namespace repnet::cli
