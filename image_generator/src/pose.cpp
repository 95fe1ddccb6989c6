#include "pose.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <glm/trigonometric.hpp>

#include "repnet/text.hpp"
#include "repnet/try.hpp"

namespace repnet::ig {
namespace {

/// Whatever a modeller called them, parts of these classes also answer to these names.
constexpr std::array<std::pair<std::string_view, std::uint32_t>, 9> class_names{{
    {"turret", part_class::primary_turret},
    {"gun", part_class::primary_gun},
    {"launcher", part_class::primary_launcher},
    {"radar", part_class::primary_radar},
    {"rotor", part_class::main_rotor},
    {"tail_rotor", part_class::tail_rotor},
    {"propeller", part_class::propeller},
    {"rudder", part_class::rudder},
    {"hatch", part_class::hatch},
}};

std::string_view name_of(Metric metric) {
  constexpr std::array<std::string_view, 8> names{"position", "extension", "x",         "y",
                                                  "z",        "azimuth",   "elevation", "rotation"};
  return names.at(static_cast<std::size_t>(metric) / 2);  // Metrics are the odd numbers.
}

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
                          : fmt::format("{}.{}", part.name, name_of(joint.metric)));
    }
  }
  for (const Channel& channel : description.channels) names.push_back(channel.name);
  for (const Zone& zone : infrared::zones_of(description)) {
    if (!zone.channel) names.push_back(zone.name);
  }
  return {.code = Errc::not_found,
          .cause = fmt::format("no moving part or channel is called '{}'", setting.name),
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
    if (!metric.empty() && metric != name_of(joint.metric)) continue;
    put(values, *part, joint.metric, joint.metric >= Metric::azimuth ? glm::radians(value) : value);
    return {};
  }
  return unknown_name(description, setting);
}

}  // namespace

Result<Setting> Setting::parse(std::string_view text) {
  const std::size_t equals = text.rfind('=');
  if (equals != std::string_view::npos) {
    Setting setting{.name = std::string{trim(text.substr(0, equals))}};
    std::string_view number = trim(text.substr(equals + 1));
    if (number.starts_with('+')) number.remove_prefix(1);
    const auto [end, status] = std::from_chars(number.begin(), number.end(), setting.value);
    if (status == std::errc{} && end == number.end() && !setting.name.empty() &&
        std::isfinite(static_cast<float>(setting.value))) {
      return setting;
    }
  }
  return Error{.cause = fmt::format("'{}' is not a name and a number", text),
               .remedy = "write it as in turret=30 or gun.elevation=12.5"};
}

Result<std::vector<glm::mat4>> pose_by_name(const Description& description,
                                            std::span<const Setting> settings) {
  std::vector<PartValue> values;
  for (const Channel& channel : description.channels) {
    put_channel(values, description, channel, channel.initial);
  }
  for (const Setting& setting : settings) REPNET_CHECK(apply(values, description, setting));

  std::vector<Part> parts = description.parts;
  for (std::size_t i = 0; i < parts.size(); ++i) parts[i].dis_class = private_class(i);
  std::vector<glm::mat4> transforms(parts.size());
  pose_parts(parts, values, 0, transforms);
  return transforms;
}

}  // namespace repnet::ig
