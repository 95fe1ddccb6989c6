#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "common/appearance_option.hpp"
#include "convert/commands.hpp"
#include "repnet/followed_fields.hpp"
#include "repnet/rep_file.hpp"
#include "repnet/scene/export.hpp"
#include "repnet/text.hpp"
#include "repnet/try.hpp"

namespace repnet::cli {
namespace {

struct ExportArguments {
  std::filesystem::path input;
  std::filesystem::path output;
  scene::Selection selection;
  Limits limits;
};

Result<> run_export(const ExportArguments& arguments) {
  REPNET_TRY(const Representation representation, read_rep(arguments.input, arguments.limits));
  REPNET_CHECK(
      scene::export_vehicle(representation, arguments.output, arguments.selection, arguments.limits)
          .in(arguments.input));
  const auto has_maps = [](const State& state) { return !state.levels.front().maps.empty(); };
  if (to_lower(arguments.output.extension().string()) == ".flt" &&
      std::ranges::any_of(representation.description().states, has_maps)) {
    fmt::print(stderr,
               "repnet: warning: {}: it has only the colour textures, and none of the "
               "vehicle's other maps; export a .glb to keep them\n",
               printable(arguments.output.string()));
  }
  const Description& description = representation.description();
  const bool loses_features = arguments.selection.appearance
                                  ? !description.lights.empty()
                                  : !followed_fields(description).empty();
  if (to_lower(arguments.output.extension().string()) != ".glb" && loses_features) {
    fmt::print(
        stderr,
        "repnet: warning: {}: it has one look of each state, with no switches, liveries, lights or "
        "postures; choose that look with --appearance, and export a .glb to keep its lights\n",
        printable(arguments.output.string()));
  }
  return {};
}

}  // namespace

Command export_command() {
  const auto arguments = std::make_shared<ExportArguments>();
  Command command{.name = "export",
                  .summary = "Write a vehicle as glTF, OpenSceneGraph or OpenFlight",
                  .example = "repnet export tank.rep -o tank.flt",
                  .run = [arguments] { return run_export(*arguments); }};
  command.argument("FILE.rep", into(arguments->input), "The vehicle").required();
  command.option("-o,--output", "OUT", into(arguments->output), "A .glb, .osgb or .flt file")
      .required();
  command.option("--state", "NAME", into(arguments->selection.state),
                 "Only this state (default: all, or the first for a .glb)");
  command.option("--level", "N", into(arguments->selection.level, 0U, 255U),
                 "Only this level; 0 is the finest (default: all, or 0 for a .glb)");
  add_appearance_option(command, arguments->selection.appearance);
  command.limits(arguments->limits);
  return command;
}

}  // namespace repnet::cli
