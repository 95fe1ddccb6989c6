#pragma once

#include "common/command.hpp"
#include "repnet/network.hpp"
#include "repnet/time.hpp"

namespace repnet::cli {

/// Adds --interface, --dis, --dis-to, --transfer, --exercise and the options that move repnet's
/// numbers. If `exercise_given` is not null, it is set too when --exercise is given.
void add_network_options(Command& command, NetworkOptions& network,
                         std::optional<std::uint8_t>* exercise_given = nullptr);

/// Adds --rate, the pace of transfers.
void add_rate_option(Command& command, std::uint64_t& bits_per_second);

/// Takes a positive number of seconds.
[[nodiscard]] Setter into_seconds(Duration& target);

/// Takes a count with an optional multiplier, such as 20M.
[[nodiscard]] Setter into_quantity(std::uint64_t& target, std::uint64_t min = 0);

/// "exercise 1, DIS 127.255.255.255:3000, transfers 127.255.255.255:3001", for a log.
[[nodiscard]] std::string describe(const NetworkOptions& network);

}  // namespace repnet::cli
