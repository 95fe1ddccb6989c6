#pragma once

#include "common/command.hpp"
#include "repnet/network.hpp"
#include "repnet/time.hpp"

namespace repnet::cli {

/// Adds --interface, --dis, --dis-to, --transfer, --exercise and the options that move repnet's
/// numbers. If `exercise_given` is not null, it is set too when --exercise is given.
void add_network_options(Command& command, NetworkOptions& network,
                         std::optional<std::uint8_t>* exercise_given = nullptr);

/// "exercise 1, DIS 127.255.255.255:3000, transfers 127.255.255.255:3001", for a log.
[[nodiscard]] std::string describe(const NetworkOptions& network);

}  // namespace repnet::cli
