#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "batch/pictures.hpp"
#include "repnet/text.hpp"
#include "source/workspace.hpp"

namespace repnet::convert {
namespace {

constexpr std::string_view page_head = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="script-src 'none'; object-src 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>repnet conversion report</title>
<style>
:root { color-scheme: light dark; --bad: #d6453d; --doubt: #c98a12; --good: #3d9a5b; }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 1260px; margin: 1.5em auto; padding: 0 1em; }
section, .notice { border-left: 5px solid var(--good); padding: 0.1em 0 0.1em 1em; margin: 1.6em 0; }
.failed { border-color: var(--bad); }
.warned, .notice { border-color: var(--doubt); }
h2 { font-size: 1.15em; margin: 0; }
h2, li, p { overflow-wrap: anywhere; }
p, ul { margin: 0.4em 0; }
.pictures { display: grid; grid-template-columns: repeat(auto-fill, minmax(300px, 1fr)); gap: 10px; }
figure { margin: 0; }
img, .absent { width: 100%; height: auto; aspect-ratio: 8 / 5; background: #8882; display: grid; }
.absent { place-items: center; text-align: center; box-sizing: border-box; padding: 1em; }
figcaption, .facts, .remedy, summary { opacity: 0.75; }
code { background: #8883; border-radius: 3px; padding: 0 0.3em; }
</style>
</head>
<body>
<h1>Conversion report</h1>
)";

/// Worst first: a vehicle of the wrong size or heading is useless, and one that lacks a feature is
/// only plainer.
constexpr std::array kinds_by_gravity{
    loss::implausible_size, loss::doubtful_axes,   loss::missing_texture, loss::bad_geometry,
    loss::doubtful_joint,   loss::missing_file,    loss::dropped_node,    loss::unused_setting,
    loss::dropped_frames,   loss::dropped_feature, loss::scaled_texture,  loss::dropped_lines};

std::size_t gravity_rank(const Warning& warning) {
  return std::ranges::find(kinds_by_gravity, warning.kind) - kinds_by_gravity.begin();
}

/// Lower for a vehicle that needs looking at sooner.
std::vector<std::size_t> review_rank(const BatchEntry& entry) {
  if (entry.status == BatchEntry::Status::failed) return {};
  std::vector<std::size_t> ranks{kinds_by_gravity.size() + 1};
  for (const Warning& warning : entry.report.warnings) ranks.push_back(gravity_rank(warning));
  std::ranges::sort(ranks);
  return ranks;
}

/// Safe in an element and in a quoted attribute.
std::string escaped(std::string_view text) {
  std::string html;
  for (const char letter : printable(text)) {
    const bool is_markup = std::string_view{"&<>\"'"}.find(letter) != std::string_view::npos;
    html += is_markup ? fmt::format("&#{};", static_cast<int>(letter)) : std::string{letter};
  }
  return html;
}

std::string problem_html(std::string_view kind, const auto& problem) {
  return fmt::format("<li><code>{}</code> {}: {}; <span class=\"remedy\">{}</span></li>\n",
                     escaped(kind), escaped(problem.file), escaped(problem.cause),
                     escaped(problem.remedy));
}

std::string warnings_html(std::vector<Warning> warnings) {
  if (warnings.empty()) return {};
  std::ranges::stable_sort(warnings, {}, gravity_rank);
  std::string html = "<ul>\n";
  for (const Warning& warning : warnings) html += problem_html(warning.kind, warning);
  return html + "</ul>\n";
}

std::string pictures_html(const BatchEntry& entry) {
  std::string html = "<div class=\"pictures\">\n";
  for (const auto& [caption, file, absence] : entry.pictures) {
    const std::string content =
        file.empty()
            ? fmt::format(R"(<div class="absent">{}</div>)", escaped(absence))
            : fmt::format(R"(<img src="{}" alt="{}" width="{}" height="{}" loading="lazy">)",
                          escaped(file.string()), escaped(caption), picture_width, picture_height);
    html +=
        fmt::format("<figure>{}<figcaption>{}</figcaption></figure>\n", content, escaped(caption));
  }
  return html + "</div>\n";
}

std::string facts_html(const BatchEntry& entry) {
  const PackReport& report = entry.report;
  std::string facts = fmt::format("{}: {:.1f} m long, {:.1f} m wide and {:.1f} m high; {}",
                                  entry.output.string(), report.extent_m.x, report.extent_m.y,
                                  report.extent_m.z, format_bytes(report.bytes));
  for (const EntityType& type : report.entity_types) facts += "; type " + to_string(type);
  return fmt::format("<p class=\"facts\">{}</p>\n", escaped(facts));
}

std::string details_html(const PackReport& report) {
  std::string html = "<details><summary>States, parts and notes</summary><ul>\n";
  const auto add = [&](const std::string& line) { html += "<li>" + escaped(line) + "</li>\n"; };
  for (const PackReport::StateSummary& state : report.states) {
    add(fmt::format("State {}, from {}: {} triangles{}", state.name, state.origin, state.triangles,
                    state.infrared ? ", with an infrared skin" : ""));
  }
  std::vector<std::string> parts;
  parts.reserve(report.parts.size());
  for (const PackReport::PartSummary& part : report.parts) {
    parts.push_back(fmt::format("{} ({})", part.name, part.dis_class));
  }
  if (!parts.empty()) add(fmt::format("Parts and their classes: {}", fmt::join(parts, ", ")));
  std::ranges::for_each(report.notes, add);
  return html + "</ul></details>\n";
}

std::string entry_html(const BatchEntry& entry, bool has_pictures) {
  const std::string heading = fmt::format("<h2>{}</h2>\n", escaped(entry.source.string()));
  if (entry.status == BatchEntry::Status::failed) {
    return fmt::format("<section class=\"failed\">\n{}<ul>{}</ul>\n</section>\n", heading,
                       problem_html("failed", entry.error));
  }
  return fmt::format("<section class=\"{}\">\n{}{}{}{}{}</section>\n",
                     entry.report.warnings.empty() ? "clean" : "warned", heading, facts_html(entry),
                     has_pictures ? pictures_html(entry) : "", warnings_html(entry.report.warnings),
                     details_html(entry.report));
}

}  // namespace

std::string to_html(const BatchReport& report) {
  std::multimap<std::vector<std::size_t>, const BatchEntry*> by_rank;
  std::size_t warned = 0;
  for (const BatchEntry& entry : report.entries) {
    by_rank.emplace(review_rank(entry), &entry);
    warned += entry.report.warnings.empty() ? 0 : 1;
  }
  const std::size_t failed = report.count(BatchEntry::Status::failed);
  std::string html{page_head};
  html += fmt::format("<p>{} failed, {} with warnings and {} without. The worst come first.</p>\n",
                      failed, warned, report.entries.size() - failed - warned);
  if (!report.why_no_pictures.empty()) {
    html += fmt::format("<p class=\"notice\">{}</p>\n", escaped(report.why_no_pictures));
  }
  if (!report.warnings.empty()) {
    html += fmt::format("<div class=\"notice\">{}</div>\n", warnings_html(report.warnings));
  }
  for (const auto& [rank, entry] : by_rank) {
    html += entry_html(*entry, report.why_no_pictures.empty());
  }
  return html + "</body>\n</html>\n";
}

}  // namespace repnet::convert
