#pragma once

#include "common/command.hpp"
#include "repnet/convert/pack.hpp"
#include "repnet/scene/export.hpp"

namespace repnet::cli {

[[nodiscard]] Command export_command();
[[nodiscard]] Command init_command();
[[nodiscard]] Command mirror_command();
[[nodiscard]] Command pack_command();
[[nodiscard]] Command convert_command();
[[nodiscard]] Command rcs_command();

/// Adds the options that say how any model is read: --units, --exclude, --search, --limit, ...
void add_import_options(Command& command, convert::PackOptions& options);

/// Adds --strict, and the options that say how a vehicle is coded: --lods, --effort, ...
void add_packing_options(Command& command, convert::PackOptions& options);

/// Adds the options that suit one vehicle only: --name, --entity-type and --state.
void add_vehicle_options(Command& command, convert::PackOptions& options);

void add_flt_geometry_option(Command& command, scene::FltGeometry& geometry);

}  // namespace repnet::cli
