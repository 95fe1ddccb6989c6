#include <fmt/format.h>

#include <memory>

#include "common/network_options.hpp"
#include "common/registry_options.hpp"
#include "common/stop_signal.hpp"
#include "common/type_names_option.hpp"
#include "portable/commands.hpp"
#include "portable/doctor_advice.hpp"
#include "portable/json.hpp"
#include "repnet/text.hpp"
#include "repnet/try.hpp"
#include "repnet/type_names.hpp"

namespace repnet::cli {
namespace {

struct DoctorArguments {
  doctor::Verdict verdict = doctor::Verdict::healthy;  ///< Once it has run.
  doctor::ObserveOptions observing{.is_cancelled = stop_requested};
  Replay unused_replay;
  std::filesystem::path type_names;
  bool skips_search = false;
  bool json = false;
};

struct DoctorReport {
  const doctor::Observations& seen;
  const TypeNames& names;
  std::vector<doctor::Finding> findings = doctor::diagnose(seen);
  doctor::Verdict verdict = doctor::verdict_of(findings);
  std::optional<doctor::Sighting> server = doctor::server_heard(seen);

  [[nodiscard]] std::size_t entities(bool only_with_a_model = false) const {
    std::size_t count = 0;
    for (const doctor::ModelOutcome& model : seen.models)
      count += model.name || !only_with_a_model ? model.entities : 0;
    return count;
  }
};

std::string count_entities(std::size_t count) {
  return count == 1 ? "1 entity" : fmt::format("{} entities", count);
}

/// What the finding's own words leave to be said of this model.
std::string detail_of(const doctor::Finding& finding, const doctor::ModelOutcome& model,
                      const TypeNames& names) {
  using doctor::Verdict;
  if (finding.verdict == Verdict::stand_in)
    return fmt::format("drawn as {}, of type {}", *model.name, names.label(model.match->type));
  if (finding.verdict == Verdict::fetch_failed) return model.failure->message();
  const bool has_cause =
      finding.verdict == Verdict::untrusted || finding.verdict == Verdict::no_model;
  return has_cause ? model.failure->cause : "";
}

void print_model(const doctor::Finding& finding, const doctor::ModelOutcome& model,
                 const TypeNames& names) {
  const std::optional<Checksum> checksum = model.checksum();
  fmt::print("  - {}{} from {}, type {}{}\n", to_string(model.entity),
             model.entities > 1 ? fmt::format(" and {} more", model.entities - 1) : "",
             to_string(model.source.address), printable(names.label(model.type)),
             checksum ? ", model " + to_string(*checksum) : "");
  for (const std::string& line : {detail_of(finding, model, names), command_for(finding, model)}) {
    if (!line.empty()) fmt::print("      {}\n", printable(line));
  }
}

void print_finding(const doctor::Finding& finding, const DoctorReport& report) {
  constexpr std::size_t max_listed = 20;
  const Advice advice = advice_for(finding, report.seen);
  const char* weight = finding.is_certain ? "Fault" : "Likely fault";
  fmt::print("\n{} ({}): {}\n", finding.is_fault ? weight : "Note", name_of(finding.verdict),
             printable(advice.cause));
  const std::size_t listed = std::min(finding.models.size(), max_listed);
  for (std::size_t i = 0; i < listed; ++i) print_model(finding, finding.models[i], report.names);
  if (listed < finding.models.size())
    fmt::print("  - and {} more, which --json lists\n", finding.models.size() - listed);
  fmt::print("  Remedy: {}\n", advice.remedy);
}

void print_in_words(const DoctorReport& report) {
  const doctor::Observations& seen = report.seen;
  fmt::print("Listened for {:.3g} s on {} ({}): {}\n", to_seconds(seen.listened),
             printable(seen.interface.name), to_string(seen.interface.address),
             describe(seen.network));
  fmt::print(
      "Heard {} and {}.\n", count_entities(report.entities()),
      report.server ? "a server at " + to_string(report.server->source.address) : "no server");
  if (report.verdict == doctor::Verdict::healthy) {
    fmt::print("\nHealthy: a model arrived for every entity that was heard{}.\n",
               seen.is_partial ? " and looked at" : "");
  }
  for (const doctor::Finding& finding : report.findings) print_finding(finding, report);
  for (const Error& warning : seen.warnings) fmt::print("\nWarning: {}\n", warning.message());
  fmt::print("\nNot looked at:\n");
  for (const std::string& gap : not_looked_at(seen)) fmt::print("  - {}\n", printable(gap));
}

Json finding_json(const doctor::Finding& finding, const DoctorReport& report) {
  const auto unless_empty = [](const std::string& text) {
    return text.empty() ? Json{} : Json(text);
  };
  Json models = Json::array();
  for (const doctor::ModelOutcome& model : finding.models) {
    const std::optional<Checksum> checksum = model.checksum();
    models.push_back({{"entity", to_string(model.entity)},
                      {"entities", model.entities},
                      {"source", to_string(model.source)},
                      {"entity_type", to_string(model.type)},
                      {"entity_type_name", report.names.name_of(model.type)},
                      {"checksum", checksum ? Json(to_string(*checksum)) : Json{}},
                      {"detail", unless_empty(detail_of(finding, model, report.names))},
                      {"command", unless_empty(command_for(finding, model))}});
  }
  const Advice advice = advice_for(finding, report.seen);
  return {{"verdict", name_of(finding.verdict)},
          {"fault", finding.is_fault},
          {"certain", finding.is_certain},
          {"cause", advice.cause},
          {"remedy", advice.remedy},
          {"arguments", advice.arguments},
          {"models", models}};
}

Json report_json(const DoctorReport& report) {
  const doctor::Observations& seen = report.seen;
  Json findings = Json::array();
  for (const doctor::Finding& one : report.findings) findings.push_back(finding_json(one, report));
  Json warnings = Json::array();
  for (const Error& warning : seen.warnings) warnings.push_back(warning.message());
  return {{"verdict", name_of(report.verdict)},
          {"entities", report.entities()},
          {"entities_with_model", report.entities(/*only_with_a_model=*/true)},
          {"server", report.server ? Json(to_string(report.server->source.address)) : Json{}},
          {"findings", findings},
          {"warnings", warnings},
          {"not_looked_at", not_looked_at(seen)}};
}

Result<> run_doctor(DoctorArguments& arguments) {
  catch_stop_signals();
  arguments.observing.searches = !arguments.skips_search;
  REPNET_TRY(const TypeNames names, TypeNames::read(arguments.type_names));
  REPNET_TRY(const doctor::Observations seen, doctor::observe(arguments.observing));
  const DoctorReport report{seen, names};
  if (arguments.json) {
    print_json(report_json(report), 2);
  } else {
    print_in_words(report);
  }
  arguments.verdict = report.verdict;
  return {};
}

}  // namespace

Command doctor_command() {
  const auto arguments = std::make_shared<DoctorArguments>();
  ClientOptions& client = arguments->observing.client;
  Command command{.name = "doctor",
                  .summary = "Listen for a few seconds, and say why an image generator shows boxes",
                  .example = "repnet doctor --interface eth0 --trust vendors/",
                  .run = [arguments] { return run_doctor(*arguments); },
                  .exit_status = [arguments] { return static_cast<int>(arguments->verdict); }};
  command.option("--seconds", "S", into_seconds(arguments->observing.listening_time),
                 "How long to listen for entities (default: 6)");
  command.flag("--no-search", arguments->skips_search,
               "Do not look at other interfaces, addresses and ports");
  command.flag("--json", arguments->json, "Print the findings as JSON");
  add_type_names_option(command, arguments->type_names);
  command.options_from(option_table(client, arguments->unused_replay), {"stand-ins"});
  add_upstream_options(command, client.upstream);
  command.option(trust_option(client.trust));
  command.limits(client.limits);
  add_network_options(command, client.network);
  return command;
}

}  // namespace repnet::cli
