#pragma once

#include <filesystem>
#include <functional>
#include <map>

#include "repnet/digest.hpp"
#include "repnet/entity_type.hpp"

namespace repnet::store_layout {

/// An admin's choice of the representation for each of some entity types, whatever types its
/// description gives. They are one file of the store, so any number change at once.
using Mappings = std::map<EntityType, Checksum>;

[[nodiscard]] std::filesystem::path mappings_path(const std::filesystem::path& store);

/// None if there is no file.
Result<Mappings> read_mappings(const std::filesystem::path& store);

/// Lets `change` edit them, and writes the result unless it fails. Other processes wait their turn.
/// @pre The caller prevents removal, or is the one that removes.
Result<> change_mappings(const std::filesystem::path& store,
                         const std::function<Result<>(Mappings&)>& change);

}  // namespace repnet::store_layout
