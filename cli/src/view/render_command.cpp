#include <memory>

#include "common/appearance_option.hpp"
#include "repnet/files.hpp"
#include "repnet/ig/portrait.hpp"
#include "repnet/rep_file.hpp"
#include "repnet/text.hpp"
#include "repnet/texture_codec.hpp"
#include "repnet/try.hpp"
#include "view/commands.hpp"

namespace repnet::cli {
namespace {

constexpr PictureSize sheet_cell{400, 250};

struct RenderArguments {
  std::filesystem::path input;
  std::filesystem::path output;
  ig::PortraitOptions portrait;
  std::optional<PictureSize> size;
  bool sheet = false;
  std::vector<std::string> stores;
};

Result<> render(const RenderArguments& arguments) {
  const std::string extension = to_lower(arguments.output.extension().string());
  const bool measures = extension == ".pfm" && !arguments.sheet;
  if (extension != ".png" && !measures) {
    return Error{.code = Errc::unsupported,
                 .file = arguments.output,
                 .cause = "pictures are written as PNG, and the radiance of one as PFM",
                 .remedy = "give a name that ends in .png, or in .pfm without --sheet"};
  }
  ig::PortraitOptions options = arguments.portrait;
  if (arguments.size || arguments.sheet) {
    options.width = arguments.size.value_or(sheet_cell).width;
    options.height = arguments.size.value_or(sheet_cell).height;
  }

  REPNET_TRY(const Representation representation, read_rep(arguments.input, options.limits));
  for (const std::string& store : arguments.stores) {
    const std::size_t equals = store.find('=');
    if (equals == std::string::npos) {
      return Error{.cause = fmt::format("'{}' is not a station and a file", store),
                   .remedy = "write it as in 640=missile.rep"};
    }
    REPNET_TRY(Representation carried, read_rep(store.substr(equals + 1), options.limits));
    options.stores.emplace_back(store.substr(0, equals), std::move(carried));
  }
  if (measures) {
    REPNET_TRY(const ig::RadianceMap radiance,
               ig::render_radiance(representation, options).in(arguments.input));
    return write_file(arguments.output, ig::encode_pfm(radiance));
  }
  const auto draw = arguments.sheet ? ig::render_sheet : ig::render_portrait;
  REPNET_TRY(const Image picture, draw(representation, options).in(arguments.input));
  REPNET_TRY(const Bytes png, encode_png(picture));
  return write_file(arguments.output, png);
}

}  // namespace

void add_thermal_options(Command& command, ig::Thermal& thermal) {
  command.option("--ambient", "KELVIN", into(thermal.weather.air_k, 100, 1000),
                 "The temperature of the air and the surroundings (default: 288.15)");
  command.option("--sun", "W_PER_M2", into(thermal.weather.sun_w_m2, 0, 1500),
                 "The sunshine that warms vehicles (default: 500)");
  command.option("--extinction", "PER_KM", into(thermal.extinction_per_km, 0.0, 1000.0),
                 "How much infrared the air absorbs (default: 0.316 for mwir, 0.373 for lwir)");
  command.flag("--black-hot", thermal.black_hot, "Show heat as dark");
}

Command render_command() {
  const auto arguments = std::make_shared<RenderArguments>();
  ig::PortraitOptions& portrait = arguments->portrait;
  const auto add_setting = [&portrait](const std::string& text) {
    return parsed(portrait.settings.emplace_back(), ig::Setting::parse)(text);
  };

  Command command{.name = "render",
                  .summary = "Draw a vehicle to a PNG file, with no display",
                  .example = "repnet render tank.rep -o tank.png --set turret=30 --marking A21",
                  .run = [arguments] { return render(*arguments); }};
  command.argument("FILE.rep", into(arguments->input), "The vehicle").required();
  command
      .option("-o,--output", "OUT.png", into(arguments->output),
              "The picture, or OUT.pfm for infrared radiance in W/m²/sr")
      .required();
  command.option("--state", "NAME", into(portrait.selection.state),
                 "The state (default: the first)");
  command.option("--level", "N", into(portrait.selection.level, 0U, 255U),
                 "The level of detail (default: 0, the finest)");
  command.flag("--sheet", arguments->sheet, "Draw every state and level, with captions");
  command
      .option("--set", "NAME=VALUE", add_setting,
              "Move a part (turret=30, gun.elevation=10, in degrees), or set a channel, a zone's "
              "kelvin, or an appearance field (head_lights, hatch=open)")
      .repeatable();
  add_appearance_option(command, portrait.selection.appearance);
  command.flag("--night", portrait.night, "Draw it by moonlight");
  command
      .option("--store", "STATION=FILE.rep", into(arguments->stores),
              "Hang this weapon or tank on one of the vehicle's stations")
      .repeatable();
  command.option("--marking", "TEXT", into(portrait.marking), "Paint this bumper number");
  command.option("--view", "SENSOR", parsed(portrait.band, ig::parse_band),
                 "visual (the default), mwir or lwir");
  command.option("--azimuth", "DEG", into(portrait.azimuth_deg, -360, 360),
                 "The camera's bearing: 0 is ahead, 90 to the right (default: 40)");
  command.option("--elevation", "DEG", into(portrait.elevation_deg, -90, 90),
                 "The camera's angle above the horizontal (default: 18)");
  command.option("--range", "METRES", into(portrait.range_m, 0.1, 100'000.0),
                 "The camera's distance, which picks the level unless --level does");
  command.option("--fov", "DEG", into(portrait.field_of_view_deg, 0.001, 120.0),
                 "The vertical field of view (default: the vehicle fills the picture)");
  command.option("--size", "WxH", parsed(arguments->size, PictureSize::parse),
                 "The size in pixels (default: 1280x800, or 400x250 for each picture of a sheet)");
  add_thermal_options(command, portrait.thermal);
  command.option("--speed", "M_PER_S", into(portrait.speed, 0, 1000),
                 "In infrared, show the heat of a long drive at this speed (default: 0, idling)");
  command.limits(portrait.limits);
  return command;
}

}  // namespace repnet::cli
