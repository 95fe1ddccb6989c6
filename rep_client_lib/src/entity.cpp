#include "repnet/entity.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "repnet/reflection/table.hpp"

namespace repnet {
namespace {

double seconds_to_extrapolate(const Entity& entity, Time time) {
  return (entity.appearance & appearance::frozen) != 0 ? 0 : to_seconds(time - entity.updated);
}

bool is_running(const Entity& entity) {
  return (entity.appearance & appearance::frozen) == 0 && entity.activity().running;
}

std::optional<float> reported_value(const Entity& entity, const Channel& channel) {
  const auto found = std::ranges::find(entity.channels, channel.number, &dis::ChannelValue::number);
  if (found == entity.channels.end() || !std::isfinite(found->value)) return std::nullopt;
  return std::clamp(found->value, channel.range.min, channel.range.max);
}

}  // namespace

void EntityReport::set_records(std::span<const dis::PartRecord> records,
                               const dis::Numbering& numbering) {
  dis::Tag tag;
  dis::read_records(dis::Parameters{dis::encode(records)}, numbering, tag, parts);
  checksum = tag.checksum;
  channels = std::move(tag.channels);
}

dis::Pose Entity::pose_at(Time time) const noexcept {
  return dis::extrapolate(motion, seconds_to_extrapolate(*this, time));
}

glm::dvec3 Entity::velocity_at(Time time) const noexcept {
  constexpr double moment_s = 0.01;
  return (pose_at(time + from_seconds(moment_s)).position - pose_at(time).position) / moment_s;
}

void Entity::pose_parts_at(Time time, const Description& description,
                           std::vector<glm::mat4>& transforms) const {
  // Kept between calls, so that drawing a frame allocates nothing.
  thread_local std::vector<PartValue> values;
  thread_local std::vector<DrivenPart> driven;
  const auto elapsed_s = static_cast<float>(seconds_to_extrapolate(*this, time));
  values = parts;
  for (PartValue& part : values) part.value += part.rate * elapsed_s;
  driven.clear();
  for (const Channel& channel : description.channels) {
    if (channel.part) driven.push_back({*channel.part, channel_value(channel)});
  }
  transforms.resize(description.parts.size());
  pose_parts(description.parts, values, is_running(*this) ? to_seconds(time.time_since_epoch()) : 0,
             transforms, driven);
}

float Entity::channel_value(const Channel& channel) const noexcept {
  return reported_value(*this, channel).value_or(channel.initial);
}

infrared::Activity Entity::activity() const noexcept {
  return infrared::Activity::of(appearance, glm::length(motion.velocity));
}

ZoneTemperature Entity::temperature_of(const Zone& zone, const Description& description,
                                       const infrared::Weather& weather) const noexcept {
  const auto channel = std::ranges::find(description.channels, zone.channel, &Channel::number);
  // A stand-in's channels need not mean what those of the entity's own model do.
  if (channel != description.channels.end() && !stand_in) {
    if (const std::optional<float> kelvin = reported_value(*this, *channel)) return {*kelvin};
  }
  return {infrared::steady_temperature_k(zone.heating, activity(), weather), true};
}

std::optional<double> Entity::echo_db(ReflectionTable::Kind kind, const glm::dvec3& sensor,
                                      double frequency_hz, Time time) const noexcept {
  if (!assets) return std::nullopt;
  const std::vector<ReflectionTable>& tables = assets->description().reflection_tables;
  const auto table = std::ranges::find(tables, kind, &ReflectionTable::kind);
  const auto blob = table == tables.end() ? assets->tables.end() : assets->tables.find(table->blob);
  if (blob == assets->tables.end()) return std::nullopt;
  const dis::Pose pose = pose_at(time);
  const glm::dvec3 direction =
      glm::transpose(glm::dmat3{dis::model_to_world(pose)}) * (sensor - pose.position);
  return reflection::look_up_db(*table, blob->second.bytes(), reflection::Aspect::of(direction),
                                frequency_hz);
}

}  // namespace repnet
