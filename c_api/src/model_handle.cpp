#include "model_handle.hpp"

#include "repnet/marking_places.hpp"

std::span<const repnet::Zone> repnet_model::zones() const {
  std::call_once(has_zones_, [this] {
    const bool is_skin = drawable->sensor == repnet::Sensor::infrared;
    zones_ = is_skin ? description().zones : repnet::infrared::zones_of(description());
    zones_.push_back(repnet::infrared::body_zone());
  });
  return zones_;
}

std::span<const repnet::Marking> repnet_model::markings() const {
  if (!description().markings.empty()) return description().markings;
  std::call_once(has_markings_, [this] {
    guessed_markings_ = repnet::guess_marking_places(*drawable->model.mesh, description().parts);
  });
  return guessed_markings_;
}

const void* repnet_model_key(const repnet_model* model) {
  return model == nullptr ? nullptr : model->drawable.get();
}

repnet_model* repnet_model_retain(const repnet_model* model) {
  return model == nullptr ? nullptr : new (std::nothrow) repnet_model{model->drawable};
}

void repnet_model_release(repnet_model* model) {
  delete model;
}
