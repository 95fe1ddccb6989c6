#include <fmt/format.h>

#include <memory>

#include "front/commands.hpp"
#include "front/figures.hpp"
#include "front/json.hpp"
#include "front/signature_summary.hpp"
#include "repnet/rep_file.hpp"
#include "repnet/text.hpp"
#include "repnet/try.hpp"

namespace repnet::cli {
namespace {

struct InspectArguments {
  std::filesystem::path file;
  bool json = false;
  Limits limits;
};

Json in_metres(const glm::vec3& vector) {
  return {rounded(vector.x, 4), rounded(vector.y, 4), rounded(vector.z, 4)};
}

/// Length, width and height.
glm::vec3 extent_of(const Description& description) {
  const glm::vec3 size = description.bounds.size();
  return {size.z, size.x, size.y};
}

std::uint64_t bytes_of(const Level& level, const Description& description) {
  std::uint64_t bytes = description.blobs[at(level.mesh)].size;
  for (const BlobIndex texture : level.textures) bytes += description.blobs[at(texture)].size;
  return bytes;
}

std::vector<std::string> type_names(const Description& description) {
  std::vector<std::string> names;
  names.reserve(description.entity_types.size());
  for (const EntityType& type : description.entity_types) names.push_back(to_string(type));
  return names;
}

template <class Item, class Describe>
Json listed(const std::vector<Item>& items, Describe describe) {
  Json list = Json::array();
  for (const Item& item : items) list.push_back(describe(item));
  return list;
}

Json as_json(const Representation& representation) {
  const Description& description = representation.description();
  const auto level = [&](const Level& one) -> Json {
    return {{"triangles", one.triangles},
            {"error_m", rounded(one.error_m, 6)},
            {"textures", one.textures.size()},
            {"bytes", bytes_of(one, description)}};
  };
  const auto state = [&](const State& one) -> Json {
    return {{"name", one.name},
            {"derived", one.derived},
            {"levels", listed(one.levels, level)},
            {"infrared_levels", listed(one.infrared_levels, level)}};
  };
  const auto part = [&](const Part& one) -> Json {
    return {{"name", one.name},
            {"class", one.dis_class},
            {"parent", one.parent ? Json(description.parts[at(*one.parent)].name) : Json{}},
            {"pivot_m", in_metres(one.pivot)}};
  };
  const auto channel = [](const Channel& one) -> Json {
    return {{"name", one.name}, {"number", one.number}, {"unit", one.unit}};
  };
  const auto emission = [](const SignatureSummary& one) -> Json {
    return {{"kind", one.kind}, {"name", one.name}, {"derived", one.derived}};
  };
  const std::vector<std::string> types = type_names(description);
  return {{"checksum", to_string(representation.checksum())},
          {"digest", to_string(representation.root.json().digest())},
          {"name", description.name},
          {"version", description.version},
          {"vendor", description.vendor},
          {"licence", description.licence},
          {"entity_type", types.empty() ? Json{} : Json(types.front())},
          {"entity_types", types},
          {"bytes", representation.root.total_bytes()},
          {"blobs", description.blobs.size()},
          {"first_picture_bytes", first_picture_bytes(representation, 0)},
          {"extent_m", in_metres(extent_of(description))},
          {"parts", listed(description.parts, part)},
          {"channels", listed(description.channels, channel)},
          {"emissions", listed(summarise_signatures(description), emission)},
          {"states", listed(description.states, state)}};
}

void print_field(std::string_view name, std::string_view value) {
  if (!value.empty()) fmt::print("  {:<15}{}\n", name, printable(value));
}

void print_levels(std::string_view heading, const std::vector<Level>& levels,
                  const Description& description) {
  if (levels.empty()) return;
  fmt::print("\n{}\n  level  triangles      error  textures       size\n", printable(heading));
  for (std::size_t i = 0; i < levels.size(); ++i) {
    fmt::print("  {:>5}{:>11}{:>9.3f} m{:>10}{:>11}\n", i, levels[i].triangles, levels[i].error_m,
               levels[i].textures.size(), format_bytes(bytes_of(levels[i], description)));
  }
}

void print_text(const Representation& representation) {
  const Description& description = representation.description();
  const glm::vec3 extent = extent_of(description);
  fmt::print("{}\n", printable(description.name));
  print_field("checksum", to_string(representation.checksum()));
  print_field("entity type", description.entity_types.empty()
                                 ? "none, so it is found by checksum alone"
                                 : fmt::to_string(fmt::join(type_names(description), ", ")));
  print_field("version", description.version);
  print_field("vendor", description.vendor);
  print_field("licence", description.licence);
  print_field("extent", fmt::format("{:.2f} m long, {:.2f} m wide, {:.2f} m high", extent.x,
                                    extent.y, extent.z));
  print_field("size", fmt::format("{} in {}", format_bytes(representation.root.total_bytes()),
                                  counted(description.blobs.size(), "blob")));
  print_field("first picture", format_bytes(first_picture_bytes(representation, 0)));
  for (const Part& part : description.parts) {
    std::string line = part.name;
    if (part.dis_class != part_class::none) line += fmt::format(", class {}", part.dis_class);
    if (part.parent) line += ", on " + description.parts[at(*part.parent)].name;
    print_field("part", line);
  }
  for (const Channel& channel : description.channels) {
    print_field("channel", fmt::format("{}, number {}, {} to {} {}", channel.name, channel.number,
                                       channel.range.min, channel.range.max, channel.unit));
  }
  for (const auto& one : summarise_signatures(description)) print_field(one.kind, one.line());
  for (const State& state : description.states) {
    const std::string heading = "State " + state.name + (state.derived ? " (derived)" : "");
    print_levels(heading, state.levels, description);
    print_levels(heading + ", infrared skin", state.infrared_levels, description);
  }
}

Result<> run_inspect(const InspectArguments& arguments) {
  REPNET_TRY(const Representation representation, read_rep(arguments.file, arguments.limits));
  arguments.json ? print_json(as_json(representation), 2) : print_text(representation);
  return {};
}

}  // namespace

Command inspect_command() {
  const auto arguments = std::make_shared<InspectArguments>();
  Command command{.name = "inspect",
                  .summary = "Show what a .rep file holds",
                  .example = "repnet inspect t72.rep --json",
                  .run = [arguments] { return run_inspect(*arguments); }};
  command.argument("FILE", into(arguments->file), "A .rep file").required();
  command.flag("--json", arguments->json, "Print JSON");
  command.limits(arguments->limits);
  return command;
}

}  // namespace repnet::cli
