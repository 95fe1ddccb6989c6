#include <fmt/format.h>

#include <memory>
#include <set>

#include "common/network_options.hpp"
#include "common/registry_options.hpp"
#include "common/run_time.hpp"
#include "common/stop_signal.hpp"
#include "portable/commands.hpp"
#include "portable/event_report.hpp"
#include "portable/figures.hpp"
#include "repnet/path_text.hpp"
#include "repnet/try.hpp"

namespace repnet::cli {
namespace {

struct WatchArguments {
  ClientOptions client{.fetch_everything = true};
  Replay replay{.speed = 20};
  bool json = false;
  std::optional<std::uint32_t> until_complete;
  RunTime run_time;
};

struct Progress {
  std::set<Checksum> complete;
  std::optional<ReplayEnded> replay_ended;
  std::vector<Checksum> unwritten;
  Time unwritten_since{};

  void note(const Event& event) {
    if (const auto* done = event.as<RepresentationComplete>())
      complete.insert(done->root.checksum());
    if (const auto* ended = event.as<ReplayEnded>()) replay_ended = *ended;
  }

  void note(const ClientStatus& status) {
    if (status.unwritten != unwritten) unwritten_since = Clock::now();
    unwritten = status.unwritten;
  }
};

bool has_enough(const WatchArguments& arguments, const Progress& progress) {
  return progress.complete.size() >= arguments.until_complete.value_or(0);
}

bool is_done(const WatchArguments& arguments, const Progress& progress) {
  if (!arguments.until_complete) return progress.replay_ended.has_value();
  // After a replay, only a time limit is a reason to wait for a server that may yet start.
  return has_enough(arguments, progress) ||
         (progress.replay_ended && !arguments.run_time.is_limited());
}

/// Whether all that is waited for has come, and the disk has gone on refusing some of it.
bool is_out_of_room(const WatchArguments& arguments, const Progress& progress) {
  constexpr Duration patience = std::chrono::seconds{10};
  return arguments.until_complete && !progress.unwritten.empty() &&
         progress.complete.size() + progress.unwritten.size() >= *arguments.until_complete &&
         Clock::now() - progress.unwritten_since > patience;
}

Error not_stored(const WatchArguments& arguments, std::span<const Checksum> unwritten) {
  std::string list;
  for (const Checksum checksum : unwritten) list += " " + to_string(checksum);
  return {
      Errc::io, to_text(arguments.client.cache),
      fmt::format("{} could not be written:{}", counted(unwritten.size(), "representation"), list),
      "make room on the disk, or give another --cache, and run this again"};
}

Result<> run_watch(WatchArguments& arguments) {
  catch_stop_signals();
  if (!arguments.replay.file.empty()) arguments.client.replay = arguments.replay;
  const EventReport report{arguments.json};
  REPNET_TRY(Client client, Client::open(arguments.client));
  report.print_listening(client.network());

  Progress progress;
  arguments.run_time.start();
  while (!is_done(arguments, progress) && !arguments.run_time.is_over() &&
         !is_out_of_room(arguments, progress)) {
    client.wait(std::chrono::milliseconds{50});
    for (const Event& event : client.poll()) {
      report.print(event);
      progress.note(event);
    }
    progress.note(client.status());
  }
  report.print_summary(client.status().traffic);

  if (progress.replay_ended && progress.replay_ended->error) return *progress.replay_ended->error;
  if (!progress.unwritten.empty()) return not_stored(arguments, progress.unwritten);
  if (has_enough(arguments, progress)) return {};
  return Error{.code = Errc::not_found,
               .cause = fmt::format("only {} of {} came whole", progress.complete.size(),
                                    counted(*arguments.until_complete, "representation")),
               .remedy =
                   "check that the hosts are running with the same network options, or "
                   "allow more --seconds"};
}

}  // namespace

Command watch_command() {
  const auto arguments = std::make_shared<WatchArguments>();
  ClientOptions& client = arguments->client;
  Command command{
      .name = "watch",
      .summary = "Follow an exercise as an image generator would, and fetch every model",
      .example = "repnet watch --cache models --until-complete 3 --seconds 30",
      .run = [arguments] { return run_watch(*arguments); }};
  const OptionTable shared = option_table(client, arguments->replay);
  command.options_from(shared, {"cache", "cache-size"});
  command.flag("--json", arguments->json, "Print each event as a line of JSON");
  command.option("--until-complete", "N", into(arguments->until_complete, 1U, 1'000'000U),
                 "Stop once N models have come whole; fail if time runs out first");
  arguments->run_time.add_option(command);
  command.options_from(shared, {"replay", "speed"});
  command.options.back().help = "How much faster than life to replay (default: 20)";
  command.options_from(shared, {"record", "timeout", "force", "stand-ins"});
  add_upstream_options(command, client.upstream);
  command.option(trust_option(client.trust));
  command.limits(client.limits);
  add_network_options(command, client.network, &arguments->replay.exercise);
  return command;
}

}  // namespace repnet::cli
