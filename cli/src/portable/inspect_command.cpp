#include <fmt/format.h>
#include <fmt/ranges.h>

#include <memory>

#include "common/type_names_option.hpp"
#include "portable/commands.hpp"
#include "portable/description_words.hpp"
#include "portable/feature_summary.hpp"
#include "portable/figures.hpp"
#include "portable/json.hpp"
#include "portable/signature_summary.hpp"
#include "repnet/appearance_fields.hpp"
#include "repnet/detail/metric_name.hpp"
#include "repnet/rep_file.hpp"
#include "repnet/text.hpp"
#include "repnet/try.hpp"
#include "repnet/type_names.hpp"

namespace repnet::cli {
namespace {

struct InspectArguments {
  std::filesystem::path file;
  std::filesystem::path type_names;
  bool json = false;
  Limits limits;
};

Json vector_json(const glm::vec3& vector) {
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
  for (const BlobIndex map : level.maps) bytes += description.blobs[at(map)].size;
  return bytes;
}

template <class Item, class Describe>
Json listed(const std::vector<Item>& items, Describe describe) {
  Json list = Json::array();
  for (const Item& item : items) list.push_back(describe(item));
  return list;
}

Json joint_json(const Joint& joint) {
  Json limits;
  if (joint.limits) {
    limits = {{"min", rounded(joint.limits->min, 6)}, {"max", rounded(joint.limits->max, 6)}};
  }
  return {{"metric", metric_name(joint.metric)},
          {"kind", joint.kind == Joint::Kind::turn ? "turn" : "slide"},
          {"axis", vector_json(joint.axis)},
          {"scale", rounded(joint.scale, 6)},
          {"rest", rounded(joint.rest, 6)},
          {"limits", limits},
          {"idle_rate", rounded(joint.idle_rate, 6)}};
}

Json condition_json(const Condition& condition) {
  return {{"mask", condition.mask}, {"value", condition.value}, {"text", in_words(condition)}};
}

Json as_json(const Representation& representation, const TypeNames& names) {
  const Description& description = representation.description();
  const auto level = [&](const Level& one) -> Json {
    return {{"triangles", one.triangles},
            {"error_m", rounded(one.error_m, 6)},
            {"textures", one.textures.size()},
            {"maps", one.maps.size()},
            {"bytes", bytes_of(one, description)}};
  };
  const auto state = [&](const State& one) -> Json {
    return {{"name", one.name},
            {"derived", one.derived},
            {"when", listed(one.when, condition_json)},
            {"priority", one.priority},
            {"levels", listed(one.levels, level)},
            {"infrared_levels", listed(one.infrared_levels, level)}};
  };
  const auto part = [&](const Part& one) -> Json {
    return {{"name", one.name},
            {"class", one.dis_class},
            {"parent", one.parent ? Json(description.parts[at(*one.parent)].name) : Json{}},
            {"pivot_m", vector_json(one.pivot)},
            {"joints", listed(one.joints, joint_json)}};
  };
  const auto channel = [](const Channel& one) -> Json {
    return {{"name", one.name}, {"number", one.number}, {"unit", one.unit}};
  };
  const auto emission = [](const SignatureSummary& one) -> Json {
    return {{"kind", one.kind},
            {"name", one.name},
            {"derived", one.derived},
            {"when", listed(one.when, condition_json)}};
  };
  const auto feature = [&](const FeatureSummary& one) -> Json {
    const auto named = [&](const Condition& condition) -> Json {
      return {{"mask", condition.mask},
              {"value", condition.value},
              {"text", appearance::describe(condition, description.conditions_type())}};
    };
    return {{"kind", one.kind},
            {"name", one.name},
            {"detail", one.detail},
            {"when", listed(one.when, named)}};
  };
  const Json types =
      listed(description.entity_types, [](const auto& one) { return to_string(one); });
  const auto name_of = [&](const EntityType& one) { return names.name_of(one); };
  return {{"checksum", to_string(representation.checksum())},
          {"digest", to_string(representation.root.json().digest())},
          {"name", description.name},
          {"version", description.version},
          {"vendor", description.vendor},
          {"licence", description.licence},
          {"entity_type", types.empty() ? Json{} : types.front()},
          {"entity_types", types},
          {"entity_type_names", listed(description.entity_types, name_of)},
          {"bytes", representation.root.total_bytes()},
          {"blobs", description.blobs.size()},
          {"first_picture_bytes", first_picture_bytes(representation, 0)},
          {"extent_m", vector_json(extent_of(description))},
          {"parts", listed(description.parts, part)},
          {"channels", listed(description.channels, channel)},
          {"emissions", listed(summarise_signatures(description), emission)},
          {"features", listed(summarise_features(description), feature)},
          {"bones", description.bones},
          {"states", listed(description.states, state)}};
}

void print_field(std::string_view name, std::string_view value) {
  if (!value.empty()) fmt::print("  {:<15}{}\n", name, printable(value));
}

void print_conditions(std::string_view indent, const std::vector<Condition>& conditions) {
  for (const Condition& condition : conditions) {
    fmt::print("{}{} {}\n", indent, &condition == conditions.data() ? "when" : "or",
               in_words(condition));
  }
}

void print_levels(const std::vector<Level>& levels, const Description& description) {
  fmt::print("  level  triangles      error  textures  maps       size\n");
  for (std::size_t i = 0; i < levels.size(); ++i) {
    fmt::print("  {:>5}{:>11}{:>9.3f} m{:>10}{:>6}{:>11}\n", i, levels[i].triangles,
               levels[i].error_m, levels[i].textures.size(), levels[i].maps.size(),
               format_bytes(bytes_of(levels[i], description)));
  }
}

void print_state(const State& state, const Description& description) {
  const std::string heading =
      printable("State " + state.name) + (state.derived ? " (derived)" : "");
  fmt::print("\n{}\n", heading);
  print_conditions("  ", state.when);
  if (!state.when.empty()) {
    fmt::print("  priority {}\n", state.priority);
  } else if (&state == description.states.data()) {
    fmt::print("  when no other state is selected\n");
  } else {
    fmt::print("  no appearance selects it\n");
  }
  print_levels(state.levels, description);
  if (state.infrared_levels.empty()) return;
  fmt::print("\n{}, infrared skin\n", heading);
  print_levels(state.infrared_levels, description);
}

void print_text(const Representation& representation, const TypeNames& names) {
  const Description& description = representation.description();
  const glm::vec3 extent = extent_of(description);
  fmt::print("{}\n", printable(description.name));
  print_field("checksum", to_string(representation.checksum()));
  if (description.entity_types.empty())
    print_field("entity type", "none, so it is found by checksum alone");
  for (const EntityType& type : description.entity_types)
    print_field("entity type", names.label(type));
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
    print_field("part", line + ", pivot " + in_words(part.pivot));
    for (const Joint& joint : part.joints) print_field("  joint", in_words(joint));
  }
  for (const Channel& channel : description.channels) {
    print_field("channel", fmt::format("{}, number {}, {} to {} {}", channel.name, channel.number,
                                       channel.range.min, channel.range.max, channel.unit));
  }
  for (const auto& one : summarise_signatures(description)) {
    print_field(one.kind, one.line());
    print_conditions("                   ", one.when);
  }
  for (const FeatureSummary& one : summarise_features(description)) {
    std::string line = one.name + ", " + one.detail;
    for (const Condition& condition : one.when)
      line += (&condition == one.when.data() ? "; when " : "; or ") +
              appearance::describe(condition, description.conditions_type());
    print_field(one.kind, line);
  }
  for (const State& state : description.states) print_state(state, description);
}

Result<> run_inspect(const InspectArguments& arguments) {
  REPNET_TRY(const Representation representation, read_rep(arguments.file, arguments.limits));
  REPNET_TRY(const TypeNames names, TypeNames::read(arguments.type_names));
  arguments.json ? print_json(as_json(representation, names), 2)
                 : print_text(representation, names);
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
  add_type_names_option(command, arguments->type_names);
  command.limits(arguments->limits);
  return command;
}

}  // namespace repnet::cli
