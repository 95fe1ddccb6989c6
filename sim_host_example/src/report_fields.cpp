#include "report_fields.hpp"

#include <algorithm>

#include "repnet/appearance_fields.hpp"
#include "repnet/path_text.hpp"
#include "repnet/try.hpp"

namespace repnet::host {
namespace {

EntityType first_type(const StreamedRepresentation& model) {
  const std::vector<EntityType>& types = model.description().entity_types;
  return types.empty() ? EntityType{} : types.front();
}

}  // namespace

EntityType type_of(const Vehicle& vehicle, const ModelFiles& models) {
  return vehicle.type.value_or(models.at(vehicle.model).description().conditions_type());
}

Result<std::uint32_t> appearance_of(const Vehicle& vehicle, const ModelFiles& models) {
  const EntityType type = type_of(vehicle, models);
  std::uint32_t bits = appearance::as_platform(vehicle.appearance, type);
  if (vehicle.position.z <= 0) bits |= appearance::at_rest(type);
  for (const auto& [field, value] : vehicle.fields) {
    REPNET_TRY(bits, appearance::with(bits, type, field, value));
  }
  return bits;
}

Result<std::vector<dis::AttachedPart>> stores_of(const Vehicle& vehicle, const ModelFiles& models) {
  const std::vector<Station>& stations = models.at(vehicle.model).description().stations;
  std::vector<dis::AttachedPart> stores;
  for (const auto& [name, load] : vehicle.stores) {
    const auto station = std::ranges::find_if(stations, [&wanted = name](const Station& one) {
      return one.name == wanted || std::to_string(one.number) == wanted;
    });
    if (station == stations.end()) {
      return Error{.cause = "the scenario loads station '" + name + "', which this model lacks",
                   .remedy = "see its stations with 'repnet inspect'"};
    }
    if (!load.type && load.model.empty()) continue;
    stores.push_back({station->number, load.type ? *load.type : first_type(models.at(load.model))});
    if (stores.back().type == EntityType{}) {
      return Error{.file = to_text(load.model),
                   .cause = "a store is found by its entity type, and this has none",
                   .remedy = "pack it with one"};
    }
  }
  return stores;
}

}  // namespace repnet::host
