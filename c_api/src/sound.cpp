#include "client_handle.hpp"
#include "model_handle.hpp"
#include "repnet/try.hpp"
#include "values.hpp"

using namespace repnet;
using namespace repnet::c;

static_assert(REPNET_SAMPLE_RATE == Clip::rate_hz);

struct repnet_mixer {  // NOLINT(readability-identifier-naming): C names it.
  repnet_mixer(std::size_t voices, const sound::Air& air) : mixer{voices, air} {}

  sound::Mixer mixer;
  Soundscape soundscape{mixer};
  std::uint64_t scene_number = 0;  ///< The last that was played.
};

int repnet_mixer_open(uint32_t voices, const repnet_air* air, repnet_mixer** mixer) {
  return guarded(std::tuple{mixer}, [&]() -> Result<> {
    constexpr uint32_t max_voices = 4096;
    *mixer = nullptr;
    const sound::Air given =
        air != nullptr ? sound::Air{air->temperature_k, air->humidity_percent, air->pressure_kpa}
                       : sound::Air{};
    if (voices == 0 || voices > max_voices || !(given.temperature_k > 100) ||
        !(given.pressure_kpa > 0) ||
        !(given.humidity_percent >= 0 && given.humidity_percent <= 100)) {
      return Error{
          .cause = "the voices or the air cannot be used",
          .remedy = "give 1 to 4096 voices, and air such as 293.15 K, 70% and 101.325 kPa"};
    }
    *mixer = new repnet_mixer{voices, given};
    return {};
  });
}

void repnet_mixer_close(repnet_mixer* mixer) {
  delete mixer;
}

int repnet_mixer_update(repnet_mixer* mixer, repnet_client* client,
                        const repnet_listener* listener) {
  return guarded(std::tuple{mixer, client, listener}, [&]() -> Result<> {
    if (!client->senses.sound) return needs_option("sound=true");
    const glm::dvec3 right = glm::normalize(glm::make_vec3(listener->right));
    const sound::Listener ears{glm::make_vec3(listener->position),
                               glm::make_vec3(listener->velocity), right};
    if (!std::isfinite(glm::length(ears.position + ears.velocity + ears.right))) {
      return Error{.cause = "the listener is not finite, or has no right",
                   .remedy = "give `right` as a direction, such as 0, 1, 0"};
    }
    const Soundscape::Scene& scene = client->scene();
    // A second call in one frame must not fire each shot again.
    if (std::exchange(mixer->scene_number, client->scene_number()) == client->scene_number()) {
      mixer->mixer.set_listener(ears);
    } else {
      mixer->soundscape.update(scene, ears, client->now());
    }
    return {};
  });
}

int repnet_mixer_mix(repnet_mixer* mixer, float* stereo, size_t frames) {
  return guarded(std::tuple{mixer, unless_empty(stereo, frames)},
                 [&] { mixer->mixer.mix({stereo, 2 * frames}); });
}

int repnet_model_sound(const repnet_model* model, uint32_t index, repnet_sound* sound) {
  return guarded(std::tuple{model, sound}, [&]() -> Result<> {
    REPNET_TRY(const Sound* one, item_at(model->description().sounds, index));
    *sound = {.name = one->name.c_str(),
              .when = one->when.c_str(),
              .place = to_c(one->place),
              .octaves_per_unit = one->octaves_per_unit,
              .db_per_unit = one->db_per_unit,
              .channel = index_to_c(one->channel),
              .recordings = count_of(one->recordings),
              .loops = one->loop};
    return {};
  });
}

int repnet_client_clip(const repnet_client* client, repnet_id id, const repnet_model* model,
                       uint32_t sound, uint32_t recording, repnet_clip* clip) {
  return guarded(std::tuple{client, model, clip}, [&]() -> Result<> {
    if (!client->senses.sound) return needs_option("sound=true");
    REPNET_TRY(const Entity* entity, client->find(id));
    REPNET_TRY(const Sound* owner, item_at(model->description().sounds, sound));
    REPNET_TRY(const Recording* one, item_at(owner->recordings, recording));
    *clip = {.at = one->at, .level_db = one->level_db};
    const Assets* assets = assets_for(*entity, *model->drawable);
    if (const auto decoded = assets != nullptr ? assets->clip(one->blob) : nullptr) {
      *clip = {decoded->samples.data(),
               decoded->samples.size(),
               key_of(model->description(), one->blob),
               one->at,
               one->level_db,
               decoded->rms};
    }
    return {};
  });
}
