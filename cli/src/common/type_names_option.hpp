#pragma once

#include <cstdlib>

#include "common/command.hpp"
#include "repnet/path_text.hpp"

namespace repnet::cli {

/// Adds --type-names, for TypeNames::read(). With no option, the file is $REPNET_TYPE_NAMES.
inline void add_type_names_option(Command& command, std::filesystem::path& file) {
  if (const char* named = std::getenv("REPNET_TYPE_NAMES")) file = to_path(named);
  command.option("--type-names", "FILE", into(file),
                 "SISO-REF-010.xml, which names entity types (default: $REPNET_TYPE_NAMES)");
}

}  // namespace repnet::cli
