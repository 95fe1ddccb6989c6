#include "publisher/announcer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <numbers>
#include "repnet/byte_io.hpp"
#include "repnet/try.hpp"

namespace repnet::publisher {
namespace {

/// The update that brings a new model is repeated at doubling gaps. A client that lost it would
/// otherwise miss the transfer, and ask for it all again a heartbeat later.
constexpr int repeats = 4;
constexpr Duration last_repeat_gap = std::chrono::milliseconds{320};

/// Of a channel's range, or of a part's travel from 0 to 1, or in metres for one that slides.
constexpr float noticeable_change = 0.01F;

bool is_finite(const EntityReport& entity) {
  const dis::Motion& motion = entity.motion;
  // Any NaN or infinity survives a sum.
  const glm::dvec3 vectors =
      motion.pose.position + motion.pose.orientation +
      glm::dvec3{motion.velocity + motion.acceleration + motion.angular_velocity};
  double sum = vectors.x + vectors.y + vectors.z;
  for (const PartValue& part : entity.parts) sum += double{part.value} + part.rate;
  for (const dis::ChannelValue& channel : entity.channels) sum += channel.value;
  return std::isfinite(sum);
}

/// DIS numbers parts from 1 as they appear. This is the number of the nearest ancestor of
/// `dis_class` among `numbered`, or 0 for the hull.
std::uint16_t parent_number(std::uint32_t dis_class, std::span<const std::uint32_t> numbered,
                            const Description* description) {
  if (description == nullptr) return 0;
  const std::vector<Part>& parts = description->parts;
  const auto part = std::ranges::find(parts, dis_class, &Part::dis_class);
  for (auto parent = part != parts.end() ? part->parent : std::nullopt; parent;
       parent = parts[at(*parent)].parent) {
    const auto found = std::ranges::find(numbered, parts[at(*parent)].dis_class);
    if (found != numbered.end()) return static_cast<std::uint16_t>(found - numbered.begin() + 1);
  }
  return 0;
}

std::vector<dis::PartRecord> part_records(std::span<const PartValue> parts,
                                          const Description* description) {
  std::vector<std::uint32_t> numbered;
  for (const PartValue& part : parts) {
    if (std::ranges::count(numbered, part.dis_class) == 0) numbered.push_back(part.dis_class);
  }
  std::vector<dis::PartRecord> records;
  for (const PartValue& part : parts) {
    const std::uint16_t parent = parent_number(part.dis_class, numbered, description);
    const std::uint32_t type = part.dis_class + static_cast<std::uint32_t>(part.metric);
    records.push_back({.attached_to = parent, .type = type, .value = part.value});
    if (part.rate != 0)
      records.push_back({.attached_to = parent, .type = type + 1, .value = part.rate});
  }
  return records;
}

float channel_threshold(std::uint32_t number, const Description* description) {
  if (description == nullptr) return 0;
  const auto channel = std::ranges::find(description->channels, number, &Channel::number);
  return channel == description->channels.end()
             ? 0
             : noticeable_change * (channel->range.max - channel->range.min);
}

}  // namespace

void count_changes(std::vector<dis::PartRecord>& records, std::span<const dis::PartRecord> before) {
  for (dis::PartRecord& record : records) {
    const auto old = std::ranges::find(before, record.type, &dis::PartRecord::type);
    if (old != before.end())
      record.change = static_cast<std::uint8_t>(old->change + (old->value != record.value ? 1 : 0));
  }
}

Result<std::vector<Bytes>> Announcer::update(const EntityReport& entity,
                                             const Description* description, Time now) {
  REPNET_TRY(const Sent* sent, take_if_due(entity, description, /*is_forced=*/false, now));
  std::vector<Bytes> datagrams;
  if (sent == nullptr) return datagrams;
  if (options_.tagging == Tagging::data_pdu && entity.checksum) {
    Bytes storage;
    const dis::Datums datums =
        dis::Datums::single(options_.network.numbering.tag_datum,
                            dis::encode_tag_datum({entity.checksum, entity.channels}), storage);
    datagrams.push_back(encode(dis::Data{{entity.id}, datums}, now));
  }
  datagrams.push_back(encode_state(*sent, now));
  return datagrams;
}

Result<const Announcer::Sent*> Announcer::take_if_due(const EntityReport& entity,
                                                      const Description* description,
                                                      bool is_forced, Time now) {
  if (!is_finite(entity)) {
    return Error{Errc::invalid_argument, to_string(entity.id),
                 "its motion, a part or a channel is not finite",
                 "correct the simulation; nothing was sent"};
  }
  const auto known = sent_.find(entity.id);
  const bool is_known = known != sent_.end();
  if (is_known && !is_forced && !is_due(known->second, entity, description, now)) return nullptr;

  const dis::Numbering& numbering = options_.network.numbering;
  const dis::Tag tag{entity.checksum, entity.channels};
  Sent sent{{entity, now}, part_records(entity.parts, description)};
  sent.entity.motion_time.reset();
  if (options_.tagging == Tagging::records)
    std::ranges::copy(tag_records(tag, numbering), std::back_inserter(sent.records));
  const std::size_t record_count = sent.records.size() + entity.attached.size();
  if (record_count > dis::Parameters::max_to_send) {
    return Error{Errc::limit_exceeded, to_string(entity.id),
                 fmt::format("its parts, rates, stores and channels take {} records, and other "
                             "simulators read at most {}",
                             record_count, dis::Parameters::max_to_send),
                 "send fewer, or move the channels out with Tagging::data_pdu"};
  }
  if (is_known) count_changes(sent.records, known->second.records);

  if (exchange_checksum(is_known ? known->second.entity.checksum : std::nullopt, entity.checksum)) {
    sent.repeats_left = repeats;
  } else if (is_known) {
    sent.repeats_left = std::max(known->second.repeats_left - 1, 0);
  }
  return &sent_.insert_or_assign(entity.id, std::move(sent)).first->second;
}

bool Announcer::exchange_checksum(std::optional<Checksum> before, std::optional<Checksum> after) {
  if (before == after) return false;
  if (before && --users_.at(*before) == 0) users_.erase(*before);
  return after && ++users_[*after] == 1;
}

bool Announcer::is_due(const Sent& last, const EntityReport& entity, const Description* description,
                       Time now) const {
  const Entity& sent = last.entity;
  if (last.repeats_left > 0 &&
      now - sent.updated >= last_repeat_gap / (1 << (last.repeats_left - 1)))
    return true;
  const auto discrete = [](const EntityReport& report) {
    return std::tie(report.type, report.checksum, report.force, report.marking, report.appearance,
                    report.motion.algorithm, report.attached, report.alternative_type);
  };
  if (now - sent.updated >= options_.heartbeat || discrete(sent) != discrete(entity)) return true;

  const double angle_threshold = glm::radians(options_.angle_threshold_deg);
  const dis::Pose believed = sent.pose_at(now);
  const dis::Pose& actual = entity.motion.pose;
  if (glm::distance(believed.position, actual.position) > options_.position_threshold_m ||
      dis::angle_between(believed.orientation, actual.orientation) > angle_threshold) {
    return true;
  }

  const auto part_holds = [&](const PartValue& old, const PartValue& part) {
    const double error = old.value + old.rate * to_seconds(now - sent.updated) - part.value;
    const bool is_near =
        part.metric >= Metric::azimuth
            ? std::abs(std::remainder(error, 2 * std::numbers::pi)) <= angle_threshold
            : std::abs(error) <= noticeable_change;
    return is_near && old.dis_class == part.dis_class && old.metric == part.metric;
  };
  const auto channel_holds = [&](const dis::ChannelValue& old, const dis::ChannelValue& channel) {
    return old.number == channel.number &&
           std::abs(old.value - channel.value) <= channel_threshold(channel.number, description);
  };
  return !std::ranges::equal(sent.parts, entity.parts, part_holds) ||
         !std::ranges::equal(sent.channels, entity.channels, channel_holds);
}

std::optional<Bytes> Announcer::remove(const dis::EntityId& id, Time now) {
  auto removed = sent_.extract(id);
  if (!removed) return std::nullopt;
  Entity& entity = removed.mapped().entity;
  exchange_checksum(entity.checksum, std::nullopt);
  // The caller's times may run ahead of the clock, and receivers drop what is stamped earlier.
  now = std::max(now, entity.updated);
  entity.motion.pose = entity.pose_at(now);
  entity.appearance |= appearance::deactivated;
  return encode_state(removed.mapped(), now);
}

std::vector<dis::EntityId> Announcer::announced() const {
  std::vector<dis::EntityId> ids;
  ids.reserve(sent_.size());
  for (const auto& [id, sent] : sent_) ids.push_back(id);
  return ids;
}

Bytes Announcer::encode(const dis::Body& body, Time now) const {
  const NetworkOptions& network = options_.network;
  return dis::encode({{network.dis_version, network.exercise, dis::relative_timestamp(now)}, body});
}

Bytes Announcer::encode_state(const Sent& sent, Time now) const {
  const Entity& entity = sent.entity;
  Bytes records = dis::encode(sent.records);
  ByteWriter{records}.append(dis::encode_attached(entity.attached, options_.network.dis_version));
  return encode(dis::EntityState{.id = entity.id,
                                 .force = entity.force,
                                 .type = entity.type,
                                 .alternative_type = entity.alternative_type.value_or(entity.type),
                                 .motion = entity.motion,
                                 .appearance = entity.appearance,
                                 .marking = entity.marking,
                                 .parameters = dis::Parameters{records}},
                now);
}

}  // namespace repnet::publisher
