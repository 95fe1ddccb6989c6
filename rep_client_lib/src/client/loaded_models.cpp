#include "client/loaded_models.hpp"

namespace repnet::client {

Entity LoadedModels::entity_for(const dis::EntityId& id, const ModelRequest& request) {
  Entity entity{{.id = id,
                 .type = request.type,
                 .checksum = request.checksum,
                 .appearance = request.appearance,
                 .motion = {.algorithm = dis::DeadReckoning::fixed}}};
  entity.history.has_lowered_gear = true;  // So that the gear follows its bit.
  return entity;
}

void LoadedModels::load(const dis::EntityId& id, const ModelRequest& request, Time now) {
  EntityRecord& record = records_[id];
  record.entity = entity_for(id, request);
  record.entity.updated = now;
  const glm::dvec3 position{request.range_m, 0, 0};
  record.own_viewpoints = {{position, request.optics}};
  if (request.with_infrared)
    record.own_viewpoints.push_back({position, request.optics, Sensor::infrared});
  model_manager_.count_call();
  model_manager_.review(record, now);
}

void LoadedModels::unload(const dis::EntityId& id, Time now) {
  const auto found = records_.find(id);
  if (found == records_.end()) return;
  model_manager_.release(found->second, now);
  mailbox_.note_removal(found->second);
  records_.erase(found);
}

}  // namespace repnet::client
