// Models with no entity, progress, and the GLB.

#include "client_handle.hpp"
#include "model_handle.hpp"
#include "repnet/try.hpp"
#include "values.hpp"

using namespace repnet;
using namespace repnet::c;

int repnet_client_load(repnet_client* client, const repnet_request* request, repnet_id* id) {
  return guarded(std::tuple{client, request, id}, [&]() -> Result<> {
    ModelRequest wanted{.type = from_c(request->type),
                        .appearance = request->appearance,
                        .range_m = request->range_m,
                        .with_infrared = request->infrared != 0};
    if (request->checksum != 0) wanted.checksum = Checksum{request->checksum};
    REPNET_TRY(const dis::EntityId loaded, client->client.load(wanted));
    *id = to_c(loaded);
    return {};
  });
}

int repnet_client_progress(const repnet_client* client, repnet_progress* progress) {
  return guarded(std::tuple{client, progress}, [&] {
    const Loading loading = client->client.loading();
    *progress = {.fraction = loading.fraction,
                 .held_bytes = loading.held_bytes,
                 .wanted_bytes = loading.wanted_bytes,
                 .pending = loading.pending,
                 .ready = loading.ready,
                 .unavailable = loading.unavailable,
                 .fetches = count_of(client->client.status().fetches)};
  });
}

int repnet_client_fetch(const repnet_client* client, size_t index, repnet_fetch* fetch) {
  return guarded(std::tuple{client, fetch}, [&]() -> Result<> {
    REPNET_TRY(const Fetch* one, item_at(client->client.status().fetches, index));
    *fetch = {one->checksum.value, one->name.c_str(), one->held_bytes, one->wanted_bytes};
    return {};
  });
}

int repnet_client_counter(const repnet_client* client, const char* name, uint64_t* value) {
  return guarded(std::tuple{client, name, value}, [&]() -> Result<> {
    const ClientStatus& status = client->client.status();
    const std::string_view wanted = name;
    if (wanted == "decoded_bytes") {
      *value = status.decoded_bytes;
    } else if (wanted == "hears_server") {
      *value = status.hears_server ? 1 : 0;
    } else if (wanted == "unwritten") {
      *value = status.unwritten.size();
    } else {
      REPNET_TRY(*value,
                 traffic_count(status.traffic, wanted, " decoded_bytes hears_server unwritten"));
    }
    return {};
  });
}

int repnet_client_glb(const repnet_client* client, const repnet_model* model, repnet_buffer* glb) {
  return guarded(std::tuple{client, model, glb}, [&]() -> Result<> {
    *glb = {};
    REPNET_TRY(Bytes bytes, client->client.glb(*model->drawable));
    auto* owner = new Bytes{std::move(bytes)};
    *glb = {owner->data(), owner->size(), owner};
    return {};
  });
}

void repnet_buffer_release(repnet_buffer* buffer) {
  if (buffer != nullptr) delete static_cast<Bytes*>(std::exchange(*buffer, {}).owner);
}
