#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "repnet/convert/batch.hpp"
#include "repnet/text.hpp"

namespace repnet::convert {
namespace {

using Json = nlohmann::ordered_json;
using Status = BatchEntry::Status;

template <class Items, class Describe>
auto each(const Items& items, Describe describe) {
  std::vector<decltype(describe(*items.begin()))> described;
  described.reserve(items.size());
  for (const auto& item : items) described.push_back(describe(item));
  return described;
}

std::vector<std::string> type_names(const PackReport& report) {
  return each(report.entity_types, [](const EntityType& type) { return to_string(type); });
}

bool has_warnings(const BatchEntry& entry) {
  return !entry.report.warnings.empty();
}

void add_line(std::string& text, std::string_view label, std::string_view content) {
  text += fmt::format("  {:<9}{}\n", label, printable(content));
}

void add_kept(std::string& text, const PackReport& report) {
  add_line(
      text, "type",
      report.entity_types.empty() ? "none" : fmt::to_string(fmt::join(type_names(report), ", ")));
  add_line(text, "size",
           fmt::format("{:.1f} x {:.1f} x {:.1f} m; textures {}; {}; checksum {}",
                       report.extent_m.x, report.extent_m.y, report.extent_m.z, report.textures,
                       format_bytes(report.bytes), to_string(report.checksum)));
  for (const PackReport::StateSummary& state : report.states) {
    add_line(
        text, "state",
        fmt::format("{}: {} triangles; levels {} ({} from the source){}{}", state.name,
                    state.triangles, state.levels, state.source_levels,
                    state.infrared ? "; infrared skin" : "", state.derived ? "; derived" : ""));
  }
  const auto parts = each(report.parts, [](const PackReport::PartSummary& part) {
    return fmt::format("{} ({})", part.name, part.dis_class);
  });
  if (!parts.empty()) add_line(text, "parts", fmt::to_string(fmt::join(parts, ", ")));
  if (report.degenerate_triangles + report.repeated_triangles + report.non_finite_triangles > 0) {
    add_line(text, "dropped",
             fmt::format("of {} triangles, {} degenerate, {} repeated and {} not finite",
                         report.source_triangles, report.degenerate_triangles,
                         report.repeated_triangles, report.non_finite_triangles));
  }
  for (const std::string& note : report.notes) add_line(text, "note", note);
}

std::string entry_text(const BatchEntry& entry, Detail detail) {
  std::string text = printable(entry.source.string());
  if (entry.status == Status::failed) {
    return fmt::format("{}: failed\n  error    {}\n", text, entry.error.message());
  }
  text += fmt::format(" -> {}: {}\n", printable(entry.output.string()), to_string(entry.status));
  if (detail == Detail::everything) add_kept(text, entry.report);
  for (const Warning& warning : entry.report.warnings) {
    text += fmt::format("  warning  {}\n", warning.message());
  }
  return text;
}

Json problem_json(std::string_view kind, const auto& problem) {
  return {{"kind", kind},
          {"file", to_utf8(problem.file)},
          {"cause", to_utf8(problem.cause)},
          {"remedy", to_utf8(problem.remedy)}};
}

Json warning_json(const Warning& warning) {
  return problem_json(warning.kind, warning);
}

Json state_json(const PackReport::StateSummary& state) {
  return {{"name", to_utf8(state.name)},
          {"origin", to_utf8(state.origin)},
          {"derived", state.derived},
          {"infrared", state.infrared},
          {"triangles", state.triangles},
          {"levels", state.levels},
          {"source_levels", state.source_levels}};
}

Json part_json(const PackReport::PartSummary& part) {
  return {{"name", to_utf8(part.name)}, {"class", part.dis_class}, {"origin", part.origin}};
}

Json entry_json(const BatchEntry& entry) {
  Json json{{"source", to_utf8(entry.source.string())}, {"status", to_string(entry.status)}};
  if (entry.status == Status::failed) {
    json["error"] = problem_json(to_string(entry.error.code), entry.error);
    return json;
  }
  const PackReport& report = entry.report;
  const auto to_millimetres = [](double metres) { return std::round(metres * 1000) / 1000; };
  json["output"] = to_utf8(entry.output.string());
  json["name"] = to_utf8(report.name);
  json["entity_types"] = type_names(report);
  json["checksum"] = to_string(report.checksum);
  json["bytes"] = report.bytes;
  json["extent_m"] =
      each(std::array{report.extent_m.x, report.extent_m.y, report.extent_m.z}, to_millimetres);
  json["textures"] = report.textures;
  json["states"] = each(report.states, state_json);
  json["parts"] = each(report.parts, part_json);
  json["triangles"] = {{"source", report.source_triangles},
                       {"degenerate", report.degenerate_triangles},
                       {"repeated", report.repeated_triangles},
                       {"non_finite", report.non_finite_triangles}};
  json["notes"] = each(report.notes, to_utf8);
  json["warnings"] = each(report.warnings, warning_json);
  json["files"] = each(report.files_read, [](const auto& file) { return to_utf8(file.string()); });
  json["pictures"] = Json::array();
  for (const ReportPicture& picture : entry.pictures) {
    if (picture.file.empty()) continue;
    json["pictures"].push_back({{"caption", to_utf8(picture.caption)}, {"file", picture.file}});
  }
  return json;
}

}  // namespace

std::string_view to_string(Status status) noexcept {
  if (status == Status::converted) return "converted";
  return status == Status::unchanged ? "unchanged" : "failed";
}

std::size_t BatchReport::count(Status status) const noexcept {
  return std::ranges::count(entries, status, &BatchEntry::status);
}

std::string to_text(const BatchReport& report, Detail detail) {
  std::string text;
  for (const BatchEntry& entry : report.entries) {
    if (detail == Detail::everything || entry.status == Status::failed || has_warnings(entry)) {
      text += entry_text(entry, detail) + "\n";
    }
  }
  for (const Warning& warning : report.warnings) text += "warning: " + warning.message() + "\n";
  if (!report.warnings.empty()) text += "\n";
  const auto untyped = std::ranges::count_if(report.entries, [](const BatchEntry& entry) {
    return entry.status != Status::failed && entry.report.entity_types.empty();
  });
  return text +
         fmt::format(
             "{} converted, {} unchanged, {} failed; {} with warnings, {} with no entity type\n",
             report.count(Status::converted), report.count(Status::unchanged),
             report.count(Status::failed), std::ranges::count_if(report.entries, has_warnings),
             untyped);
}

std::string to_json(const BatchReport& report) {
  Json json;
  for (const Status status : {Status::converted, Status::unchanged, Status::failed}) {
    json[std::string{to_string(status)}] = report.count(status);
  }
  json["warnings"] = each(report.warnings, warning_json);
  json["vehicles"] = each(report.entries, entry_json);
  return json.dump(2) + "\n";
}

}  // namespace repnet::convert
