/* Waits for any vehicle, and prints its model as it sharpens. Arguments are NAME=VALUE options.
 *   cc receive.c $(pkg-config --cflags --libs repnet-c) */
#include <inttypes.h>
#include <repnet.h>
#include <stdio.h>

static void print_model(const repnet_model* model) {
  repnet_model_info info;
  repnet_primitive primitive;
  uint32_t triangles = 0;
  if (repnet_model_describe(model, &info) != REPNET_OK) return;
  for (uint32_t i = 0; i < info.primitives; ++i) {
    if (repnet_model_primitive(model, i, &primitive) == REPNET_OK) {
      triangles += primitive.index_count / 3;
    }
  }
  printf("%016" PRIx64 ": level %u, %u triangles\n", info.checksum, info.level, triangles);
}

int main(int argc, const char* argv[]) {
  repnet_client* client = NULL;
  if (repnet_client_open(argc > 1 ? argv + 1 : NULL, &client) != REPNET_OK) {
    fprintf(stderr, "%s\n", repnet_last_error());
    return 1;
  }
  for (int is_finest = 0; !is_finest;) {
    repnet_client_wait(client, 1);
    const size_t count = repnet_client_poll(client);
    for (size_t i = 0; i < count; ++i) {
      repnet_event event;
      if (repnet_client_event(client, i, &event) != REPNET_OK) continue;
      if (event.kind != REPNET_EVENT_DRAWABLE) continue;
      repnet_model* model = repnet_client_model(client, event.entity, REPNET_VISUAL);
      print_model(model);
      repnet_model_release(model);
      is_finest = is_finest || event.level == 0;
    }
  }
  repnet_client_close(client);
  return 0;
}
