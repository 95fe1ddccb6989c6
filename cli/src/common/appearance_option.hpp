#pragma once

#include <cstdint>
#include <optional>

#include "common/command.hpp"

namespace repnet::cli {

inline void add_appearance_option(Command& command, std::optional<std::uint32_t>& word) {
  command.option("--appearance", "WORD", into(word),
                 "As these bits of an Entity State show it, in decimal or 0x hex");
}

}  // namespace repnet::cli
