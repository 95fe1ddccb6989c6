/* Waits for a vehicle that runs and fires, and prints its loading progress, its temperatures, the
 * level of its sound and its muzzle flash. Arguments are NAME=VALUE options.
 *   cc senses.c -lm $(pkg-config --cflags --libs repnet-c) */
#include <inttypes.h>
#include <math.h>
#include <repnet.h>
#include <stdio.h>
#include <stdlib.h>

static void check(int status) {
  if (status == REPNET_OK) return;
  fprintf(stderr, "%s\n", repnet_last_error());
  exit(1);
}

/* Returns 1 once all that is wanted has come. */
static int show_progress(const repnet_client* client, double* shown_fraction) {
  repnet_progress progress;
  check(repnet_client_progress(client, &progress));
  if (progress.pending + progress.ready == 0) return 0;
  if (progress.fraction != *shown_fraction)
    printf("loading: %.0f%% of %" PRIu64 " bytes\n", 100 * progress.fraction,
           progress.wanted_bytes);
  *shown_fraction = progress.fraction;
  return progress.pending == 0;
}

static void show_heat(const repnet_client* client, repnet_id id) {
  repnet_model* model = repnet_client_model(client, id, REPNET_VISUAL);
  repnet_model_contents contents;
  check(repnet_model_describe_contents(model, &contents));
  repnet_temperature* temperatures = calloc(contents.zones, sizeof *temperatures);
  check(repnet_client_temperatures(client, id, model, NULL, temperatures, contents.zones));
  for (uint32_t i = 0; i < contents.zones; ++i) {
    repnet_zone zone;
    check(repnet_model_zone(model, i, &zone));
    printf("zone %s: %.0f K\n", zone.name, temperatures[i].kelvin);
  }
  free(temperatures);
  repnet_model_release(model);
}

/* Mixes one block as heard from 10 m behind, and returns its mean square pressure. A real program
 * would call repnet_mixer_mix() from its audio thread. */
static double listen_from_behind(repnet_mixer* mixer, repnet_client* client,
                                 const double pose[16]) {
  enum { frames = 1024 };
  repnet_listener listener = {{0}, {0}, {0}};
  for (int i = 0; i < 3; ++i) {
    listener.position[i] = pose[12 + i] - 10 * pose[8 + i];
    listener.right[i] = -pose[i];
  }
  float stereo[2 * frames];
  check(repnet_mixer_update(mixer, client, &listener));
  check(repnet_mixer_mix(mixer, stereo, frames));
  double squares = 0;
  for (int i = 0; i < 2 * frames; ++i) squares += stereo[i] * stereo[i];
  return squares / (2 * frames);
}

/* Returns how many are new in this frame. */
static int show_flashes(repnet_client* client, const double pose[16]) {
  int flashes = 0;
  for (size_t i = 0, count = repnet_client_effect_count(client); i < count; ++i) {
    repnet_effect effect;
    check(repnet_client_effect(client, i, &effect));
    if (effect.shape != REPNET_EFFECT_FLASH || !effect.is_new) continue;
    double up_m = 0;
    for (int k = 0; k < 3; ++k) up_m += (effect.position[k] - pose[12 + k]) * pose[4 + k];
    printf("flash: %.1f m up\n", up_m);
    ++flashes;
  }
  return flashes;
}

int main(int argc, const char* argv[]) {
  repnet_client* client = NULL;
  repnet_mixer* mixer = NULL;
  if (argc < 1) return 2;
  argv[0] = "sound=true"; /* The first option, in place of the program's name. */
  check(repnet_client_open(argv, &client));
  check(repnet_mixer_open(256, NULL, &mixer));

  double shown_fraction = -1;
  for (int is_loaded = 0, is_heard = 0, flashes = 0; !is_heard || flashes == 0;) {
    repnet_client_wait(client, 1.0 / 60);
    repnet_client_poll(client);
    repnet_entity entity;
    double pose[16];
    if (repnet_client_entity(client, 0, &entity) != REPNET_OK) continue;
    check(repnet_client_pose(client, entity.id, pose));

    if (!is_loaded && show_progress(client, &shown_fraction)) {
      is_loaded = 1;
      show_heat(client, entity.id);
    }
    const double squared_pa = listen_from_behind(mixer, client, pose);
    if (!is_heard && squared_pa > 0) {
      is_heard = 1;
      printf("sound: %.0f dB\n", 10 * log10(squared_pa / (20e-6 * 20e-6)));
    }
    if (is_loaded) flashes += show_flashes(client, pose);
  }
  repnet_mixer_close(mixer);
  repnet_client_close(client);
  return 0;
}
