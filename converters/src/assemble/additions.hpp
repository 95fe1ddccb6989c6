#pragma once

#include "assemble/level_coder.hpp"

// What switches and liveries add to the default look. Both need the description's states.
namespace repnet::convert {

Result<> add_switch_geometry(const Vehicle& vehicle, const AssembleOptions& options,
                             LevelCoder& coder, Description& description);

/// @pre Every level whose images a livery may swap has been added.
Result<> add_liveries(const Vehicle& vehicle, const AssembleOptions& options, LevelCoder& coder,
                      Description& description);

}  // namespace repnet::convert
