#include "client_handle.hpp"
#include "model_handle.hpp"
#include "options.hpp"
#include "repnet/path_text.hpp"
#include "repnet/try.hpp"
#include "values.hpp"

using namespace repnet;
using namespace repnet::c;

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

const std::shared_ptr<const Drawable>* drawable_of(const repnet_client* client, repnet_id id,
                                                   int sensor) {
  const Entity* entity = client == nullptr ? nullptr : client->client.find(from_c(id));
  if (entity == nullptr) return nullptr;
  const auto& drawable = sensor == REPNET_INFRARED ? entity->infrared : entity->drawable;
  return drawable ? &drawable : nullptr;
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
    *client = new repnet_client{std::move(opened), parsed};
    return {};
  });
}

void repnet_client_close(repnet_client* client) {
  delete client;
}

size_t repnet_client_poll(repnet_client* client) {
  const int status = guarded(std::tuple{client}, [&] { client->poll(); });
  return status == REPNET_OK ? client->events.size() : 0;
}

void repnet_client_wait(const repnet_client* client, double seconds) {
  if (client == nullptr || !(seconds > 0)) return;
  guarded(std::tuple{}, [&] { client->client.wait(from_seconds(std::min(seconds, 1e6))); });
}

int repnet_client_event(repnet_client* client, size_t index, repnet_event* event) {
  return guarded(std::tuple{client, event}, [&]() -> Result<> {
    REPNET_TRY(const Event* found, item_at(client->events, index));
    client->message.clear();
    std::visit(EventWriter{*event, client->message}, found->what);
    event->message = client->message.c_str();
    return {};
  });
}

size_t repnet_client_entity_count(const repnet_client* client) {
  return client == nullptr ? 0 : client->client.entities().size();
}

int repnet_client_entity(const repnet_client* client, size_t index, repnet_entity* entity) {
  return guarded(std::tuple{client, entity}, [&]() -> Result<> {
    REPNET_TRY(const Entity* found, item_at(client->client.entities(), index));
    *entity = to_c(*found);
    return {};
  });
}

int repnet_client_find(const repnet_client* client, repnet_id id, repnet_entity* entity) {
  return guarded(std::tuple{client, entity}, [&]() -> Result<> {
    REPNET_TRY(const Entity* found, client->find(id));
    *entity = to_c(*found);
    return {};
  });
}

repnet_model* repnet_client_model(const repnet_client* client, repnet_id id, int sensor) {
  const auto* drawable = drawable_of(client, id, sensor);
  return drawable != nullptr ? new (std::nothrow) repnet_model{*drawable} : nullptr;
}

const void* repnet_client_model_key(const repnet_client* client, repnet_id id, int sensor) {
  const auto* drawable = drawable_of(client, id, sensor);
  return drawable != nullptr ? drawable->get() : nullptr;
}

int repnet_client_shown_type(const repnet_client* client, repnet_id id, repnet_type* type) {
  return guarded(std::tuple{client, type}, [&]() -> Result<> {
    REPNET_TRY(const Entity* entity, client->find(id));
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

int repnet_client_set_trust(repnet_client* client, const char* const* keys) {
  return guarded(std::tuple{client, keys}, [&] {
    std::vector<std::filesystem::path> paths;
    for (const char* const* key = keys; *key != nullptr; ++key) paths.push_back(to_path(*key));
    return client->client.set_trust(paths);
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
