#include <fmt/format.h>

#include <memory>

#include "convert/commands.hpp"
#include "repnet/convert/polar_plot.hpp"
#include "repnet/files.hpp"
#include "repnet/model.hpp"
#include "repnet/reflection/target.hpp"
#include "repnet/rep_file.hpp"
#include "repnet/text.hpp"
#include "repnet/try.hpp"

namespace repnet::cli {
namespace {

constexpr int plot_azimuths = 720;

struct RcsArguments {
  std::filesystem::path input;
  std::optional<std::filesystem::path> plot;
  std::optional<std::string> state;
  double frequency_hz = 0;
  reflection::Aspect aspect;
  std::uint32_t bounces = 3;
  bool sonar = false;
  bool json = false;
  Limits limits;
};

/// "10e9", "10G" or "9.4 GHz"
Result<double> parse_frequency(std::string_view text) {
  std::string_view number = trim(text);
  if (to_lower(number).ends_with("hz")) number = trim(number.substr(0, number.size() - 2));
  double multiplier = 1;
  for (const auto& [letters, value] : {std::pair{"kK", 1e3}, {"M", 1e6}, {"gG", 1e9}}) {
    if (number.empty() || std::string_view{letters}.find(number.back()) == std::string::npos)
      continue;
    multiplier = value;
    number = trim(number.substr(0, number.size() - 1));
    break;
  }
  double count = 0;
  if (into(count, 1 / multiplier, 1e12 / multiplier)(std::string{number}))
    return count * multiplier;
  return Error{.cause = fmt::format("'{}' is not a frequency from 1 Hz to 1000 GHz", text),
               .remedy = "write it as in 10e9, 9.4GHz or 30k"};
}

std::string in_hertz(double hz) {
  for (const auto& [prefix, value] : {std::pair{"G", 1e9}, {"M", 1e6}, {"k", 1e3}}) {
    if (hz >= value) return fmt::format("{:g} {}Hz", hz / value, prefix);
  }
  return fmt::format("{:g} Hz", hz);
}

void warn_if_small(const Mesh& mesh, const RcsArguments& arguments) {
  constexpr double least_wavelengths = 3;
  const double speed =
      arguments.sonar ? reflection::speed_in_sea_water : reflection::speed_of_light;
  const double wavelength_m = speed / arguments.frequency_hz;
  const glm::vec3 size = mesh.bounds().size();
  if (std::max({size.x, size.y, size.z}) >= least_wavelengths * wavelength_m) return;
  fmt::print(stderr,
             "repnet: warning: at {} the wavelength is {:.3g} m, and physical optics holds only "
             "for vehicles several times larger\n",
             in_hertz(arguments.frequency_hz), wavelength_m);
}

Result<> run_rcs(const RcsArguments& arguments) {
  if (arguments.plot && to_lower(arguments.plot->extension().string()) != ".svg") {
    return Error{Errc::unsupported, *arguments.plot, "plots are written as SVG",
                 "give a name that ends in .svg"};
  }
  REPNET_TRY(const Representation vehicle, read_rep(arguments.input, arguments.limits));
  const Description& description = vehicle.description();
  REPNET_TRY(const std::size_t state,
             description.find_state(arguments.state.value_or(description.states[0].name))
                 .in(arguments.input));
  REPNET_TRY(const Model model,
             decode_level(vehicle, description.states[state].levels[0], arguments.limits)
                 .in(arguments.input));
  warn_if_small(*model.mesh, arguments);

  const auto [azimuth_deg, elevation_deg] = arguments.aspect;
  reflection::Survey survey{
      .kind = arguments.sonar ? reflection::Kind::sonar : reflection::Kind::radar,
      .frequencies_hz = {arguments.frequency_hz},
      .aspects = {arguments.aspect},
      .bounces = arguments.bounces};
  for (int i = 0; arguments.plot && i < plot_azimuths; ++i) {
    survey.aspects.push_back({360.0 * i / plot_azimuths, elevation_deg});
  }
  REPNET_TRY(
      std::vector<double> echoes,
      reflection::cross_sections(*model.mesh, description.reflectors, survey).in(arguments.input));
  const double area_m2 = echoes.front();
  for (double& echo : echoes) echo = reflection::to_decibels(survey.kind, echo);

  const std::string_view unit = arguments.sonar ? "dB" : "dBsm";
  const std::string_view quantity = arguments.sonar ? "Target strength" : "Radar cross-section";
  const std::string conditions =
      fmt::format("at {}, elevation {:g}°", in_hertz(arguments.frequency_hz), elevation_deg);
  if (arguments.plot) {
    REPNET_CHECK(write_file(
        *arguments.plot,
        as_bytes(convert::polar_plot(std::span{echoes}.subspan(1), unit, description.name,
                                     fmt::format("{} {}", quantity, conditions)))));
  }
  if (arguments.json) {
    fmt::print(
        R"({{"{}":{:.2f},"m2":{:.6g},"frequency_hz":{},"azimuth_deg":{},"elevation_deg":{}}})"
        "\n",
        arguments.sonar ? "target_strength_db" : "dbsm", echoes.front(), area_m2,
        arguments.frequency_hz, azimuth_deg, elevation_deg);
  } else {
    fmt::print("{:.2f} {} ({:.4g} m²) {}, azimuth {:g}°\n", echoes.front(), unit, area_m2,
               conditions, azimuth_deg);
  }
  return {};
}

}  // namespace

Command rcs_command() {
  const auto arguments = std::make_shared<RcsArguments>();
  Command command{.name = "rcs",
                  .summary = "Compute a vehicle's radar cross-section or sonar target strength",
                  .example = "repnet rcs tank.rep --frequency 10GHz --elevation 5 -o tank.svg",
                  .run = [arguments] { return run_rcs(*arguments); }};
  command.argument("FILE.rep", into(arguments->input), "The vehicle").required();
  command
      .option("--frequency", "HZ", parsed(arguments->frequency_hz, parse_frequency),
              "The radar's or the sonar's frequency, such as 10e9 or 9.4GHz")
      .required();
  command.option("--azimuth", "DEG", into(arguments->aspect.azimuth_deg, -360, 360),
                 "The radar's bearing: 0 is head on (the default), 90 to the right");
  command.option("--elevation", "DEG", into(arguments->aspect.elevation_deg, -90, 90),
                 "The radar's angle above the horizontal (default: 0)");
  command.option("-o,--output", "PLOT.svg", into(arguments->plot),
                 "Also draw a polar plot of every azimuth");
  command.option("--state", "NAME", into(arguments->state), "The state (default: the first)");
  command.option("--bounces", "N", into(arguments->bounces, 1U, 3U),
                 "The most reflections of a ray to follow (default: 3)");
  command.flag("--sonar", arguments->sonar, "Give target strength in sea water");
  command.flag("--json", arguments->json, "Print JSON");
  command.limits(arguments->limits);
  return command;
}

}  // namespace repnet::cli
