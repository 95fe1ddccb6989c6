#pragma once

#include <span>

#include "import/feature_settings.hpp"
#include "repnet/appearance_fields.hpp"
#include "scene/scene.hpp"

// Switches that follow appearance fields. Those that choose a state are in switches.hpp.
namespace repnet::convert {

/// The first of the fields, parted by spaces, that the type has. Null if it has none.
[[nodiscard]] const appearance::Field* first_field(const EntityType& type, std::string_view fields);

/// The conditions under which that field is on. None if there is no such field.
[[nodiscard]] std::vector<Condition> while_on(const EntityType& type, std::string_view fields);

/// For a vehicle that was given no type: an aircraft's if only those have what it follows, and
/// otherwise all zeros.
[[nodiscard]] EntityType presumed_type(const Scene& scene);

/// Sets each node's `shown_by`, from its rules, from the names and comments of the switch above it,
/// and from the settings, which override those. Such a node is shown, for its switch to hide.
void assign_switches(Scene& scene, std::span<const SwitchSetting> settings, const EntityType& type,
                     Workspace& workspace);

}  // namespace repnet::convert
