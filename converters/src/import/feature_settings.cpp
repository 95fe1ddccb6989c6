#include "import/feature_settings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "import/part_kinds.hpp"
#include "import/setting_readers.hpp"
#include "repnet/appearance_fields.hpp"
#include "source/names.hpp"

namespace repnet::convert {
namespace {

SwitchSetting read_switch_setting(TomlTable& table, WhenReader& when) {
  SwitchSetting setting{read_name(table), when.require(table), read_names(table, "nodes")};
  if (setting.nodes.list.empty()) setting.nodes.list = {setting.name};
  return setting;
}

LiverySetting read_livery(TomlTable& table, WhenReader& when) {
  LiverySetting setting{read_name(table), table.where(), when.require(table),
                        table.text("variant")};
  table.each("textures", [&](TomlTable& textures) {
    for (const std::string& name : textures.keys())
      setting.textures[name] = read_file_name(textures, name).value_or(FileSetting{});
  });
  table.each("colours", [&](TomlTable& colours) {
    for (const std::string& name : colours.keys())
      setting.colours[name] = read_colour(colours, {}, name);
  });
  if (!setting.variant && setting.textures.empty() && setting.colours.empty())
    setting.variant = setting.name;
  return setting;
}

LightSetting read_light(TomlTable& table, WhenReader& when) {
  LightSetting setting{.name = read_name(table),
                       .where = table.where(),
                       .nodes = read_names(table, "nodes"),
                       .materials = read_names(table, "materials"),
                       .part = read_one_name(table, "part"),
                       .positions = table.triples("position"),
                       .direction = table.direction("direction")};
  if (table.triple("colour")) setting.colour = read_colour(table, {});
  if (setting.nodes.list.empty() && setting.materials.list.empty() && setting.positions.empty())
    setting.nodes.list = {setting.name};

  Light& light = setting.light;
  light.name = setting.name;
  light.when = when.require(table);
  light.is_beam = table.flag("beam").value_or(false);
  light.is_covert = table.flag("covert").value_or(false);
  if (setting.direction) light.cone_deg = 150;
  if (light.is_beam) {
    light.cone_deg = 50;
    light.intensity_cd = 15'000;
  }
  read_into(table, "cone", light.cone_deg, 0.1, 360);
  read_into(table, "intensity_cd", light.intensity_cd, 0, 1e9);
  read_into(table, "size_m", light.size_m, 0, 100);
  read_into(table, "period_s", light.period_s, 0.01, 3600);
  light.flash_s = light.period_s / 2;
  read_into(table, "flash_s", light.flash_s, 0.001, 3600);
  read_into(table, "phase_s", light.phase_s, 0, 3600);
  if (light.flash_s > 0 || light.phase_s > 0)
    table.require("period_s", "the time from flash to flash, as in period_s = 1.2");
  return setting;
}

StationSetting read_station(TomlTable& table, const std::vector<StationSetting>& earlier) {
  table.require("number", "the number that its attached-part records have, as in number = 640");
  StationSetting setting{.where = table.where(),
                         .number = table.number<std::uint32_t>("number", 1, UINT32_MAX).value_or(0),
                         .node = read_one_name(table, "node"),
                         .place = {read_one_name(table, "part"), table.triple("position"),
                                   table.direction("direction")},
                         .up = table.direction("up")};
  setting.name = table.text("name").value_or(fmt::format("station_{}", setting.number));
  if (setting.node.list.empty())
    table.require("position", "a line such as position = [2.4, -0.5, 0], or a node");
  if (std::ranges::count(earlier, setting.number, &StationSetting::number) > 0)
    table.fail("number", "another station has this number", "give each a number of its own");
  return setting;
}

ClipSetting read_clip(TomlTable& table, WhenReader& when) {
  ClipSetting setting{.name = read_name(table),
                      .where = table.where(),
                      .when = when.read(table).value_or(std::vector<Condition>{}),
                      .dis_class = table.parsed("class", parse_part_class),
                      .reverse = table.flag("reverse"),
                      .seconds = table.number<float>("seconds", 0.01, 3600),
                      .cycle_m = table.number<float>("cycle_m", 0.001, 1e6)};
  setting.clip = table.text("clip").value_or(setting.name);
  if (setting.cycle_m && !setting.when.empty())
    table.fail("cycle_m", "a clip cannot follow both a condition and the distance driven",
               "remove one");
  return setting;
}

Result<std::string> parse_posture(std::string_view text) {
  std::string name = to_lower(text);
  if (among(name, "dead fallen destroyed")) return "dead";
  Words names;
  for (const auto& value : appearance::find_field({.kind = 3}, "posture")->values) {
    if (!among(value.name, "unspecified true false")) names.push_back(value.name);
  }
  if (std::ranges::count(names, name) > 0) return name;
  return Error{.cause = fmt::format("'{}' is not a posture", text),
               .remedy = fmt::format("give one of {}, dead", fmt::join(names, ", "))};
}

PostureSetting read_posture(TomlTable& table, const EntityType& type) {
  table.require("name", "a line such as name = \"walk\"");
  PostureSetting setting{.name = table.parsed("name", parse_posture).value_or(""),
                         .where = table.where(),
                         .speed = table.number<float>("speed", 0, 100)};
  setting.clip = table.text("clip").value_or(setting.name);
  if (!type.is_life_form()) {
    table.fail("name",
               fmt::format("only a life form has postures, and {} is none", to_string(type)),
               "give it an entity_type of kind 3, or use a [[clip]]");
  }
  return setting;
}

}  // namespace

FeatureSettings read_features(TomlTable& root, WhenReader& when) {
  FeatureSettings all;
  root.each("switch", [&](TomlTable& table) {
    add_unique(table, read_switch_setting(table, when), all.switches);
  });
  root.each("livery",
            [&](TomlTable& table) { add_unique(table, read_livery(table, when), all.liveries); });
  root.each("light",
            [&](TomlTable& table) { add_unique(table, read_light(table, when), all.lights); });
  root.each("station", [&](TomlTable& table) {
    add_unique(table, read_station(table, all.stations), all.stations);
  });
  root.each("clip",
            [&](TomlTable& table) { add_unique(table, read_clip(table, when), all.clips); });
  root.each("posture", [&](TomlTable& table) {
    add_unique(table, read_posture(table, when.type()), all.postures);
  });
  return all;
}

}  // namespace repnet::convert
