#pragma once

#include <cstdint>
#include <optional>

#include "common/command.hpp"

namespace repnet::cli {

inline void add_appearance_option(Command& command, std::optional<std::uint32_t>& word) {
  command.option("--appearance", "WORD", into(word),
                 "Show the vehicle as this DIS appearance word says, in decimal or 0x hex");
}

}  // namespace repnet::cli
