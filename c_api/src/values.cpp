#include "values.hpp"

#include <cstring>

namespace repnet::c {

repnet_id to_c(const dis::EntityId& id) noexcept {
  return {id.site, id.application, id.entity};
}

repnet_type to_c(const EntityType& type) noexcept {
  return {type.kind,        type.domain,   type.country, type.category,
          type.subcategory, type.specific, type.extra};
}

repnet_entity to_c(const EntityReport& entity) noexcept {
  const dis::Motion& motion = entity.motion;
  repnet_entity out{.checksum = entity.checksum.value_or(Checksum{}).value,
                    .appearance = entity.appearance,
                    .type = to_c(entity.type),
                    .id = to_c(entity.id),
                    .force = entity.force,
                    .dead_reckoning = static_cast<std::uint8_t>(motion.algorithm)};
  put(motion.pose.position, out.position);
  put(motion.pose.orientation, out.orientation);
  put(motion.velocity, out.velocity);
  put(motion.acceleration, out.acceleration);
  put(motion.angular_velocity, out.angular_velocity);
  entity.marking.copy(out.marking, sizeof out.marking - 1);
  return out;
}

repnet_shot to_c(const dis::Shot& shot) noexcept {
  repnet_shot out{.munition = to_c(shot.munition.type),
                  .shooter = to_c(shot.shooter),
                  .target = to_c(shot.target),
                  .event = to_c(shot.event)};
  put(shot.position, out.position);
  put(shot.velocity, out.velocity);
  return out;
}

dis::EntityId from_c(repnet_id id) noexcept {
  return {id.site, id.application, id.entity};
}

EntityType from_c(repnet_type type) noexcept {
  return {type.kind,        type.domain,   type.country, type.category,
          type.subcategory, type.specific, type.extra};
}

dis::Shot from_c(const repnet_shot& shot) noexcept {
  return {.shooter = from_c(shot.shooter),
          .target = from_c(shot.target),
          .event = from_c(shot.event),
          .munition = {.type = from_c(shot.munition), .quantity = 1},
          .position = glm::make_vec3(shot.position),
          .velocity = glm::make_vec3(shot.velocity)};
}

EntityReport from_c(const repnet_entity& entity, std::span<const repnet_record> records,
                    const repnet_extras& extras, const dis::Numbering& numbering) {
  EntityReport report{
      .id = from_c(entity.id),
      .type = from_c(entity.type),
      .force = entity.force,
      .marking = {entity.marking, ::strnlen(entity.marking, sizeof entity.marking - 1)},
      .appearance = entity.appearance,
      .motion = {{glm::make_vec3(entity.position), glm::make_vec3(entity.orientation)},
                 static_cast<dis::DeadReckoning>(entity.dead_reckoning),
                 glm::make_vec3(entity.velocity),
                 glm::make_vec3(entity.acceleration),
                 glm::make_vec3(entity.angular_velocity)}};
  std::vector<dis::PartRecord> parts;
  for (const repnet_record& record : records) {
    parts.push_back({record.change, record.attached_to, record.type, record.value});
  }
  for (const repnet_attached& store :
       std::span{extras.attached, extras.attached != nullptr ? extras.attached_count : 0})
    report.attached.push_back({store.station, from_c(store.type), store.detached != 0});
  if (const EntityType guise = from_c(extras.alternative_type); guise != EntityType{})
    report.alternative_type = guise;
  report.set_records(parts, numbering);
  if (entity.checksum != 0) report.checksum = Checksum{entity.checksum};
  return report;
}

}  // namespace repnet::c
