#include "repnet/entity.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/matrix.hpp>

#include "repnet/appearance_fields.hpp"
#include "repnet/reflection/table.hpp"
#include "repnet/skin.hpp"

namespace repnet {
namespace {

double unfrozen_seconds(const Entity& entity, Time from, Time to) {
  return (entity.appearance & appearance::frozen) != 0 ? 0 : to_seconds(to - from);
}

double seconds_to_extrapolate(const Entity& entity, Time time) {
  return unfrozen_seconds(entity, entity.updated, time);
}

dis::Pose reckoned_pose(const Entity& entity, Time time) {
  const Time valid = entity.motion_time.value_or(entity.updated);
  return dis::extrapolate(entity.motion, unfrozen_seconds(entity, valid, time));
}

/// Where the latest report put the entity at the moment that it came.
dis::Pose reported_pose(const Entity& entity) {
  return entity.motion_time ? reckoned_pose(entity, entity.updated) : entity.motion.pose;
}

/// How much of the last jump is still hidden. It falls fastest at first, so that updates that come
/// in quick succession do not keep the entity from its true place.
double share_of_correction(const Entity& entity, Time time) {
  // Further than this, and than a second's travel, the entity has been moved and has not drifted.
  constexpr double longest_drift_m = 50;
  const auto& [from, span] = entity.history.correction;
  if (span <= Duration::zero() || time - entity.updated >= span) return 0;
  const double jump_m = glm::distance(from.position, reported_pose(entity).position);
  if (!(jump_m <= std::max<double>(longest_drift_m, glm::length(entity.motion.velocity)))) return 0;
  const double left = 1 - std::max(to_seconds(time - entity.updated), 0.0) / to_seconds(span);
  return left * left;
}

bool is_running(const Entity& entity) {
  return (entity.appearance & appearance::frozen) == 0 && entity.activity().running;
}

/// Some hosts leave a person standing or prone however fast they go.
std::uint32_t with_gait(std::uint32_t bits, float speed) {
  enum : std::uint32_t { unspecified, stand, walk, run, prone = 5, crawl };
  constexpr float least_moving_speed = 0.15F;  // m/s
  constexpr float least_running_speed = 2.5F;
  std::uint32_t posture = (bits & appearance::posture_mask) >> 16;
  if (speed < least_moving_speed) return bits;
  if (posture == unspecified || posture == stand)
    posture = speed < least_running_speed ? walk : run;
  if (posture == prone) posture = crawl;
  return (bits & ~appearance::posture_mask) | posture << 16;
}

/// The bit is newer than many hosts, whose 0 then says nothing. Theirs is down unless they fly.
bool has_gear_down(const Entity& aircraft) {
  constexpr float least_flying_speed = 40;  // m/s
  for (const PartValue& part : aircraft.parts) {
    if (part.dis_class == part_class::landing_gear && part.metric == Metric::position)
      return part.value > 0;
  }
  if ((aircraft.appearance & (appearance::gear_down | appearance::weight_on_wheels)) != 0)
    return true;
  return !aircraft.history.has_lowered_gear &&
         glm::length(aircraft.motion.velocity) < least_flying_speed;
}

double forward_speed(const dis::Motion& motion) {
  if (motion.algorithm >= dis::DeadReckoning::fpb) return motion.velocity.x;
  if (motion.velocity == glm::vec3{0}) return 0;
  const double psi = motion.pose.orientation.x;
  const double theta = motion.pose.orientation.y;
  return std::cos(theta) * (motion.velocity.x * std::cos(psi) + motion.velocity.y * std::sin(psi)) -
         std::sin(theta) * motion.velocity.z;
}

/// The entity's appearances up to a time, in the terms of a description.
class Appearances {
 public:
  Appearances(const Entity& entity, const Description& description, Time time) {
    const EntityType terms = description.conditions_type();
    Time since = long_ago;
    const auto add = [&](std::uint32_t bits, Time until) {
      spans_.at(count_++) = {appearance::translate(bits, entity.type, terms),
                             to_seconds(until - std::exchange(since, until))};
    };
    for (const auto& [until, bits] : entity.history.appearances) {
      if (until != long_ago) add(bits, until);
    }
    add(entity.shown_appearance(), time);
  }

  [[nodiscard]] std::span<const AppearanceSpan> spans() const {
    return std::span{spans_}.first(count_);
  }

 private:
  std::array<AppearanceSpan, std::tuple_size_v<decltype(EntityHistory::appearances)> + 1> spans_;
  std::size_t count_ = 0;
};

/// For a moment after a change of model, the assets are the new one's.
const Animations* animations_for(const Entity& entity, const Description& description) {
  if (!entity.assets || entity.assets->animations.empty()) return nullptr;
  const Description& own = entity.assets->description();
  return &own == &description || own.blobs == description.blobs ? &entity.assets->animations
                                                                : nullptr;
}

/// Each entity keeps a time of its own, or all would flash and breathe together.
double own_seconds(const Entity& entity, Time time) {
  constexpr double golden_s = 0.618;
  const auto [site, application, number] = entity.id;
  return to_seconds(time.time_since_epoch()) + golden_s * (site + application + number);
}

glm::mat4 pose_of(std::optional<PartIndex> part, std::span<const glm::mat4> parts) {
  return part && at(*part) < parts.size() ? parts[at(*part)] : glm::mat4{1};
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
  const dis::Pose reckoned = reckoned_pose(*this, time);
  const double share = share_of_correction(*this, time);
  if (share == 0) return reckoned;
  const dis::Pose& from = history.correction.from;
  const dis::Pose to = reported_pose(*this);
  const auto turn_of = [](const dis::Pose& pose) {
    return glm::quat_cast(dis::body_to_world(pose.orientation));
  };
  const glm::dquat error = turn_of(from) * glm::conjugate(turn_of(to));
  return {reckoned.position + share * (from.position - to.position),
          dis::orientation_of(glm::mat3_cast(glm::slerp(glm::dquat{1, 0, 0, 0}, error, share) *
                                             turn_of(reckoned)))};
}

glm::dvec3 Entity::velocity_at(Time time) const noexcept {
  constexpr double moment_s = 0.01;
  return (reckoned_pose(*this, time + from_seconds(moment_s)).position -
          reckoned_pose(*this, time).position) /
         moment_s;
}

std::uint32_t Entity::shown_appearance() const noexcept {
  if (type.is_life_form()) return with_gait(appearance, glm::length(motion.velocity));
  if (!type.is_aircraft()) return appearance;
  return has_gear_down(*this) ? appearance | appearance::gear_down
                              : appearance & ~appearance::gear_down;
}

double Entity::driven_m_at(Time time) const noexcept {
  const double speed = type.is_life_form() ? glm::length(motion.velocity) : forward_speed(motion);
  const double driven_m = history.driven_m + speed * seconds_to_extrapolate(*this, time);
  return std::isfinite(driven_m) ? driven_m : 0;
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
  pose_parts(description.parts,
             {.driven = driven,
              .values = values,
              .appearances = Appearances{*this, description, time}.spans(),
              .running_s = is_running(*this) ? to_seconds(time.time_since_epoch()) : 0,
              .driven_m = driven_m_at(time),
              .animations = animations_for(*this, description)},
             transforms);
}

void Entity::pose_bones_at(Time time, const Description& description,
                           std::vector<glm::mat4>& matrices) const {
  matrices.resize(description.bones);
  const bool is_frozen = (appearance & appearance::frozen) != 0;
  pose_bones(description,
             {.appearances = Appearances{*this, description, time}.spans(),
              .time_s = own_seconds(*this, is_frozen ? Time{} : time),
              .walked_m = driven_m_at(time) + own_seconds(*this, {}),
              .animations = animations_for(*this, description)},
             matrices);
}

void Entity::lights_at(Time time, const Description& description,
                       std::span<const glm::mat4> part_poses, std::vector<LitLight>& lit) const {
  lit.clear();
  if (description.lights.empty() || (appearance & appearance::damage_mask) == appearance::destroyed)
    return;
  const std::uint32_t bits =
      appearance::translate(shown_appearance(), type, description.conditions_type());
  for (const Light& light : description.lights) {
    if (!light.is_lit(bits, own_seconds(*this, time))) continue;
    const glm::mat4 pose = pose_of(light.place.part, part_poses);
    lit.push_back({&light, pose * glm::vec4{light.place.position, 1},
                   glm::normalize(glm::mat3{pose} * light.place.direction)});
  }
}

std::optional<glm::mat4> place_store(const CarriedStore& store, const Description& carrier,
                                     std::span<const glm::mat4> parts) noexcept {
  const Station* station = carrier.station(store.station);
  if (station == nullptr || !store.drawable) return std::nullopt;
  return pose_of(station->place.part, parts) *
         station->mounting(store.drawable->description().anchor);
}

float Entity::channel_value(const Channel& channel) const noexcept {
  return reported_value(*this, channel).value_or(channel.initial);
}

infrared::Activity Entity::activity() const noexcept {
  return infrared::Activity::of(type, appearance, glm::length(motion.velocity));
}

ZoneTemperature Entity::temperature_of(const Zone& zone, const Description& description,
                                       const infrared::Weather& weather) const noexcept {
  const auto channel = std::ranges::find(description.channels, zone.channel, &Channel::number);
  // A stand-in's channels need not mean what those of the entity's own model do.
  if (channel != description.channels.end() && !stand_in && !guise) {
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
