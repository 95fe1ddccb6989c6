// What an entity gives off and reflects: heat and echoes.

#include "client_handle.hpp"
#include "model_handle.hpp"
#include "repnet/infrared/radiance.hpp"
#include "repnet/try.hpp"
#include "values.hpp"

using namespace repnet;
using namespace repnet::c;

int repnet_model_zone(const repnet_model* model, uint32_t index, repnet_zone* zone) {
  return guarded(std::tuple{model, zone}, [&]() -> Result<> {
    REPNET_TRY(const Zone* one, item_at(model->zones(), index));
    *zone = {.name = one->name.c_str(),
             .emissivity = one->emissivity,
             .has_box = one->box.has_value(),
             .has_mask = one->mask.has_value(),
             .derived = one->derived};
    if (!one->box) return {};
    put(one->box->min, zone->box_min);
    put(one->box->max, zone->box_max);
    return {};
  });
}

int repnet_model_primitive_zone(const repnet_model* model, uint32_t primitive, uint32_t* zone) {
  return guarded(std::tuple{model, zone}, [&]() -> Result<> {
    REPNET_TRY(const Primitive* faces, item_at(model->drawable->model.mesh->primitives, primitive));
    const std::optional<ZoneIndex> own = infrared::zone_of(*faces, model->zones());
    *zone = own ? static_cast<uint32_t>(*own) : count_of(model->zones()) - 1;
    return {};
  });
}

int repnet_model_is_under_mask(const repnet_model* model, uint32_t primitive, uint32_t zone) {
  bool is_under = false;
  guarded(std::tuple{model}, [&]() -> Result<> {
    const Mesh& mesh = *model->drawable->model.mesh;
    REPNET_TRY(const Primitive* faces, item_at(mesh.primitives, primitive));
    REPNET_TRY(const Zone* one, item_at(model->zones(), zone));
    is_under = infrared::is_under_mask(mesh.materials[faces->material], *one);
    return {};
  });
  return is_under ? 1 : 0;
}

int repnet_client_zone_mask(const repnet_client* client, repnet_id id, const repnet_model* model,
                            uint32_t zone, repnet_image* mask) {
  return guarded(std::tuple{client, model, mask}, [&]() -> Result<> {
    REPNET_TRY(const Entity* entity, client->find(id));
    REPNET_TRY(const Zone* one, item_at(model->zones(), zone));
    *mask = image_in(assets_for(*entity, *model->drawable), one->mask);
    return {};
  });
}

int repnet_client_temperatures(const repnet_client* client, repnet_id id, const repnet_model* model,
                               const repnet_weather* weather, repnet_temperature* temperatures,
                               size_t zone_count) {
  return guarded(std::tuple{client, model, temperatures}, [&]() -> Result<> {
    REPNET_TRY(const Entity* entity, client->find(id));
    if (model->zones().size() > zone_count)
      return too_little_room(zone_count, model->zones().size());
    const infrared::Weather now = weather != nullptr
                                      ? infrared::Weather{weather->air_k, weather->sun_w_m2}
                                      : infrared::Weather{};
    if (!(now.air_k > 0 && now.sun_w_m2 >= 0)) {
      return Error{.cause = "this weather cannot be used",
                   .remedy = "give the air in kelvin, and the sun as 0 or more"};
    }
    for (const Zone& zone : model->zones()) {
      const auto [kelvin, derived] = entity->temperature_of(zone, model->description(), now);
      *temperatures++ = {static_cast<float>(kelvin), derived};
    }
    return {};
  });
}

double repnet_radiance(int band, double kelvin, double emissivity, double air_k, double range_m) {
  const infrared::Waveband& waves =
      band == REPNET_MID_WAVE ? infrared::mid_wave : infrared::long_wave;
  return infrared::apparent_radiance(waves, {kelvin, emissivity, air_k},
                                     {range_m, air_k, waves.clear_extinction_per_km});
}

int repnet_client_echo(const repnet_client* client, repnet_id id, int kind, const double sensor[3],
                       double frequency_hz, double* decibels) {
  return guarded(std::tuple{client, sensor, decibels}, [&]() -> Result<> {
    if (!client->senses.reflection) return needs_option("reflection=true");
    REPNET_TRY(const Entity* entity, client->find(id));
    using Kind = ReflectionTable::Kind;
    const std::optional<double> echo =
        entity->echo_db(kind == REPNET_SONAR ? Kind::sonar : Kind::radar, glm::make_vec3(sensor),
                        frequency_hz, client->now());
    if (!echo) {
      return Error{Errc::not_found, to_string(entity->id),
                   "its model has no such table, or that has not arrived",
                   "ask again later, or have its vendor pack one"};
    }
    *decibels = *echo;
    return {};
  });
}
