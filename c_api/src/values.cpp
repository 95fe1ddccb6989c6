#include "values.hpp"

namespace repnet::c {

std::uint64_t key_of(const Description& description, BlobIndex blob) noexcept {
  return Checksum::of(description.blobs[at(blob)].digest).value | 1;
}

repnet_image image_in(const Assets* assets, std::optional<BlobIndex> blob) {
  const std::shared_ptr<const Image> image = assets != nullptr ? assets->image(blob) : nullptr;
  if (!image) return {};
  return {{image->rgba.data(), image->width, image->height}, key_of(assets->description(), *blob)};
}

const Assets* assets_for(const Entity& entity, const Drawable& drawable) noexcept {
  const bool is_own = entity.assets && entity.assets->root.checksum() == drawable.root.checksum();
  return is_own ? entity.assets.get() : nullptr;
}

Result<std::uint64_t> traffic_count(const Traffic& traffic, std::string_view name,
                                    std::string_view other_names) {
  for (const TrafficCounter& counter : traffic_counters) {
    if (counter.name == name) return traffic.*counter.count;
  }
  Error error{Errc::not_found, std::string{name}, "there is no such counter",
              "give one of these:" + std::string{other_names}};
  for (const TrafficCounter& counter : traffic_counters)
    error.remedy.append(" ").append(counter.name);
  return error;
}

repnet_place to_c(const Place& place) noexcept {
  repnet_place out{.part = index_to_c(place.part)};
  put(place.position, out.position);
  put(place.direction, out.direction);
  return out;
}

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
      .marking = {entity.marking, std::find(entity.marking, std::end(entity.marking) - 1, '\0')},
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
