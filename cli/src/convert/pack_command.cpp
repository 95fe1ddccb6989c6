#include <fmt/format.h>

#include <memory>

#include "convert/commands.hpp"
#include "convert/progress_line.hpp"
#include "repnet/text.hpp"
#include "repnet/try.hpp"
#include "repnet/type_names.hpp"

namespace repnet::cli {
namespace {

struct PackArguments {
  std::filesystem::path source;
  std::filesystem::path output;
  convert::PackOptions options;
};

void print_summary(const convert::PackReport& report, const std::filesystem::path& output,
                   const TypeNames& names) {
  fmt::print("{}: {}, checksum {}, {}\n", printable(output.string()), printable(report.name),
             to_string(report.checksum), format_bytes(report.bytes));
  for (const EntityType& type : report.entity_types)
    fmt::print("  type       {}\n", printable(names.label(type)));
  fmt::print("  size       {:.2f} m long, {:.2f} m wide, {:.2f} m high\n", report.extent_m.x,
             report.extent_m.y, report.extent_m.z);
  fmt::print("  triangles  {} in the source: {} degenerate, {} repeated, {} not finite\n",
             report.source_triangles, report.degenerate_triangles, report.repeated_triangles,
             report.non_finite_triangles);
  fmt::print("  textures   {}\n", report.textures);
  for (const auto& state : report.states) {
    fmt::print("  state      {}: {} triangles, {} levels{} ({}{})\n", printable(state.name),
               state.triangles, state.levels, state.infrared ? ", infrared skin" : "",
               state.derived ? "derived: " : "", printable(state.origin));
  }
  std::string line;
  for (const auto& part : report.parts) {
    const std::string item =
        printable(part.name) + (part.dis_class == 0 ? "" : fmt::format(" ({})", part.dis_class));
    if (!line.empty() && line.size() + item.size() > 80) {
      fmt::print("  parts      {}\n", std::exchange(line, {}));
    }
    line += (line.empty() ? "" : ", ") + item;
  }
  fmt::print("  parts      {}\n", line.empty() ? "none" : line);
}

Result<convert::PackReport> pack_with_progress(const PackArguments& arguments) {
  const ProgressLine progress;
  convert::PackOptions options = arguments.options;
  options.assemble.on_progress = std::bind_front(&ProgressLine::show, &progress);
  return convert::pack(arguments.source, arguments.output, options);
}

Result<> run_pack(const PackArguments& arguments) {
  REPNET_TRY(const TypeNames names, TypeNames::read(arguments.options.type_names));
  REPNET_TRY(const convert::PackReport report, pack_with_progress(arguments));
  for (const std::string& note : report.notes) fmt::print(stderr, "note: {}\n", printable(note));
  for (const convert::Warning& warning : report.warnings) {
    fmt::print(stderr, "warning: {}\n", warning.message());
  }
  print_summary(report, arguments.output, names);
  return {};
}

}  // namespace

Command pack_command() {
  const auto arguments = std::make_shared<PackArguments>();
  Command command{.name = "pack",
                  .summary = "Pack a vehicle's model into a .rep file",
                  .example = "repnet pack t72.flt -o t72.rep --entity-type 1.1.222.1.2.1.0",
                  .run = [arguments] { return run_pack(*arguments); }};
  command
      .argument("SOURCE", into(arguments->source),
                "A model, its FlightGear XML, a vehicle.toml, or a zip, 7z or tar of one")
      .required();
  command.option("-o,--output", "OUT.rep", into(arguments->output), "The file to write").required();
  add_vehicle_options(command, arguments->options);
  add_import_options(command, arguments->options);
  add_packing_options(command, arguments->options);
  return command;
}

}  // namespace repnet::cli
