#include "repnet/client.hpp"

#include "boundary.hpp"
#include "options.hpp"
#include "repnet/try.hpp"
#include "values.hpp"

using namespace repnet;
using namespace repnet::c;

struct repnet_client {  // NOLINT(readability-identifier-naming): C names it.
  Client client;
  std::span<const Event> events;
  std::string message;
  std::vector<glm::mat4> transforms;  ///< Scratch, as is `lights`.
  std::vector<LitLight> lights;
};

namespace {

/// Fills in the fields that one kind of event has.
struct EventWriter {
  repnet_event& out;
  std::string& message;

  void operator()(const EntityAnnounced& entity) const {
    out = {.checksum = entity.checksum.value_or(Checksum{}).value,
           .kind = REPNET_EVENT_ENTITY,
           .type = to_c(entity.type),
           .entity = to_c(entity.id)};
  }
  void operator()(const EntityRemoved& entity) const {
    out = {.kind = REPNET_EVENT_REMOVED, .entity = to_c(entity.id)};
  }
  void operator()(const DrawableChanged& change) const {
    out = {.checksum = change.drawable->root.checksum().value,
           .kind = REPNET_EVENT_DRAWABLE,
           .level = static_cast<std::uint32_t>(change.drawable->level),
           .entity = to_c(change.id),
           .stand_in = change.stand_in};
  }
  void operator()(const RepresentationComplete& complete) const {
    out = {.checksum = complete.root.checksum().value,
           .kind = REPNET_EVENT_COMPLETE,
           .type = to_c(complete.prefetched.value_or(EntityType{})),
           .stand_in = complete.stand_in};
  }
  void operator()(const Unavailable& missing) const {
    out = {.kind = REPNET_EVENT_UNAVAILABLE,
           .type = to_c(missing.prefetched.value_or(EntityType{})),
           .stand_in = missing.stand_in};
    if (const auto* checksum = std::get_if<Checksum>(&missing.subject))
      out.checksum = checksum->value;
    if (const auto* type = std::get_if<EntityType>(&missing.subject)) out.type = to_c(*type);
    message = missing.reason.message();
  }
  void operator()(const dis::Fire& fire) const {
    out = {.shot = to_c(fire.shot), .kind = REPNET_EVENT_FIRE};
  }
  void operator()(const dis::Detonation& detonation) const {
    out = {.shot = to_c(detonation.shot), .kind = REPNET_EVENT_DETONATION};
    out.shot.result = detonation.result;
  }
  void operator()(const Warning& warning) const {
    out = {.kind = REPNET_EVENT_WARNING};
    message = warning.error.message();
  }
  void operator()(const ReplayEnded& ended) const {
    out = {.kind = REPNET_EVENT_REPLAY_ENDED};
    if (ended.error) message = ended.error->message();
  }
  void operator()(const auto& /*other*/) const { out = {.kind = REPNET_EVENT_OTHER}; }
};

Result<const Entity*> find(const repnet_client& client, repnet_id id) {
  if (const Entity* entity = client.client.find(from_c(id))) return entity;
  return Error{Errc::not_found, to_string(from_c(id)), "there is no such entity",
               "forget an entity at its REPNET_EVENT_REMOVED"};
}

Result<> put_matrices(std::span<const glm::mat4> matrices, float* out, std::size_t room) {
  if (matrices.size() > room) return too_little_room(room, matrices.size());
  for (std::size_t i = 0; i < matrices.size(); ++i) put(matrices[i], out + 16 * i);
  return {};
}

Result<Viewpoint> viewpoint_of(const repnet_viewpoint& given) {
  if (!(given.field_of_view_deg > 0 && given.field_of_view_deg < 180 && given.pixels > 0)) {
    return Error{.cause = "a viewpoint's field of view or pixels cannot be used",
                 .remedy = "give them as in 45 and 1080"};
  }
  Viewpoint viewpoint{
      .position = glm::make_vec3(given.position),
      .optics = {given.field_of_view_deg, given.pixels},
      .sensor = given.sensor == REPNET_INFRARED ? Sensor::infrared : Sensor::visual};
  if (given.max_range_m > 0) viewpoint.max_range_m = given.max_range_m;
  return viewpoint;
}

}  // namespace

int repnet_client_open(const char* const* options, repnet_client** client) {
  return guarded(std::tuple{client}, [&]() -> Result<> {
    *client = nullptr;
    REPNET_TRY(const ClientOptions parsed, client_options(options));
    REPNET_TRY(Client opened, Client::open(parsed));
    *client = new repnet_client{std::move(opened)};
    return {};
  });
}

void repnet_client_close(repnet_client* client) {
  delete client;
}

size_t repnet_client_poll(repnet_client* client) {
  const int status = guarded(std::tuple{client}, [&]() -> Result<> {
    client->events = {};
    client->events = client->client.poll();
    return {};
  });
  return status == REPNET_OK ? client->events.size() : 0;
}

void repnet_client_wait(const repnet_client* client, double seconds) {
  if (client == nullptr || !(seconds > 0)) return;
  guarded(std::tuple{}, [&] { client->client.wait(from_seconds(std::min(seconds, 1e6))); });
}

int repnet_client_event(repnet_client* client, size_t index, repnet_event* event) {
  return guarded(std::tuple{client, event}, [&]() -> Result<> {
    if (index >= client->events.size()) return out_of_range(index, client->events.size());
    client->message.clear();
    std::visit(EventWriter{*event, client->message}, client->events[index].what);
    event->message = client->message.c_str();
    return {};
  });
}

size_t repnet_client_entity_count(const repnet_client* client) {
  return client == nullptr ? 0 : client->client.entities().size();
}

int repnet_client_entity(const repnet_client* client, size_t index, repnet_entity* entity) {
  return guarded(std::tuple{client, entity}, [&]() -> Result<> {
    const std::span<const Entity> entities = client->client.entities();
    if (index >= entities.size()) return out_of_range(index, entities.size());
    *entity = to_c(entities[index]);
    return {};
  });
}

repnet_model* repnet_client_model(const repnet_client* client, repnet_id id, int sensor) {
  const Entity* entity = client == nullptr ? nullptr : client->client.find(from_c(id));
  if (entity == nullptr) return nullptr;
  const auto& drawable = sensor == REPNET_INFRARED ? entity->infrared : entity->drawable;
  return drawable ? new (std::nothrow) repnet_model{drawable} : nullptr;
}

int repnet_client_pose(const repnet_client* client, repnet_id id, double model_to_world[16]) {
  return guarded(std::tuple{client, model_to_world}, [&]() -> Result<> {
    REPNET_TRY(const Entity* entity, find(*client, id));
    put(dis::model_to_world(entity->pose_at(Clock::now())), model_to_world);
    return {};
  });
}

int repnet_client_pose_parts(repnet_client* client, repnet_id id, const repnet_model* model,
                             float* matrices, size_t matrix_count) {
  const std::tuple needed{client, model, unless_empty(matrices, matrix_count)};
  return guarded(needed, [&]() -> Result<> {
    REPNET_TRY(const Entity* entity, find(*client, id));
    entity->pose_parts_at(Clock::now(), model->drawable->description(), client->transforms);
    return put_matrices(client->transforms, matrices, matrix_count);
  });
}

int repnet_client_pose_bones(repnet_client* client, repnet_id id, const repnet_model* model,
                             float* matrices, size_t matrix_count) {
  const std::tuple needed{client, model, unless_empty(matrices, matrix_count)};
  return guarded(needed, [&]() -> Result<> {
    REPNET_TRY(const Entity* entity, find(*client, id));
    entity->pose_bones_at(Clock::now(), model->drawable->description(), client->transforms);
    return put_matrices(client->transforms, matrices, matrix_count);
  });
}

int repnet_client_uv_offsets(const repnet_client* client, repnet_id id, const repnet_model* model,
                             float* offsets, size_t part_count) {
  return guarded(std::tuple{client, model, unless_empty(offsets, part_count)}, [&]() -> Result<> {
    REPNET_TRY(const Entity* entity, find(*client, id));
    const std::vector<Part>& parts = model->drawable->description().parts;
    if (parts.size() > part_count) return too_little_room(part_count, parts.size());
    const double driven_m = entity->driven_m_at(Clock::now());
    for (std::size_t i = 0; i < parts.size(); ++i)
      put(uv_offset(parts[i], driven_m), offsets + 2 * i);
    return {};
  });
}

int repnet_client_lights(repnet_client* client, repnet_id id, const repnet_model* model,
                         repnet_light* lights, size_t* count) {
  const std::tuple needed{client, model, count,
                          unless_empty(lights, count != nullptr ? *count : 0)};
  return guarded(needed, [&]() -> Result<> {
    REPNET_TRY(const Entity* entity, find(*client, id));
    const Description& description = model->drawable->description();
    const Time now = Clock::now();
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
  const std::tuple needed{client, model, count,
                          unless_empty(stores, count != nullptr ? *count : 0)};
  return guarded(needed, [&]() -> Result<> {
    REPNET_TRY(const Entity* entity, find(*client, id));
    const Description& description = model->drawable->description();
    entity->pose_parts_at(Clock::now(), description, client->transforms);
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

int repnet_client_shown_type(const repnet_client* client, repnet_id id, repnet_type* type) {
  return guarded(std::tuple{client, type}, [&]() -> Result<> {
    REPNET_TRY(const Entity* entity, find(*client, id));
    *type = to_c(entity->guise.value_or(entity->type));
    return {};
  });
}

int repnet_client_set_viewpoints(repnet_client* client, const repnet_viewpoint* viewpoints,
                                 size_t count) {
  return guarded(std::tuple{client, unless_empty(viewpoints, count)}, [&]() -> Result<> {
    std::vector<Viewpoint> all;
    for (const repnet_viewpoint& given : std::span{viewpoints, count}) {
      REPNET_TRY(all.emplace_back(), viewpoint_of(given));
    }
    client->client.set_viewpoints(all);
    return {};
  });
}

int repnet_client_prefetch(repnet_client* client, repnet_type type) {
  return guarded(std::tuple{client}, [&] { client->client.prefetch(from_c(type)); });
}

int repnet_client_report(repnet_client* client, const repnet_entity* entity,
                         const repnet_record* records, size_t record_count) {
  const repnet_extras none{};
  return repnet_client_report_with(client, entity, records, record_count, &none);
}

int repnet_client_report_with(repnet_client* client, const repnet_entity* entity,
                              const repnet_record* records, size_t record_count,
                              const repnet_extras* extras) {
  return guarded(std::tuple{client, entity, extras, unless_empty(records, record_count)}, [&] {
    client->client.report(
        from_c(*entity, {records, record_count}, *extras, client->client.network().numbering));
  });
}

int repnet_client_remove(repnet_client* client, repnet_id id) {
  return guarded(std::tuple{client}, [&] { client->client.remove(from_c(id)); });
}
