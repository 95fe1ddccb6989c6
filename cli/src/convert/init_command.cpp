#include <fmt/format.h>

#include <memory>

#include "convert/commands.hpp"
#include "repnet/files.hpp"
#include "repnet/text.hpp"
#include "repnet/try.hpp"

namespace repnet::cli {
namespace {

struct InitArguments {
  std::filesystem::path model;
  std::filesystem::path output;
  bool force = false;
  convert::PackOptions options;
};

Result<> run_init(const InitArguments& arguments) {
  std::filesystem::path output = arguments.output;
  const bool to_stdout = output == "-";
  if (output.empty() || to_stdout) output = arguments.model.parent_path() / "vehicle.toml";
  REPNET_TRY(const std::string text,
             convert::draft_vehicle_toml(arguments.model, output.parent_path(), arguments.options));
  if (to_stdout) {
    fmt::print("{}", text);
    return {};
  }
  REPNET_TRY(AtomicFile file, AtomicFile::create(output));
  REPNET_CHECK(file.append(as_bytes(text)));
  if (arguments.force) {
    REPNET_CHECK(file.commit());
  } else {
    REPNET_TRY(const bool written, file.commit_if_absent());
    if (!written) {
      return Error{.code = Errc::conflict,
                   .file = output,
                   .cause = "it exists, and may hold corrections",
                   .remedy = "give --force to replace it, or -o NAME.vehicle.toml for another"};
    }
  }
  fmt::print("{}\n", printable(output.string()));
  return {};
}

}  // namespace

Command init_command() {
  const auto arguments = std::make_shared<InitArguments>();
  Command command{.name = "init",
                  .summary = "Write a vehicle.toml that says what was found in a model",
                  .example = "repnet init t72.flt && repnet pack vehicle.toml -o t72.rep",
                  .run = [arguments] { return run_init(*arguments); }};
  command.argument("MODEL", into(arguments->model), "A model file").required();
  command.option("-o,--output", "FILE", into(arguments->output),
                 "The file to write, or - to print it (default: vehicle.toml beside the model)");
  command.flag("--force", arguments->force, "Replace the file if it exists");
  add_vehicle_options(command, arguments->options);
  add_import_options(command, arguments->options);
  return command;
}

}  // namespace repnet::cli
