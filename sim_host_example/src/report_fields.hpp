#pragma once

#include "repnet/entity.hpp"
#include "repnet/host/model_files.hpp"
#include "repnet/host/scenario.hpp"

// Turns the names that a scenario uses into the appearance and the records of an Entity State.
namespace repnet::host {

[[nodiscard]] EntityType type_of(const Vehicle& vehicle, const ModelFiles& models);

/// Fails if the vehicle's type lacks one of its fields.
Result<std::uint32_t> appearance_of(const Vehicle& vehicle, const ModelFiles& models);

/// Fails if the vehicle's model lacks one of its stations. @pre The stores' models have been added.
Result<std::vector<dis::AttachedPart>> stores_of(const Vehicle& vehicle, const ModelFiles& models);

}  // namespace repnet::host
