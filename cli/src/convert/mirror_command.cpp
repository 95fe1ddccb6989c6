#include <fmt/format.h>

#include <memory>

#include "common/log.hpp"
#include "common/network_options.hpp"
#include "common/registry_options.hpp"
#include "common/run_time.hpp"
#include "common/stop_signal.hpp"
#include "convert/commands.hpp"
#include "repnet/mirror/mirror.hpp"
#include "repnet/text.hpp"
#include "repnet/try.hpp"

namespace repnet::cli {
namespace {

using namespace std::chrono_literals;

struct MirrorArguments {
  mirror::MirrorOptions mirror;
  std::vector<std::filesystem::path> templates;
  std::string command;
  Duration command_patience = 60s;
  ClientOptions client;
  Replay replay{.speed = 20};
  RegistryOptions catalogue;
  std::optional<Duration> interval;
  bool once = false;
  RunTime run_time;
};

Result<std::string> parse_mirror_format(std::string_view text) {
  std::string format = to_lower(text.substr(text.starts_with('.') ? 1 : 0));
  if (format == "glb" || format == "osgb" || format == "flt") return format;
  return Error{.cause = fmt::format("'{}' cannot be used", text),
               .remedy = "give glb, osgb or flt"};
}

Result<> check_mirror_usage(const MirrorArguments& arguments) {
  if (arguments.mirror.folder.empty())
    return Error{.cause = "--to is empty", .remedy = "name a folder"};
  const bool follows_catalogue = !arguments.catalogue.url.empty();
  if (!follows_catalogue && (arguments.once || arguments.interval)) {
    return Error{.cause = "--once and --interval are for a catalogue",
                 .remedy = "add --catalogue URL, or limit an exercise with --seconds"};
  }
  if (follows_catalogue &&
      (!arguments.replay.file.empty() || !arguments.client.upstream.url.empty())) {
    return Error{.cause = "--replay and --upstream are for an exercise, not a catalogue",
                 .remedy = "leave them out, or leave out --catalogue"};
  }
  return {};
}

Result<mirror::Mirror> open_mirror(const MirrorArguments& arguments) {
  mirror::MirrorOptions options = arguments.mirror;
  for (const std::filesystem::path& path : arguments.templates) {
    REPNET_TRY(options.tables.emplace_back(), mirror::Table::from_template(path));
  }
  REPNET_TRY(options.trust, Trust::read(arguments.client.trust));
  options.limits = arguments.client.limits;
  if (!arguments.command.empty()) {
    options.on_change = std::bind_front(mirror::run_command, arguments.command, options.folder,
                                        arguments.command_patience);
  }
  return mirror::Mirror::open(std::move(options));
}

Result<std::unique_ptr<mirror::Source>> open_source(const MirrorArguments& arguments,
                                                    const std::filesystem::path& default_cache) {
  ClientOptions client = arguments.client;
  if (!arguments.catalogue.url.empty()) {
    client.upstream.url = arguments.catalogue.url;
    return mirror::follow_catalogue(
        client.upstream,
        arguments.once ? std::nullopt : std::optional{arguments.interval.value_or(30s)},
        client.limits, arguments.mirror.log, arguments.mirror.is_over);
  }
  if (client.cache.empty()) client.cache = default_cache;
  if (!arguments.replay.file.empty()) client.replay = arguments.replay;
  return mirror::follow_exercise(std::move(client), arguments.mirror.log);
}

Result<> run_mirror(MirrorArguments& arguments) {
  catch_stop_signals();
  arguments.run_time.start();
  arguments.mirror.log = console_log();
  arguments.mirror.is_over = std::bind_front(&RunTime::is_over, &arguments.run_time);
  REPNET_TRY(mirror::Mirror folder, open_mirror(arguments));
  REPNET_TRY(const auto source, open_source(arguments, folder.cache_folder()));
  arguments.mirror.log(Severity::info,
                       "mirroring to " + printable(arguments.mirror.folder.string()));
  do {
    folder.update(*source, Clock::now());
  } while (!source->has_ended() && arguments.run_time.sleep(200ms));
  REPNET_CHECK(source->outcome());
  return folder.outcome();
}

}  // namespace

Command mirror_command() {
  const auto arguments = std::make_shared<MirrorArguments>();
  mirror::MirrorOptions& options = arguments->mirror;
  ClientOptions& client = arguments->client;
  Command command{.name = "mirror",
                  .summary = "Keep a folder of models and a table for a closed image generator",
                  .example = "repnet mirror --to /ig/models --format flt --interface eth0",
                  .run = [arguments] { return run_mirror(*arguments); },
                  .check_usage = [arguments] { return check_mirror_usage(*arguments); }};
  command.option("--to", "DIR", into(options.folder), "The folder for the models and models.csv")
      .required();
  command
      .option("--format", "FORMAT", parsed(options.format, parse_mirror_format), "glb, osgb or flt")
      .required();
  add_flt_geometry_option(command, options.geometry);
  command
      .option("--template", "NAME.mustache", into(arguments->templates),
              "Also keep the table NAME, in this template's syntax")
      .repeatable();
  command.option("--run", "COMMAND", into(arguments->command),
                 "Run this in a shell after each change, with the folder as $REPNET_MIRROR");
  command.option("--run-seconds", "S", into_seconds(arguments->command_patience),
                 "Stop that command after this long (default: 60)");
  command.flag("--prune", options.prune, "Remove the mirror's own models once no row names them");
  arguments->run_time.add_option(command);

  command.option("--catalogue", "URL", into_url(arguments->catalogue),
                 "Follow all that this server holds, and not an exercise");
  const auto set_interval = [&interval = arguments->interval](const std::string& text) {
    return into_seconds(interval.emplace())(text);
  };
  command.option("--interval", "S", set_interval, "Read the catalogue this often (default: 30)");
  command.flag("--once", arguments->once, "Read the catalogue once, and stop");

  const OptionTable shared = option_table(client, arguments->replay);
  command.options_from(shared, {"cache"});
  command.options.back().help = "Keep fetched models here (default: DIR/.repnet-mirror/cache)";
  command.options_from(shared, {"cache-size", "replay", "speed"});
  command.options.back().help = "How much faster than life to replay (default: 20)";
  command.options_from(shared, {"timeout", "stand-ins"});
  add_upstream_options(command, client.upstream);
  command.option(trust_option(client.trust));
  command.limits(client.limits);
  add_network_options(command, client.network, &arguments->replay.exercise);
  return command;
}

}  // namespace repnet::cli
