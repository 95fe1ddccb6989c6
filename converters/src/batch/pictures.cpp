#include "batch/pictures.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <glm/trigonometric.hpp>
#include <set>

#include "batch/run_quietly.hpp"
#include "repnet/detail/metric_name.hpp"
#include "repnet/files.hpp"
#include "repnet/rep_file.hpp"
#include "source/workspace.hpp"

namespace repnet::convert {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t picture_name_digits = 24;

/// A value that plainly moves the joint, in its metric's own unit.
std::optional<float> moved_value(const Joint& joint) {
  if (joint.metric == Metric::position) return joint.rest < 0.5F ? 1 : 0;
  const bool turns = joint.metric >= Metric::azimuth;
  if (!turns && !joint.limits) return std::nullopt;  // Nothing says how far is sensible.
  const float swing = glm::radians(joint.metric == Metric::elevation ? 25.0F : 50.0F);
  if (!joint.limits) return joint.rest + swing;
  const auto [low, high] = *joint.limits;
  const float ahead = turns ? std::min(high, joint.rest + swing) : high;
  const float back = turns ? std::max(low, joint.rest - swing) : low;
  return ahead - joint.rest >= 0.5F * (joint.rest - back) ? ahead : back;
}

/// Moves the parts that an exercise would move. If there are none, it moves the rest.
std::vector<std::string> moving_options(const Description& description) {
  const auto is_driven = [&](const Part& part) {
    const auto index = static_cast<PartIndex>(&part - description.parts.data());
    return part.dis_class != part_class::none ||
           std::ranges::count(description.channels, index, &Channel::part) > 0 ||
           std::ranges::any_of(part.joints, [](const Joint& one) { return one.idle_rate != 0; });
  };
  const bool any_is_driven = std::ranges::any_of(description.parts, is_driven);
  std::vector<std::string> options;
  for (const Part& part : description.parts) {
    if (any_is_driven && !is_driven(part)) continue;
    for (const Joint& joint : part.joints) {
      const std::optional<float> value = moved_value(joint);
      if (!value) continue;
      options.push_back(
          fmt::format("--set={}.{}={:.3f}", part.name, metric_name(joint.metric),
                      joint.metric >= Metric::azimuth ? glm::degrees(*value) : *value));
    }
  }
  return options;
}

/// The limits that bound what the viewer reads, if they are not the usual ones.
std::vector<std::string> limit_options(const Limits& limits) {
  std::vector<std::string> options;
  for (const auto& [name, limit] : {std::pair{"blobs", &Limits::blobs},
                                    {"blob_bytes", &Limits::blob_bytes},
                                    {"description_bytes", &Limits::description_bytes},
                                    {"representation_bytes", &Limits::representation_bytes},
                                    {"decoded_bytes", &Limits::decoded_bytes}}) {
    if (limits.*limit > Limits{}.*limit) {
      options.push_back(fmt::format("--limit={}={}", name, limits.*limit));
    }
  }
  return options;
}

fs::path viewer_for(const BatchOptions& options) {
  if (!options.viewer.empty()) return options.viewer;
  std::error_code ignored;
  fs::path program = options.pack.worker;
  if (program.empty()) program = fs::read_symlink("/proc/self/exe", ignored);
  return program.replace_filename("repnet-view");
}

}  // namespace

Pictures::Pictures(const fs::path& output, const BatchOptions& options)
    : output_{located(output / "_").parent_path()},
      viewer_{viewer_for(options)},
      limits_{options.pack.assemble.limits} {
  if (options.no_pictures) {
    why_none_ = "No pictures were drawn, because --no-pictures was given.";
  } else if (const Result<Bytes> program = read_file(viewer_); !program) {
    why_none_ = fmt::format(
        "Pictures cannot be drawn on this machine, because {} cannot be read; install the "
        "repnet-tools package.",
        viewer_.string());
  } else if (const Result<> made = make_folder(output_ / pictures_folder); !made) {
    why_none_ = "Pictures cannot be saved: " + made.error().message();
  } else {
    viewer_digest_ = Digest::of(*program).hex();
  }
}

ReportPicture Pictures::draw(std::string caption, const BatchEntry& entry,
                             std::vector<std::string> options) const {
  options.push_back(fmt::format("--size={}x{}", picture_width, picture_height));
  const std::string recipe = fmt::format(
      "{} {} {}", viewer_digest_, to_string(entry.report.checksum), fmt::join(options, "\n"));
  const fs::path file =
      fs::path{pictures_folder} /
      (Digest::of(as_bytes(recipe)).hex().substr(0, picture_name_digits) + ".png");
  if (std::error_code ignored; !fs::is_regular_file(output_ / file, ignored)) {
    options.insert(options.begin(), {"render", output_ / entry.output, "-o", output_ / file});
    std::ranges::move(limit_options(limits_), std::back_inserter(options));
    const Result<> drawn = run_quietly(viewer_, std::move(options), limits_.importer_seconds);
    if (!drawn) return {.caption = std::move(caption), .absence = drawn.error().cause};
  }
  return {.caption = std::move(caption), .file = file};
}

void Pictures::add_to(BatchEntry& entry) const {
  if (!why_none_.empty() || entry.status == BatchEntry::Status::failed) return;
  const Result<Representation> vehicle = read_rep(output_ / entry.output, limits_);
  if (!vehicle) {
    entry.pictures = {{.caption = "At rest", .absence = vehicle.error().message()}};
    return;
  }
  entry.pictures = {draw("At rest", entry, {})};
  if (entry.pictures.front().file.empty()) return;

  const Description& description = vehicle->description();
  const std::vector<std::string> moves = moving_options(description);
  entry.pictures.push_back(
      moves.empty() ? ReportPicture{.caption = "Parts moved", .absence = "It has no part to move."}
                    : draw("Parts moved", entry, moves));
  const State& wreck = description.states[description.state_for(appearance::destroyed)];
  entry.pictures.push_back(
      &wreck == &description.states.front()
          ? ReportPicture{.caption = "Destroyed", .absence = "It has no destroyed state."}
          : draw(wreck.derived ? "Destroyed (derived)" : "Destroyed", entry,
                 {"--state=" + wreck.name}));
}

void Pictures::finish(BatchReport& report) const {
  report.why_no_pictures = why_none_;
  if (!why_none_.empty()) return;
  std::set<fs::path> shown;
  std::string first_failure;
  for (const BatchEntry& entry : report.entries) {
    for (const ReportPicture& picture : entry.pictures) {
      if (!picture.file.empty()) shown.insert(picture.file.filename());
      if (first_failure.empty()) first_failure = picture.absence;
    }
  }
  if (shown.empty() && !first_failure.empty()) {
    report.why_no_pictures = "Pictures cannot be drawn on this machine: " + first_failure;
    return;
  }
  for (const fs::directory_entry& entry : list_folder(output_ / pictures_folder)) {
    const fs::path name = entry.path().filename();
    const bool is_ours =
        name.extension() == ".png" && name.stem().native().size() == picture_name_digits;
    if (std::error_code ignored; is_ours && !shown.contains(name)) fs::remove(entry, ignored);
  }
}

}  // namespace repnet::convert
