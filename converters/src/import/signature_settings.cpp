#include <charconv>
#include <cmath>
#include <set>

#include "import/setting_readers.hpp"
#include "repnet/infrared/heat.hpp"
#include "repnet/typical_effects.hpp"
#include "source/names.hpp"

namespace repnet::convert {
namespace {

using Trigger = Effect::Trigger;

Result<Heating> parse_heating(std::string_view text) {
  const std::string kind = to_lower(text);
  if (kind == "none") return Heating{};
  if (const std::optional<Heating> typical = infrared::typical_heating(kind)) return *typical;
  return Error{.cause = fmt::format("'{}' is not known here", text),
               .remedy = "give one of engine, exhaust, running_gear, barrel, body, none"};
}

std::string_view heating_suggested_by(std::string_view name) {
  const Words words = words_of(name);
  if (any_among(words, "exhaust exhausts muffler nozzle nozzles tailpipe")) return "exhaust";
  if (any_among(words, "engine engines motor radiator funnel stack")) return "engine";
  if (any_among(words, "track tracks wheel wheels tyre tyres tire tires running"))
    return "running_gear";
  if (any_among(words, "barrel barrels gun guns cannon")) return "barrel";
  return any_among(words, "body hull") ? "body" : "none";
}

ZoneSetting read_zone(TomlTable& table) {
  ZoneSetting setting{.name = read_name(table),
                      .where = table.where(),
                      .nodes = read_names(table, "nodes"),
                      .materials = read_names(table, "materials"),
                      .parts = read_names(table, "parts"),
                      .channel = read_one_name(table, "channel"),
                      .box = table.triples("box"),
                      .mask = read_file_name(table, "mask")};
  if (!setting.box.empty() && setting.box.size() != 2) {
    table.fail("box", "a box needs two corners", "write it as in box = [[-1, 1, -3], [1, 2, -2]]");
  }
  if (setting.nodes.list.empty() && setting.materials.list.empty() && setting.parts.list.empty() &&
      setting.box.empty() && !setting.mask) {
    setting.nodes.list = {setting.name};
  }
  Zone& zone = setting.zone;
  zone.name = setting.name;
  read_into(table, "emissivity", zone.emissivity, 0, 1);
  Heating& heating = zone.heating;
  heating = table.parsed("heats_as", parse_heating)
                .value_or(*parse_heating(heating_suggested_by(zone.name)));
  read_into(table, "idle_k", heating.idle_k, -200, 2000);
  read_into(table, "load_k", heating.load_k, -200, 2000);
  read_into(table, "motion_k", heating.motion_k, -200, 2000);
  read_into(table, "sun_k", heating.sun_k, 0, 200);
  read_into(table, "shot_k", heating.shot_k, 0, 2000);
  read_into(table, "time_constant_s", heating.time_constant_s, 0.01, 1e6);
  return setting;
}

PlaceSetting read_place(TomlTable& table) {
  return {read_one_name(table, "part"), table.triple("position")};
}

Result<std::string> parse_occasion(std::string_view text) {
  for (const char* occasion : {"running", "moving", "flaming", "always", "fire", "detonation"}) {
    if (to_lower(text) == occasion) return occasion;
  }
  return Error{.cause = fmt::format("'{}' is not known here", text),
               .remedy = "give one of running, moving, flaming, always, fire, detonation"};
}

/// A [[sound]] may be its own only recording.
void read_recording(TomlTable& table, Recording recording, SoundSetting& setting) {
  const std::optional<FileSetting> file = read_file_name(table, "file");
  read_into(table, "at", recording.at, -1e9, 1e9);
  read_into(table, "level_db", recording.level_db, 0, 194);
  if (!file) return;
  const auto at = [](const RecordingSetting& one) { return one.recording.at; };
  if (std::ranges::count(setting.recordings, recording.at, at) > 0) {
    table.fail("at", fmt::format("two recordings are at {}", recording.at),
               "give each the speed, or the channel's value, at which it was made");
  }
  setting.recordings.push_back({recording, *file});
  std::ranges::sort(setting.recordings, {}, at);
}

SoundSetting read_sound(TomlTable& table, std::span<const EffectSetting> effects) {
  SoundSetting setting{.where = table.where(),
                       .channel = read_one_name(table, "channel"),
                       .place = read_place(table)};
  const std::string stem = std::filesystem::path{table.file_name("file").value_or("")}.stem();
  setting.name = table.text("name").value_or(stem);

  Sound& sound = setting.sound;
  const auto user = std::ranges::find(
      effects, Words{setting.name}, [](const EffectSetting& effect) { return effect.sound.list; });
  sound.when =
      table.parsed("when", parse_occasion).value_or(user == effects.end() ? "running" : "");
  sound.loop = sound.when.empty() ? user->effect.trigger == Trigger::appearance
                                  : !among(sound.when, "fire detonation");
  read_into(table, "octaves_per_unit", sound.octaves_per_unit, -10, 10);
  read_into(table, "db_per_unit", sound.db_per_unit, -200, 200);

  const Recording usual{
      .level_db = table.number<float>("level_db", 0, 194).value_or(sound.loop ? 100 : 140)};
  read_recording(table, usual, setting);
  table.each("recording", [&](TomlTable& recording) {
    recording.require("file", "a line such as file = \"idle.wav\"");
    read_recording(recording, usual, setting);
  });
  if (setting.recordings.empty()) table.require("file", "a line such as file = \"engine.wav\"");
  if (setting.name.empty() && !setting.recordings.empty()) {
    setting.name = std::filesystem::path{setting.recordings.front().file.name}.stem();
  }
  sound.name = setting.name;
  return setting;
}

Result<Effect> parse_effect_kind(std::string_view text) {
  if (std::optional<Effect> typical = typical_effect(to_lower(text))) return *std::move(typical);
  return Error{.cause = fmt::format("'{}' is not known here", text),
               .remedy = "give one of flash, tracer, impact, dust, smoke, flame"};
}

Result<Trigger> parse_trigger(std::string_view text) {
  return choose<Trigger>(text, {{"fire", Trigger::fire},
                                {"detonation", Trigger::detonation},
                                {"appearance", Trigger::appearance}});
}

/// DIS's detonation results (SISO-REF-010).
Result<std::uint32_t> parse_result(std::string_view text) {
  if (const std::optional<unsigned> number = whole_number(text); number && *number < 256)
    return *number;
  return choose<std::uint32_t>(text, {{"entity_impact", 1},
                                      {"entity_proximate", 2},
                                      {"ground_impact", 3},
                                      {"ground_proximate", 4},
                                      {"detonation", 5},
                                      {"dud", 6}});
}

void read_trigger(TomlTable& table, WhenReader& reader, Effect& effect) {
  effect.munition = table.parsed("munition", EntityType::parse);
  for (const std::string& result : table.texts("results")) {
    effect.results.push_back(table.checked("results", parse_result(result)).value_or(0));
  }
  const std::vector<Condition> when =
      reader.read_for_platform(table).value_or(std::vector<Condition>{});
  if (!when.empty()) effect.trigger = Trigger::appearance;
  if (!effect.results.empty()) effect.trigger = Trigger::detonation;
  effect.trigger = table.parsed("on", parse_trigger).value_or(effect.trigger);
  const bool lasts = effect.trigger == Trigger::appearance;
  if (!when.empty() || !lasts) effect.when = when;

  const auto refuse = [&](std::string_view key, bool is_misplaced, std::string_view trigger) {
    if (!is_misplaced) return;
    table.fail(key, fmt::format("'{}' is only for an effect on {}", key, trigger),
               "remove it, or change 'on'");
  };
  refuse("when", !when.empty() && !lasts, "appearance");
  refuse("results", !effect.results.empty() && effect.trigger != Trigger::detonation, "detonation");
  refuse("munition", effect.munition && lasts, "fire or detonation");
  if (lasts && effect.when.empty()) table.require("when", "a line such as when = \"flaming\"");
}

EffectSetting read_effect(TomlTable& table, WhenReader& when) {
  table.require("kind", "a line such as kind = \"flash\"");
  EffectSetting setting{.effect = table.parsed("kind", parse_effect_kind).value_or(Effect{}),
                        .sound = read_one_name(table, "sound"),
                        .texture = read_file_name(table, "texture"),
                        .place = read_place(table)};
  setting.place.direction = table.direction("direction");
  Effect& effect = setting.effect;
  effect.name = table.text("name").value_or(effect.name);
  read_trigger(table, when, effect);
  effect.colour = read_colour(table, setting.texture ? glm::vec3{1} : effect.colour);
  read_into(table, "size_m", effect.size_m, 0.001, 1000);
  read_into(table, "duration_s", effect.duration_s, 0.001, 60);
  read_into(table, "temperature_k", effect.temperature_k, 0, 5000);
  return setting;
}

ReflectorSetting read_reflector(TomlTable& table) {
  table.require("materials", "a line such as materials = [\"rubber\", \"canvas*\"]");
  ReflectorSetting setting{.materials = read_names(table, "materials")};
  read_into(table, "radar", setting.reflector.radar, 0, 1);
  read_into(table, "sonar", setting.reflector.sonar, 0, 1);
  return setting;
}

/// Sorted, and each once.
std::vector<float> read_axis(TomlTable& table, std::string_view key, float min, float max) {
  std::set<float> values;
  for (const std::string& text : table.texts(key)) {
    float value = NAN;
    const char* end = text.data() + text.size();
    if (std::from_chars(text.data(), end, value).ptr == end && value >= min && value <= max) {
      values.insert(value);
    } else {
      table.fail(key, fmt::format("'{}' cannot be used in {}", text, key),
                 fmt::format("give numbers from {:g} to {:g}", min, max));
    }
  }
  return {values.begin(), values.end()};
}

Result<ReflectionTable::Kind> parse_table_kind(std::string_view text) {
  return choose<ReflectionTable::Kind>(
      text, {{"radar", ReflectionTable::Kind::radar}, {"sonar", ReflectionTable::Kind::sonar}});
}

void add_table(TomlTable& table, std::vector<ReflectionTable>& tables) {
  constexpr std::size_t max_cells = 1'000'000;
  ReflectionTable read{
      .kind = table.parsed("kind", parse_table_kind).value_or(ReflectionTable::Kind::radar),
      .frequencies_hz = read_axis(table, "frequencies_hz", 1, 1e12F),
      .elevations_deg = read_axis(table, "elevations_deg", -90, 90),
      .azimuths = table.number<std::uint32_t>("azimuths", 1, 36'000).value_or(360)};
  if (read.elevations_deg.empty()) read.elevations_deg = {0};
  const std::size_t cells = read.frequencies_hz.size() * read.elevations_deg.size() * read.azimuths;
  if (cells == 0) {
    table.fail("frequencies_hz", "the table has no frequency",
               "add a line such as frequencies_hz = [10e9]");
  } else if (cells > max_cells) {
    table.fail("azimuths", fmt::format("the table would have {} values", cells),
               "keep it to a million");
  } else if (std::ranges::count(tables, read.kind, &ReflectionTable::kind) > 0) {
    table.fail("kind", "there is a table of this kind already", "merge the two tables");
  }
  tables.push_back(std::move(read));
}

}  // namespace

SignatureSettings read_signatures(TomlTable& root, WhenReader& when) {
  SignatureSettings settings;
  root.each("zone", [&](TomlTable& table) { add_unique(table, read_zone(table), settings.zones); });
  root.each("effect",
            [&](TomlTable& table) { settings.effects.push_back(read_effect(table, when)); });
  root.each("sound", [&](TomlTable& table) {
    add_unique(table, read_sound(table, settings.effects), settings.sounds);
  });
  root.each("reflector",
            [&](TomlTable& table) { settings.reflectors.push_back(read_reflector(table)); });
  root.each("reflection", [&](TomlTable& table) { add_table(table, settings.tables); });
  return settings;
}

}  // namespace repnet::convert
