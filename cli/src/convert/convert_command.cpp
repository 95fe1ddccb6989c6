#include <fmt/format.h>
#include <unistd.h>

#include <chrono>
#include <memory>

#include "convert/commands.hpp"
#include "repnet/convert/batch.hpp"
#include "repnet/text.hpp"
#include "repnet/try.hpp"

namespace repnet::cli {
namespace {

using convert::BatchEntry;

struct ConvertArguments {
  std::filesystem::path source;
  std::filesystem::path output;
  convert::BatchOptions options;
  bool json = false;
};

/// A bar on a terminal. In a log, which cannot be redrawn, a line for each vehicle.
class Progress {
 public:
  void operator()(std::size_t done, std::size_t total, const BatchEntry* entry) {
    if (entry != nullptr && entry->status == BatchEntry::Status::failed) ++failed_;
    if (on_terminal_) {
      draw_bar(done, total);
    } else if (entry != nullptr) {
      fmt::print(stderr, "[{}/{}] {} {}\n", done, total, to_string(entry->status),
                 printable(entry->source.string()));
    }
  }

 private:
  void draw_bar(std::size_t done, std::size_t total) const {
    constexpr std::size_t width = 30;
    const auto seconds = (std::chrono::steady_clock::now() - started_) / std::chrono::seconds{1};
    fmt::print(stderr, "\r[{:<{}}] {}/{}, {} failed, {}:{:02}{}",
               std::string(width * done / total, '#'), width, done, total, failed_, seconds / 60,
               seconds % 60, done == total ? "\n" : "");
  }

  bool on_terminal_ = ::isatty(STDERR_FILENO) != 0;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  std::size_t failed_ = 0;
};

Result<> run_convert(ConvertArguments arguments) {
  arguments.options.on_progress = Progress{};
  REPNET_TRY(const convert::BatchReport report,
             convert::convert_batch(arguments.source, arguments.output, arguments.options));
  fmt::print("{}", arguments.json ? to_json(report) : to_text(report, convert::Detail::problems));
  std::fflush(stdout);

  if (!report.why_no_pictures.empty() && !arguments.options.no_pictures) {
    fmt::print(stderr, "{}\n", printable(report.why_no_pictures));
  }
  const std::filesystem::path report_file = arguments.output / "report.txt";
  if (const std::size_t failed = report.count(BatchEntry::Status::failed); failed > 0) {
    return Error{.code = Errc::importer_failed,
                 .file = report_file,
                 .cause = fmt::format("{} of {} vehicles failed", failed, report.entries.size()),
                 .remedy = "mend them and run this again, which skips the rest"};
  }
  if (arguments.options.pack.strict && !report.warnings.empty()) {
    return Error{.file = report_file,
                 .cause = "there are warnings about entity types",
                 .remedy = "mend the map, or leave out --strict"};
  }
  fmt::print(stderr, "What each vehicle kept and lost is in {} and {}\n",
             printable(report_file.string()),
             printable((arguments.output / "report.html").string()));
  return {};
}

}  // namespace

Command convert_command() {
  const auto arguments = std::make_shared<ConvertArguments>();
  convert::BatchOptions& options = arguments->options;
  Command command{.name = "convert",
                  .summary = "Pack every vehicle in a folder or an archive",
                  .example = "repnet convert models/ -o reps/ --map types.csv",
                  .run = [arguments] { return run_convert(*arguments); }};
  command.argument("SOURCE", into(arguments->source), "A folder, or a zip, 7z or tar archive")
      .required();
  command
      .option("-o,--output", "FOLDER", into(arguments->output),
              "Where the .rep files and the reports go")
      .required();
  command.option("--map", "FILE.csv", into(options.map), "A table of models and entity types");
  command.flag("--force", options.force, "Pack unchanged vehicles too");
  command.flag("--all", options.all, "Pack FlightGear's other liveries and unused pieces too");
  command.flag("--no-pictures", options.no_pictures, "Leave the pictures out of report.html");
  command.flag("--json", arguments->json, "Print the whole report as JSON");
  add_import_options(command, options.pack);
  add_packing_options(command, options.pack);
  return command;
}

}  // namespace repnet::cli
