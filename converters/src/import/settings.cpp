#include "import/settings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "import/part_kinds.hpp"
#include "import/setting_readers.hpp"
#include "repnet/appearance_fields.hpp"
#include "repnet/text.hpp"
#include "repnet/try.hpp"
#include "source/names.hpp"
#include "source/workspace.hpp"

namespace repnet::convert {
namespace {

Result<Metric> parse_metric(std::string_view text) {
  return choose<Metric>(text, {{"azimuth", Metric::azimuth},
                               {"elevation", Metric::elevation},
                               {"rotation", Metric::rotation},
                               {"position", Metric::position},
                               {"extension", Metric::extension},
                               {"x", Metric::x},
                               {"y", Metric::y},
                               {"z", Metric::z}});
}

Result<Joint::Kind> parse_joint_kind(std::string_view text) {
  return choose<Joint::Kind>(text, {{"turn", Joint::Kind::turn}, {"slide", Joint::Kind::slide}});
}

void read_model(TomlTable& table, Settings& settings) {
  table.require("file", "a line such as file = \"tank.flt\"");
  settings.model = read_file_name(table, "file").value_or(FileSetting{});
  PackOptions& options = settings.options;
  options.metres_per_unit = table.parsed("units", parse_units);
  options.up = table.parsed("up", parse_axis);
  options.forward = table.parsed("forward", parse_axis);
  settings.origin = table.triple("origin");
  settings.anchor = table.triple("anchor");
  options.exclude = table.texts("exclude");
  for (const std::string& kind : table.texts("accept")) {
    options.accept.push_back(table.checked("accept", parse_warning_kind(kind)).value_or(""));
  }
  options.no_siblings = !table.flag("siblings").value_or(true);
  settings.derive_states = table.flag("derive_states").value_or(true);
}

StateSetting read_state(TomlTable& table, WhenReader& when) {
  StateSetting state{.name = read_name(table),
                     .where = table.where(),
                     .file = read_file_name(table, "file"),
                     .infrared = read_file_name(table, "infrared"),
                     .show = table.texts("show"),
                     .hide = table.texts("hide"),
                     .priority = table.number<std::int32_t>("priority", -1000, 1000),
                     .skip = table.flag("skip").value_or(false)};
  state.when = when.read_for_platform(table);
  return state;
}

/// @param unit The joint's, in those of the table.
void read_goals(TomlTable& table, WhenReader& reader, float unit, Joint& joint) {
  const std::optional<std::vector<Condition>> when = reader.read(table);
  const std::optional<float> to = table.number<float>("to");
  const std::optional<float> from = table.number<float>("from");
  read_into(table, "seconds", joint.travel_s, 0, 3600);
  if (to || from) table.require("when", "the condition that it follows, as in when = \"hatch\"");
  if (!when) return;

  const std::optional<Range> travel =
      joint.metric == Metric::position ? joint.limits.value_or(Range{0, 1}) : joint.limits;
  if (!travel) table.require("to", "the value that it goes to, as in to = 110");
  const auto [min, max] = travel.value_or(Range{});
  const float far_end = max - joint.rest >= joint.rest - min ? max : min;
  const bool holds_at_rest = any_holds(*when, appearance::at_rest(reader.type()));
  joint.goals = {{*when, to ? *to * unit : holds_at_rest ? joint.rest : far_end}};
  if (from || holds_at_rest) joint.goals.push_back({{Condition{}}, from ? *from * unit : far_end});
}

JointSetting read_joint(TomlTable& table, WhenReader& when) {
  table.require("metric", "a line such as metric = \"azimuth\"");
  Joint joint = Joint::standard(table.parsed("metric", parse_metric).value_or(Metric::azimuth));
  const float unit = joint.kind == Joint::Kind::turn ? glm::radians(1.0F) : 1;
  joint.kind = table.parsed("kind", parse_joint_kind).value_or(joint.kind);
  const float motion_unit = joint.kind == Joint::Kind::turn ? glm::radians(1.0F) : 1;
  joint.scale = table.number<float>("scale").value_or(1) * motion_unit / unit;
  joint.rest = table.number<float>("rest").value_or(0) * unit;
  joint.idle_rate = table.number<float>("idle_rate").value_or(0) * unit;
  const std::optional<float> min = table.number<float>("min");
  const std::optional<float> max = table.number<float>("max", min.value_or(-1e9F));
  if (min) table.require("max", "max beside min");
  if (max) table.require("min", "min beside max");
  if (min && max) joint.limits = Range{*min * unit, *max * unit};
  joint.per_metre = table.number<float>("per_metre").value_or(0) * unit;
  read_goals(table, when, unit, joint);
  return {joint, table.direction("axis")};
}

PartSetting read_part(TomlTable& table, WhenReader& when) {
  PartSetting part{.name = read_name(table),
                   .where = table.where(),
                   .nodes = table.texts("nodes"),
                   .dis_class = table.parsed("class", parse_part_class),
                   .parent = table.text("parent"),
                   .pivot = table.triple("pivot"),
                   .fixed = table.flag("fixed").value_or(false),
                   .is_track = table.flag("track").value_or(false)};
  if (part.nodes.empty()) part.nodes = {part.name};
  table.each("joint", [&](TomlTable& joint) { part.joints.push_back(read_joint(joint, when)); });
  return part;
}

ChannelSetting read_channel(TomlTable& table, const std::vector<ChannelSetting>& earlier) {
  Channel channel{.name = read_name(table), .unit = table.text("unit").value_or("")};
  channel.number = table.number<std::uint32_t>("number", 0, Channel::max_count - 1)
                       .value_or(earlier.empty() ? 0 : earlier.back().channel.number + 1);
  for (const ChannelSetting& other : earlier) {
    if (other.channel.number != channel.number) continue;
    table.fail("number", fmt::format("channel '{}' has this number too", other.channel.name),
               "give each channel a number of its own");
  }
  Range& range = channel.range;
  range.min = table.number<float>("min").value_or(0);
  range.max = table.number<float>("max", range.min).value_or(range.min + 1);
  channel.initial = table.number<float>("initial", range.min, range.max).value_or(range.min);
  return {channel, table.where(), table.text("part")};
}

MarkingSetting read_marking(TomlTable& table) {
  table.require("position", "a line such as position = [1.8, 0, 1.2]");
  table.require("direction", "the way that it faces, as in direction = [1, 0, 0]");
  MarkingSetting setting{.where = table.where(),
                         .part = table.text("part"),
                         .position = table.triple("position").value_or(glm::dvec3{0}),
                         .direction = table.direction("direction").value_or(glm::dvec3{1}),
                         .up = table.direction("up")};
  Marking& marking = setting.marking;
  marking.height_m = table.number<float>("height_m", 0.001, 100).value_or(marking.height_m);
  marking.colour = read_colour(table, marking.colour);
  return setting;
}

Settings read_root(TomlTable& root, const PackOptions& overrides) {
  Settings settings;
  settings.options.name = root.text("name").value_or("");
  settings.version = root.text("version").value_or("");
  settings.vendor = root.text("vendor").value_or("");
  settings.licence = root.text("licence").value_or("");
  Words types = root.texts("entity_type");
  if (types.size() > 1 && whole_number(types[0])) types = {fmt::to_string(fmt::join(types, "."))};
  for (const std::string& text : types) {
    const auto type = root.checked("entity_type", EntityType::parse(text));
    if (type) settings.options.entity_types.push_back(*type);
  }
  const std::vector<EntityType>& given =
      overrides.entity_types.empty() ? settings.options.entity_types : overrides.entity_types;
  if (std::ranges::count(root.keys(), "posture") > 0)
    settings.type = EntityType{.kind = 3, .domain = 1};
  if (!given.empty()) settings.type = given.front();
  WhenReader when{settings.type.value_or(EntityType{})};

  root.require("model", "a table [model] with a line such as file = \"tank.flt\"");
  root.each("model", [&](TomlTable& table) { read_model(table, settings); });
  root.each("state",
            [&](TomlTable& table) { add_unique(table, read_state(table, when), settings.states); });
  root.each("part",
            [&](TomlTable& table) { add_unique(table, read_part(table, when), settings.parts); });
  root.each("channel", [&](TomlTable& table) {
    settings.channels.push_back(read_channel(table, settings.channels));
  });
  root.each("marking", [&](TomlTable& table) { settings.markings.push_back(read_marking(table)); });
  settings.signatures = read_signatures(root, when);
  settings.features = read_features(root, when);
  if (when.is_used()) settings.type = when.type();
  return settings;
}

}  // namespace

Names read_names(TomlTable& table, std::string_view key) {
  return {table.texts(key), table.where(key)};
}

Names read_one_name(TomlTable& table, std::string_view key) {
  const std::optional<std::string> name = table.text(key);
  return {name ? Words{*name} : Words{}, table.where(key)};
}

void read_into(TomlTable& table, std::string_view key, float& value, double min, double max) {
  value = table.number<float>(key, min, max).value_or(value);
}

std::optional<FileSetting> read_file_name(TomlTable& table, std::string_view key) {
  const std::optional<std::string> name = table.file_name(key);
  if (!name) return std::nullopt;
  return FileSetting{
      .name = *name, .folder = located(table.file()).parent_path(), .where = table.where(key)};
}

std::string read_name(TomlTable& table) {
  table.require("name", "a line such as name = \"turret\"");
  return table.text("name").value_or("");
}

glm::vec3 read_colour(TomlTable& table, const glm::vec3& usual, std::string_view key) {
  const glm::vec3 colour = table.triple(key).value_or(usual);
  if (glm::clamp(colour, 0.0F, 1.0F) != colour) {
    table.fail(key, "the colour is out of range", "give red, green and blue from 0 to 1");
  }
  return colour;
}

Result<Settings> read_settings(const std::filesystem::path& file, const PackOptions& overrides) {
  Settings settings;
  REPNET_CHECK(
      TomlTable::read_file(file, [&](TomlTable& root) { settings = read_root(root, overrides); }));
  return settings;
}

}  // namespace repnet::convert
