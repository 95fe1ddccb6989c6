// What a model's description says, for programs that read no JSON.

#include "model_handle.hpp"
#include "repnet/appearance_fields.hpp"
#include "repnet/marking_places.hpp"
#include "repnet/try.hpp"
#include "values.hpp"

using namespace repnet;
using namespace repnet::c;

namespace {

/// The bits that the model's switches and livery follow.
std::uint32_t bits_shown(const repnet_model& model) {
  return model.drawable->configuration.appearance.value_or(
      appearance::at_rest(model.description().conditions_type()));
}

const char* livery_worn(const repnet_model& model) {
  if (!model.drawable->configuration.appearance) return "";
  for (const Livery& livery : model.description().liveries) {
    if (any_holds(livery.when, bits_shown(model))) return livery.name.c_str();
  }
  return "";
}

}  // namespace

int repnet_model_describe_contents(const repnet_model* model, repnet_model_contents* contents) {
  return guarded(std::tuple{model, contents}, [&] {
    const Description& description = model->description();
    const bool is_skin = model->drawable->sensor == Sensor::infrared;
    const State& state = description.states[model->drawable->state];
    const std::vector<Level>& levels = is_skin ? state.infrared_levels : state.levels;
    *contents = {.vendor = description.vendor.c_str(),
                 .version = description.version.c_str(),
                 .licence = description.licence.c_str(),
                 .livery = livery_worn(*model),
                 .error_m = levels[model->drawable->level].error_m,
                 .levels = count_of(levels),
                 .channels = count_of(description.channels),
                 .switches = count_of(description.switches),
                 .zones = count_of(model->zones()),
                 .sounds = count_of(description.sounds),
                 .infrared_skin = is_skin};
    put(description.bounds.min, contents->bounds_min);
    put(description.bounds.max, contents->bounds_max);
  });
}

int repnet_model_part(const repnet_model* model, uint32_t index, repnet_part* part) {
  return guarded(std::tuple{model, part}, [&]() -> Result<> {
    REPNET_TRY(const Part* one, item_at(model->description().parts, index));
    *part = {
        .name = one->name.c_str(), .parent = index_to_c(one->parent), .dis_class = one->dis_class};
    put(one->pivot, part->pivot);
    return {};
  });
}

int repnet_model_channel(const repnet_model* model, uint32_t index, repnet_channel_info* channel) {
  return guarded(std::tuple{model, channel}, [&]() -> Result<> {
    REPNET_TRY(const Channel* one, item_at(model->description().channels, index));
    *channel = {one->name.c_str(), one->unit.c_str(), one->number,
                one->range.min,    one->range.max,    one->initial};
    return {};
  });
}

int repnet_model_switch(const repnet_model* model, uint32_t index, repnet_switch* one) {
  return guarded(std::tuple{model, one}, [&]() -> Result<> {
    REPNET_TRY(const Switch* found, item_at(model->description().switches, index));
    *one = {found->name.c_str(), any_holds(found->when, bits_shown(*model))};
    return {};
  });
}

int repnet_model_station(const repnet_model* model, uint32_t index, repnet_station* station) {
  return guarded(std::tuple{model, station}, [&]() -> Result<> {
    REPNET_TRY(const Station* one, item_at(model->description().stations, index));
    *station = {one->name.c_str(), to_c(one->place), one->number};
    return {};
  });
}

int repnet_model_marking(const repnet_model* model, uint32_t index, repnet_marking* marking,
                         uint32_t* total) {
  return guarded(std::tuple{model, total}, [&]() -> Result<> {
    *total = count_of(model->markings());
    if (marking == nullptr) return {};
    REPNET_TRY(const Marking* one, item_at(model->markings(), index));
    const bool is_guessed = model->description().markings.empty();
    *marking = {.place = to_c(one->place),
                .height_m = one->height_m,
                .max_width_m = is_guessed ? guessed_patch_aspect * one->height_m : 0,
                .derived = is_guessed};
    put(one->up, marking->up);
    put(one->colour, marking->colour);
    return {};
  });
}
