#pragma once

#include <span>

#include "repnet/client.hpp"

namespace repnet::cli {

/// Polls the client until it has all of `models`, printing each one's way from unknown to whole.
Result<> print_timeline(Client& client, std::span<const Representation> models);

}  // namespace repnet::cli
