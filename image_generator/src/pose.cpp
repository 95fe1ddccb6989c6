#include "pose.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <glm/trigonometric.hpp>

#include "repnet/detail/metric_name.hpp"
#include "repnet/followed_fields.hpp"
#include "repnet/text.hpp"
#include "repnet/try.hpp"

namespace repnet::ig {
namespace {

/// Whatever a modeller called them, parts of these classes also answer to these names.
constexpr std::array<std::pair<std::string_view, std::uint32_t>, 11> class_names{{
    {"turret", part_class::primary_turret},
    {"gun", part_class::primary_gun},
    {"launcher", part_class::primary_launcher},
    {"radar", part_class::primary_radar},
    {"rotor", part_class::main_rotor},
    {"tail_rotor", part_class::tail_rotor},
    {"propeller", part_class::propeller},
    {"rudder", part_class::rudder},
    {"hatch", part_class::hatch},
    {"gear", part_class::landing_gear},
    {"landing_gear", part_class::landing_gear},
}};

std::optional<std::size_t> find_part(std::span<const Part> parts, std::string_view name) {
  auto found =
      std::ranges::find_if(parts, [&](const Part& part) { return to_lower(part.name) == name; });
  for (const auto& [alias, dis_class] : class_names) {
    if (found == parts.end() && alias == name) {
      found = std::ranges::find(parts, dis_class, &Part::dis_class);
    }
  }
  if (found == parts.end()) return std::nullopt;
  return found - parts.begin();
}

Error unknown_name(const Description& description, const Setting& setting) {
  std::vector<std::string> names;
  for (const Part& part : description.parts) {
    for (const Joint& joint : part.joints) {
      names.push_back(part.joints.size() == 1
                          ? part.name
                          : fmt::format("{}.{}", part.name, metric_name(joint.metric)));
    }
  }
  for (const Channel& channel : description.channels) names.push_back(channel.name);
  for (const Zone& zone : infrared::zones_of(description)) {
    if (!zone.channel) names.push_back(zone.name);
  }
  for (const appearance::Field* field : followed_fields(description)) names.push_back(field->name);
  return {.code = Errc::not_found,
          .cause = fmt::format("no moving part, channel or appearance field is called '{}'",
                               setting.name),
          .remedy = names.empty() ? "this vehicle has none, so set nothing"
                                  : fmt::format("set one of: {}", fmt::join(names, ", "))};
}

/// Parts need no DIS class, and may share one, so here each is known by its position instead.
std::uint32_t private_class(std::size_t part) {
  return static_cast<std::uint32_t>(part + 1) * 32;
}

void put(std::vector<PartValue>& values, std::size_t part, Metric metric, float value) {
  std::erase_if(values, [&](const PartValue& old) {
    return old.dis_class == private_class(part) && old.metric == metric;
  });
  values.push_back({.dis_class = private_class(part), .metric = metric, .value = value});
}

void put_channel(std::vector<PartValue>& values, const Description& description,
                 const Channel& channel, float value) {
  if (!channel.part) return;
  const std::vector<Joint>& joints = description.parts[at(*channel.part)].joints;
  if (!joints.empty()) put(values, at(*channel.part), joints.front().metric, value);
}

Result<> apply(std::vector<PartValue>& values, const Description& description,
               const Setting& setting) {
  const std::string name = to_lower(setting.name);
  const auto value = static_cast<float>(setting.value);
  for (const Channel& channel : description.channels) {
    if (to_lower(channel.name) != name) continue;
    put_channel(values, description, channel, value);
    return {};
  }

  // A part's own name may hold a dot, so the whole is tried first.
  std::optional<std::size_t> part = find_part(description.parts, name);
  std::string metric;
  if (const std::size_t dot = name.rfind('.'); !part && dot != std::string::npos) {
    part = find_part(description.parts, name.substr(0, dot));
    metric = name.substr(dot + 1);
  }
  if (!part) return unknown_name(description, setting);
  for (const Joint& joint : description.parts[*part].joints) {
    if (!metric.empty() && metric != metric_name(joint.metric)) continue;
    const float amount = joint.metric >= Metric::azimuth ? glm::radians(value) : value;
    put(values, *part, joint.metric, amount);
    // One record moves all the landing gear, and one phase all the parts of a clip.
    for (std::size_t other = 0; other < description.parts.size(); ++other) {
      const Part& twin = description.parts[other];
      const bool is_gear = joint.metric == Metric::position &&
                           twin.dis_class == part_class::landing_gear &&
                           description.parts[*part].dis_class == twin.dis_class;
      if (is_gear || (joint.clip && std::ranges::count(twin.joints, joint.clip, &Joint::clip) > 0))
        put(values, other, joint.metric, amount);
    }
    return {};
  }
  return unknown_name(description, setting);
}

}  // namespace

Result<Setting> Setting::parse(std::string_view text) {
  const auto is_word = [](std::string_view word) {
    return !word.empty() && std::isalpha(static_cast<unsigned char>(word.front())) != 0;
  };
  const std::size_t equals = text.rfind('=');
  if (equals == std::string_view::npos && is_word(trim(text)))
    return Setting{.name = std::string{trim(text)}, .word = "true"};
  if (equals != std::string_view::npos) {
    Setting setting{.name = std::string{trim(text.substr(0, equals))}};
    std::string_view number = trim(text.substr(equals + 1));
    if (number.starts_with('+')) number.remove_prefix(1);
    const auto [end, status] = std::from_chars(number.begin(), number.end(), setting.value);
    if (status == std::errc{} && end == number.end() && !setting.name.empty() &&
        std::isfinite(static_cast<float>(setting.value))) {
      return setting;
    }
    if (status != std::errc{} && !setting.name.empty() && is_word(number))
      return Setting{.name = setting.name, .word = std::string{number}};
  }
  return Error{.cause = fmt::format("'{}' is not a name and a value", text),
               .remedy = "write it as in turret=30, gun.elevation=12.5 or hatch=open"};
}

Result<std::optional<std::uint32_t>> take_appearance(const Description& description,
                                                     std::optional<std::uint32_t> bits,
                                                     std::vector<Setting>& settings) {
  const EntityType type = description.conditions_type();
  std::vector<Setting> others;
  for (const Setting& setting : settings) {
    std::vector<PartValue> unused;
    const bool moves_a_part = static_cast<bool>(apply(unused, description, setting));
    const bool is_field = appearance::find_field(type, setting.name) != nullptr;
    if (moves_a_part && !is_field && !setting.word.empty()) {
      return Error{.cause = fmt::format("'{}' needs a number", setting.name),
                   .remedy = "write it as in turret=30 or gun.elevation=12.5"};
    }
    if (setting.word.empty() && (moves_a_part || !is_field)) {
      others.push_back(setting);
      // Gear that a switch hides goes with the gear that moves.
      const std::optional<std::size_t> part = find_part(description.parts, to_lower(setting.name));
      const bool is_gear = part && description.parts[*part].dis_class == part_class::landing_gear;
      if (is_gear && type.is_aircraft() && setting.value <= 0)
        bits = bits.value_or(0) & ~appearance::gear_down;
      continue;
    }
    REPNET_TRY(bits, appearance::with(
                         bits.value_or(appearance::at_rest(type)), type, setting.name,
                         setting.word.empty() ? fmt::to_string(setting.value) : setting.word));
  }
  settings = std::move(others);
  return bits;
}

Result<std::vector<glm::mat4>> pose_by_name(const Description& description,
                                            std::span<const Setting> settings,
                                            const PartInputs& rest) {
  std::vector<PartValue> values;
  for (const Channel& channel : description.channels) {
    put_channel(values, description, channel, channel.initial);
  }
  for (const Setting& setting : settings) REPNET_CHECK(apply(values, description, setting));

  std::vector<Part> parts = description.parts;
  for (std::size_t i = 0; i < parts.size(); ++i) parts[i].dis_class = private_class(i);
  std::vector<glm::mat4> transforms(parts.size());
  PartInputs inputs = rest;
  inputs.values = values;
  pose_parts(parts, inputs, transforms);
  return transforms;
}

}  // namespace repnet::ig
