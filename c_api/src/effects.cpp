#include "client_handle.hpp"
#include "repnet/try.hpp"
#include "values.hpp"

using namespace repnet;
using namespace repnet::c;

namespace {

std::int32_t shape_of(std::string_view kind) {
  constexpr std::array<std::string_view, 6> kinds{"flash", "tracer", "impact",
                                                  "dust",  "smoke",  "flame"};
  static_assert(REPNET_EFFECT_FLASH == 1 && REPNET_EFFECT_FLAME == kinds.size());
  const auto place = static_cast<std::size_t>(std::ranges::find(kinds, kind) - kinds.begin());
  return place == kinds.size() ? REPNET_EFFECT_OTHER : static_cast<std::int32_t>(place) + 1;
}

}  // namespace

size_t repnet_client_effect_count(repnet_client* client) {
  size_t count = 0;
  guarded(std::tuple{client}, [&] { count = client->scene().effects.size(); });
  return count;
}

int repnet_client_effect(repnet_client* client, size_t index, repnet_effect* effect) {
  return guarded(std::tuple{client, effect}, [&]() -> Result<> {
    REPNET_TRY(const LiveEffect* live, item_at(client->scene().effects, index));
    const Effect& look = *live->effect;
    *effect = {.name = look.name.c_str(),
               .kind = look.kind.c_str(),
               .texture = image_in(live->assets.get(), look.texture),
               .size_m = look.size_m,
               .duration_s = look.duration_s,
               .temperature_k = look.temperature_k,
               .age_s = static_cast<float>(live->age_s),
               .shape = shape_of(look.kind),
               .cause = to_c(live->cause),
               .lasting = look.trigger == Effect::Trigger::appearance,
               .is_new = live->is_new,
               .derived = look.derived};
    put(live->position, effect->position);
    put(live->direction, effect->direction);
    put(live->velocity, effect->velocity);
    put(look.colour, effect->colour);
    return {};
  });
}
