#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "repnet/files.hpp"
#include "repnet/ig/pass_by.hpp"
#include "repnet/rep_file.hpp"
#include "repnet/sound_codec.hpp"
#include "repnet/text.hpp"
#include "repnet/try.hpp"
#include "view/commands.hpp"

namespace repnet::cli {
namespace {

constexpr double loudest_sample = 0.9;

struct ListenArguments {
  std::filesystem::path input;
  std::filesystem::path output;
  ig::PassBy pass;
  bool normalise = false;
};

Result<> listen(const ListenArguments& arguments) {
  if (to_lower(arguments.output.extension().string()) != ".wav") {
    return Error{Errc::unsupported, arguments.output, "sound is written as WAV",
                 "give a name that ends in .wav"};
  }
  REPNET_TRY(const Representation vehicle, read_rep(arguments.input, arguments.pass.limits));
  REPNET_TRY(ig::StereoRecording recording,
             ig::record(vehicle, arguments.pass).in(arguments.input));

  const auto [lowest, highest] = std::ranges::minmax(recording.pascals);
  const double peak = std::max(-lowest, highest);
  const double full_scale =
      std::max(peak / loudest_sample, arguments.normalise ? 0 : recording.reference_pascals);
  for (float& sample : recording.pascals) sample = static_cast<float>(sample / full_scale);
  REPNET_CHECK(write_file(arguments.output, encode_wav(recording.pascals)));
  fmt::print("{}: peak {:.1f} dB SPL; full scale is {:.1f} dB SPL\n",
             printable(arguments.output.string()), sound::to_level_db(peak),
             sound::to_level_db(full_scale));
  return {};
}

Result<> check_shots(const ig::PassBy& pass) {
  if (pass.shots_s.empty() || std::ranges::max(pass.shots_s) < pass.seconds) return {};
  return Error{.cause = fmt::format("--fire-at is after the recording's {} s", pass.seconds),
               .remedy = "fire earlier, or give more --seconds"};
}

}  // namespace

Command listen_command() {
  const auto arguments = std::make_shared<ListenArguments>();
  ig::PassBy& pass = arguments->pass;
  const auto add_setting = [&pass](const std::string& text) {
    return parsed(pass.settings.emplace_back(), ig::Setting::parse)(text);
  };

  Command command{
      .name = "listen",
      .summary = "Record a vehicle going by, to a WAV file",
      .example = "repnet listen tank.rep -o pass.wav --speed 12 --pass-by 20 --seconds 10",
      .run = [arguments] { return listen(*arguments); },
      .check_usage = [arguments] { return check_shots(arguments->pass); }};
  command.argument("FILE.rep", into(arguments->input), "The vehicle").required();
  command.option("-o,--output", "OUT.wav", into(arguments->output), "The recording").required();
  command.option("--speed", "M_PER_S", into(pass.speed, 0, 300),
                 "The vehicle's speed (default: 10)");
  command.option("--pass-by", "METRES", into(pass.nearest_m, 0.1, 15'000),
                 "The vehicle's distance when it is nearest, half way through (default: 20)");
  command.option("--seconds", "S", into(pass.seconds, 0.1, 600),
                 "The length of the recording (default: 10)");
  command.option("--fire-at", "S", into(pass.shots_s, 0.0, 600.0), "Fire a shot at this time")
      .repeatable();
  command.option("--set", "NAME=VALUE", add_setting, "Set a channel").repeatable();
  command.option("--ambient", "KELVIN", into(pass.air.temperature_k, 200, 350),
                 "The air's temperature (default: 293.15)");
  command.option("--humidity", "PERCENT", into(pass.air.humidity_percent, 0, 100),
                 "The air's relative humidity (default: 70)");
  command.flag("--normalise", arguments->normalise,
               "Make it as loud as the file allows, however far off it is");
  command.limits(pass.limits);
  return command;
}

}  // namespace repnet::cli
