#include <fmt/format.h>

#include <cstdio>
#include <memory>

#include "common/network_options.hpp"
#include "common/registry_options.hpp"
#include "common/stop_signal.hpp"
#include "repnet/ig/speaker.hpp"
#include "repnet/ig/viewer.hpp"
#include "repnet/rep_file.hpp"
#include "repnet/signing.hpp"
#include "repnet/text.hpp"
#include "repnet/try.hpp"
#include "view/commands.hpp"

namespace repnet::cli {
namespace {

struct ViewArguments {
  std::optional<std::filesystem::path> vehicle;
  std::optional<std::filesystem::path> pictures;
  ClientOptions client;
  Replay replay;
  ig::ViewerOptions viewer;
  std::optional<PictureSize> size;
  bool mute = false;
};

void warn(const Error& error) {
  fmt::print(stderr, "repnet: warning: {}\n", error.message());
}

void print_path(const std::filesystem::path& path) {
  fmt::print("{}\n", printable(path.string()));
  static_cast<void>(std::fflush(stdout));
}

Result<std::unique_ptr<ig::Feed>> open_feed(const ViewArguments& arguments, bool has_sound) {
  ClientOptions options = arguments.client;
  options.senses.sound = has_sound;
  if (!arguments.replay.file.empty()) options.replay = arguments.replay;
  if (!arguments.vehicle) return ig::open_exercise(options, warn);
  if (options.replay) {
    return Error{.file = *arguments.vehicle,
                 .cause = "a vehicle and a replay cannot be viewed together",
                 .remedy = "to draw the replay with it, hand it to 'repnet serve'"};
  }
  REPNET_TRY(Representation representation, read_rep(*arguments.vehicle, options.limits));
  REPNET_TRY(const Trust trust, Trust::read(options.trust));
  REPNET_CHECK(trust.check(representation.root).in(*arguments.vehicle));
  return ig::open_showroom(std::move(representation), options.limits, warn).in(*arguments.vehicle);
}

Result<> view(const ViewArguments& arguments) {
  ig::ViewerOptions options = arguments.viewer;
  if (arguments.size) {
    options.width = arguments.size->width;
    options.height = arguments.size->height;
  }
  if (arguments.vehicle) options.follow = to_string(ig::showroom_entity);
  options.should_stop = stop_requested;
  options.on_saved = print_path;
  options.warn = warn;

  catch_stop_signals();
  // Many machines that draw have no sound device, and that is no fault.
  Result<ig::Speaker> speaker =
      arguments.mute || arguments.pictures ? Error{} : ig::Speaker::open();
  if (speaker) options.mixer = &speaker->mixer();
  REPNET_TRY(const std::unique_ptr<ig::Feed> feed, open_feed(arguments, options.mixer != nullptr));
  return arguments.pictures ? ig::save_pictures(*feed, *arguments.pictures, options)
                            : ig::show_window(*feed, options);
}

}  // namespace

Command view_command() {
  const auto arguments = std::make_shared<ViewArguments>();
  ig::ViewerOptions& viewer = arguments->viewer;
  const auto set_duration = [&viewer](const std::string& text) {
    return into_seconds(viewer.duration.emplace())(text);
  };

  Command command{.name = "view",
                  .summary = "Show a live or replayed exercise, or one vehicle, in a window",
                  .example = "repnet view --interface eth0 --cache models",
                  .run = [arguments] { return view(*arguments); }};
  command.argument("FILE.rep", into(arguments->vehicle), "Show this vehicle, not an exercise");
  command.options_from(option_table(arguments->client, arguments->replay),
                       {"cache", "memory", "replay", "speed", "force", "stand-ins", "smoothing"});
  command.option("--follow", "ENTITY", into(viewer.follow),
                 "Follow the entity with this marking, or ID such as 1:1:7");
  command.option("--view", "SENSOR", parsed(viewer.band, ig::parse_band),
                 "visual (the default), mwir or lwir");
  command.flag("--night", viewer.night, "Draw the scene by moonlight");
  command.option("--size", "WxH", parsed(arguments->size, PictureSize::parse),
                 "The picture's size in pixels (default: 1280x800)");
  command.option("--pictures", "FOLDER", into(arguments->pictures),
                 "Use no display: watch, then save an overview and each vehicle here");
  command.option("--seconds", "S", set_duration,
                 "Watch for this long (default: until the window is closed, or 6 for pictures)");
  add_thermal_options(command, viewer.thermal);
  command.flag("--mute", arguments->mute, "Play no sound, and fetch none");
  add_upstream_options(command, arguments->client.upstream);
  command.option(trust_option(arguments->client.trust));
  command.limits(arguments->client.limits);
  add_network_options(command, arguments->client.network, &arguments->replay.exercise);
  return command;
}

}  // namespace repnet::cli
