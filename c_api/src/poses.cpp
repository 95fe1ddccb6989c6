// Where an entity and its pieces are at a moment.

#include "client_handle.hpp"
#include "model_handle.hpp"
#include "repnet/dis/geodesy.hpp"
#include "repnet/try.hpp"
#include "values.hpp"

using namespace repnet;
using namespace repnet::c;

namespace {

Result<> put_matrices(std::span<const glm::mat4> matrices, float* out, std::size_t room) {
  if (matrices.size() > room) return too_little_room(room, matrices.size());
  for (std::size_t i = 0; i < matrices.size(); ++i) put(matrices[i], out + 16 * i);
  return {};
}

}  // namespace

double repnet_now() {
  return to_seconds(Clock::now().time_since_epoch());
}

int repnet_to_place(const double position[3], double place[3]) {
  return guarded(std::tuple{position, place}, [&] {
    const auto [latitude, longitude, height] = dis::to_geodetic(glm::make_vec3(position));
    put(glm::dvec3{latitude, longitude, height}, place);
  });
}

int repnet_local_frame(const double place[3], double local_to_world[16]) {
  return guarded(std::tuple{place, local_to_world}, [&]() -> Result<> {
    if (!(std::abs(place[0]) <= 90) || !std::isfinite(place[1] + place[2])) {
      return Error{.cause = "this is not a place on the earth",
                   .remedy = "give a latitude from -90 to 90, a longitude and a height"};
    }
    put(dis::model_to_world(dis::to_pose({place[0], place[1], place[2]}, {})), local_to_world);
    return {};
  });
}

int repnet_client_set_time(repnet_client* client, double seconds) {
  return guarded(std::tuple{client}, [&]() -> Result<> {
    constexpr double furthest_s = 86'400;
    if (seconds != 0 && !(std::abs(seconds - repnet_now()) <= furthest_s)) {
      return Error{.cause = "this time is not within a day of repnet's clock",
                   .remedy = "add the time until the frame is seen to repnet_now()"};
    }
    client->set_time(seconds != 0 ? std::optional{Time{from_seconds(seconds)}} : std::nullopt);
    return {};
  });
}

int repnet_client_entity_state(const repnet_client* client, repnet_id id,
                               repnet_entity_state* state) {
  return guarded(std::tuple{client, state}, [&]() -> Result<> {
    REPNET_TRY(const Entity* entity, client->find(id));
    const Time now = client->now();
    *state = {.updated_s = to_seconds(entity->updated.time_since_epoch()),
              .driven_m = entity->driven_m_at(now),
              .appearance = entity->shown_appearance(),
              .stand_in = entity->stand_in};
    const dis::Pose pose = entity->pose_at(now);
    put(pose.position, state->position);
    put(pose.orientation, state->orientation);
    put(entity->velocity_at(now), state->velocity);
    return {};
  });
}

int repnet_client_part_values(const repnet_client* client, repnet_id id, repnet_part_value* values,
                              size_t* count) {
  return guarded(std::tuple{client, with_room(values, count)}, [&]() -> Result<> {
    REPNET_TRY(const Entity* entity, client->find(id));
    if (entity->parts.size() > *count) return too_little_room(*count, entity->parts.size());
    const bool is_frozen = (entity->appearance & appearance::frozen) != 0;
    const auto elapsed_s =
        is_frozen ? 0 : static_cast<float>(to_seconds(client->now() - entity->updated));
    *count = 0;
    for (const auto& [dis_class, metric, value, rate] : entity->parts)
      values[(*count)++] = {dis_class, static_cast<uint32_t>(metric), value + rate * elapsed_s,
                            rate};
    return {};
  });
}

int repnet_client_attached(const repnet_client* client, repnet_id id, repnet_attached* stores,
                           size_t* count) {
  return guarded(std::tuple{client, with_room(stores, count)}, [&]() -> Result<> {
    REPNET_TRY(const Entity* entity, client->find(id));
    if (entity->attached.size() > *count) return too_little_room(*count, entity->attached.size());
    *count = 0;
    for (const dis::AttachedPart& store : entity->attached)
      stores[(*count)++] = {store.station, to_c(store.type)};
    return {};
  });
}

int repnet_client_channels(const repnet_client* client, repnet_id id, const repnet_model* model,
                           float* values, size_t channel_count) {
  return guarded(std::tuple{client, model, unless_empty(values, channel_count)}, [&]() -> Result<> {
    REPNET_TRY(const Entity* entity, client->find(id));
    const std::vector<Channel>& channels = model->description().channels;
    if (channels.size() > channel_count) return too_little_room(channel_count, channels.size());
    std::ranges::transform(channels, values, std::bind_front(&Entity::channel_value, entity));
    return {};
  });
}

int repnet_client_pose(const repnet_client* client, repnet_id id, double model_to_world[16]) {
  return guarded(std::tuple{client, model_to_world}, [&]() -> Result<> {
    REPNET_TRY(const Entity* entity, client->find(id));
    put(dis::model_to_world(entity->pose_at(client->now())), model_to_world);
    return {};
  });
}

int repnet_client_pose_parts(repnet_client* client, repnet_id id, const repnet_model* model,
                             float* matrices, size_t matrix_count) {
  const std::tuple needed{client, model, unless_empty(matrices, matrix_count)};
  return guarded(needed, [&]() -> Result<> {
    REPNET_TRY(const Entity* entity, client->find(id));
    entity->pose_parts_at(client->now(), model->description(), client->transforms);
    return put_matrices(client->transforms, matrices, matrix_count);
  });
}

int repnet_client_pose_bones(repnet_client* client, repnet_id id, const repnet_model* model,
                             float* matrices, size_t matrix_count) {
  const std::tuple needed{client, model, unless_empty(matrices, matrix_count)};
  return guarded(needed, [&]() -> Result<> {
    REPNET_TRY(const Entity* entity, client->find(id));
    entity->pose_bones_at(client->now(), model->description(), client->transforms);
    return put_matrices(client->transforms, matrices, matrix_count);
  });
}

int repnet_client_uv_offsets(const repnet_client* client, repnet_id id, const repnet_model* model,
                             float* offsets, size_t part_count) {
  return guarded(std::tuple{client, model, unless_empty(offsets, part_count)}, [&]() -> Result<> {
    REPNET_TRY(const Entity* entity, client->find(id));
    const std::vector<Part>& parts = model->description().parts;
    if (parts.size() > part_count) return too_little_room(part_count, parts.size());
    const double driven_m = entity->driven_m_at(client->now());
    for (std::size_t i = 0; i < parts.size(); ++i)
      put(uv_offset(parts[i], driven_m), offsets + 2 * i);
    return {};
  });
}

int repnet_client_lights(repnet_client* client, repnet_id id, const repnet_model* model,
                         repnet_light* lights, size_t* count) {
  return guarded(std::tuple{client, model, with_room(lights, count)}, [&]() -> Result<> {
    REPNET_TRY(const Entity* entity, client->find(id));
    const Description& description = model->description();
    const Time now = client->now();
    entity->pose_parts_at(now, description, client->transforms);
    entity->lights_at(now, description, client->transforms, client->lights);
    if (client->lights.size() > *count) return too_little_room(*count, client->lights.size());
    *count = 0;
    for (const auto& [light, position, direction] : client->lights) {
      repnet_light& out = lights[(*count)++];
      out = {.intensity_cd = light->intensity_cd,
             .cone_deg = light->cone_deg,
             .size_m = light->size_m,
             .beam = light->is_beam,
             .covert = light->is_covert};
      put(position, out.position);
      put(direction, out.direction);
      put(light->colour, out.colour);
    }
    return {};
  });
}

int repnet_client_stores(repnet_client* client, repnet_id id, const repnet_model* model,
                         repnet_store* stores, size_t* count) {
  return guarded(std::tuple{client, model, with_room(stores, count)}, [&]() -> Result<> {
    REPNET_TRY(const Entity* entity, client->find(id));
    const Description& description = model->description();
    entity->pose_parts_at(client->now(), description, client->transforms);
    const auto place = [&](const CarriedStore& store) {
      return place_store(store, description, client->transforms);
    };
    const std::size_t ready = std::ranges::count_if(
        entity->stores, [&](const CarriedStore& store) { return place(store).has_value(); });
    if (ready > *count) return too_little_room(*count, ready);
    *count = 0;
    for (const CarriedStore& store : entity->stores) {
      const std::optional<glm::mat4> to_carrier = place(store);
      if (!to_carrier) continue;
      stores[*count] = {.model = new repnet_model{store.drawable},
                        .station = store.station,
                        .type = to_c(store.type),
                        .stand_in = store.stand_in};
      put(*to_carrier, stores[(*count)++].to_carrier);
    }
    return {};
  });
}
