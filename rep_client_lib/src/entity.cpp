#include "repnet/entity.hpp"

#include <algorithm>

namespace repnet {
namespace {

double seconds_to_extrapolate(const Entity& entity, Time time) {
  return (entity.appearance & appearance::frozen) != 0 ? 0 : to_seconds(time - entity.updated);
}

/// Many simulators never set the power-plant bit, so movement counts as well.
bool is_running(const Entity& entity) {
  if ((entity.appearance & appearance::frozen) != 0 ||
      (entity.appearance & appearance::damage_mask) == appearance::destroyed) {
    return false;
  }
  return (entity.appearance & appearance::power_plant_on) != 0 ||
         entity.motion.velocity != glm::vec3{0};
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
  const auto reported = std::ranges::find(channels, channel.number, &dis::ChannelValue::number);
  return reported == channels.end()
             ? channel.initial
             : std::clamp(reported->value, channel.range.min, channel.range.max);
}

}  // namespace repnet
