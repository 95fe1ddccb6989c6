#pragma once

// Each PDU's layout, stated once for both directions: `io` is a Decoder or an Encoder. The
// tests check the offsets against Wireshark and against other simulators' recordings.

#include <array>
#include <type_traits>

#include "repnet/dis/pdu.hpp"

namespace repnet::dis {

inline constexpr std::size_t header_bytes = 12;
inline constexpr std::uint8_t attached_part_record = 1;
/// In the status of a Fire or a Detonation.
inline constexpr std::uint8_t expendable_descriptor = 0x10;

constexpr bool is_known_version(std::uint8_t version) {
  return version >= 5 && version <= 7;
}

struct Kind {
  std::uint8_t type;
  std::uint8_t family;
};

/// In the order of Body's alternatives.
inline constexpr std::array<Kind, std::variant_size_v<Body>> kinds{
    {{1, 1}, {67, 1}, {2, 2}, {3, 2}, {13, 5}, {14, 5}, {15, 5}, {16, 5}, {20, 5}}};

template <class T, class Named>
concept Is = std::is_same_v<std::remove_const_t<T>, Named>;

void lay_out(auto& io, Is<EntityId> auto& id) {
  io(id.site, id.application, id.entity);
}

void lay_out(auto& io, Is<Munition> auto& munition) {
  io(munition.type, munition.warhead, munition.fuse, munition.quantity, munition.rate);
}

void lay_out(auto& io, Is<Pose> auto& pose) {
  io(pose.position);
  io.narrowed(pose.orientation);
}

void lay_out(auto& io, Is<EntityState> auto& pdu) {
  auto count = static_cast<std::uint8_t>(pdu.parameters.size());
  io(pdu.id, pdu.force, count, pdu.type, pdu.alternative_type, pdu.motion.velocity, pdu.motion.pose,
     pdu.appearance, pdu.motion.algorithm);
  io.pad(15);  // Other dead-reckoning parameters.
  io(pdu.motion.acceleration, pdu.motion.angular_velocity);
  io.marking(pdu.marking);
  io(pdu.capabilities);
  io.records(pdu.parameters, count);
}

void lay_out(auto& io, Is<EntityStateUpdate> auto& pdu) {
  auto count = static_cast<std::uint8_t>(pdu.parameters.size());
  io(pdu.id);
  io.pad(1);
  io(count, pdu.velocity, pdu.pose, pdu.appearance);
  io.records(pdu.parameters, count);
}

void lay_out(auto& io, Is<Fire> auto& pdu) {
  auto& shot = pdu.shot;
  io(shot.shooter, shot.target, shot.round, shot.event, pdu.mission, shot.position, shot.munition,
     shot.velocity, pdu.range_m);
}

void lay_out(auto& io, Is<Detonation> auto& pdu) {
  auto& shot = pdu.shot;
  io(shot.shooter, shot.target, shot.round, shot.event, shot.velocity, shot.position, shot.munition,
     pdu.position_on_target, pdu.result);
  io.pad(3);  // The count of variable parameters, and padding.
}

void lay_out(auto& io, Is<StartResume> auto& pdu) {
  io(pdu.addressing.sender, pdu.addressing.receiver);
  io.pad(16);  // Real-world and simulation time.
  io(pdu.addressing.request);
}

void lay_out(auto& io, Is<StopFreeze> auto& pdu) {
  io(pdu.addressing.sender, pdu.addressing.receiver);
  io.pad(8);  // Real-world time.
  io(pdu.reason);
  io.pad(3);  // Frozen behaviour, and padding.
  io(pdu.addressing.request);
}

void lay_out(auto& io, Is<Acknowledge> auto& pdu) {
  io(pdu.addressing.sender, pdu.addressing.receiver, pdu.acknowledged, pdu.response,
     pdu.addressing.request);
}

void lay_out(auto& io, Is<ActionRequest> auto& pdu) {
  io(pdu.addressing.sender, pdu.addressing.receiver, pdu.addressing.request, pdu.action,
     pdu.datums.fixed_count, pdu.datums.variable_count);
  io.rest(pdu.datums.bytes);
}

void lay_out(auto& io, Is<Data> auto& pdu) {
  io(pdu.addressing.sender, pdu.addressing.receiver, pdu.addressing.request);
  io.pad(4);
  io(pdu.datums.fixed_count, pdu.datums.variable_count);
  io.rest(pdu.datums.bytes);
}

}  // namespace repnet::dis
