#include <memory>

#include "convert/commands.hpp"
#include "repnet/rep_file.hpp"
#include "repnet/scene/export.hpp"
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
  return scene::export_vehicle(representation, arguments.output, arguments.selection,
                               arguments.limits)
      .in(arguments.input);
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
  command.limits(arguments->limits);
  return command;
}

}  // namespace repnet::cli
