#include <fmt/format.h>
#include <fmt/ranges.h>

#include <memory>

#include "common/appearance_option.hpp"
#include "convert/commands.hpp"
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
  scene::FltGeometry geometry = scene::FltGeometry::meshes;
};

Result<> run_export(const ExportArguments& arguments) {
  REPNET_TRY(const Representation representation, read_rep(arguments.input, arguments.limits));
  REPNET_CHECK(scene::export_vehicle(representation, arguments.output, arguments.selection,
                                     arguments.limits, arguments.geometry)
                   .in(arguments.input));
  const std::string output = printable(arguments.output.string());
  const scene::Omissions omissions =
      scene::omissions_of(representation.description(), arguments.output, arguments.selection);
  for (const auto& [what, remedy] : omissions.visible)
    fmt::print(stderr, "repnet: warning: {}: it leaves out {}; {}\n", output, what, remedy);
  if (!omissions.other.empty()) {
    fmt::print(stderr, "repnet: note: {}: the format has no place for {}\n", output,
               fmt::join(omissions.other, ", "));
  }
  return {};
}

}  // namespace

void add_flt_geometry_option(Command& command, scene::FltGeometry& geometry) {
  const auto parse = [](std::string_view text) -> Result<scene::FltGeometry> {
    if (text == "meshes") return scene::FltGeometry::meshes;
    if (text == "faces") return scene::FltGeometry::faces;
    return Error{.cause = fmt::format("'{}' cannot be used", text),
                 .remedy = "give meshes or faces"};
  };
  command.option("--flt-geometry", "KIND", parsed(geometry, parse),
                 "meshes (default), or faces for a reader that lacks meshes or instances");
}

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
  add_flt_geometry_option(command, arguments->geometry);
  command.limits(arguments->limits);
  return command;
}

}  // namespace repnet::cli
