#pragma once

// What the benchmarks of the delivery path have in common.

#include <ctime>
#include <span>
#include <string>
#include <vector>

#include "repnet/network.hpp"
#include "repnet/representation.hpp"

namespace repnet::bench {

struct ModelShape {
  std::uint32_t number = 0;          ///< Models of different numbers share no blob, and no type.
  std::uint32_t coarse_side = 8;     ///< Vertices along the first picture's grid.
  std::uint32_t texture_side = 256;  ///< Of noise, which takes three bytes a pixel.
  std::size_t ballast_bytes = 0;     ///< One more blob, of random bytes.
};

/// A rough sheet at two levels of detail.
Result<Representation> make_model(const ModelShape& shape);

/// @pre `values` is not empty.
[[nodiscard]] double percentile(std::vector<double> values, std::size_t percent);

/// The reading of CLOCK_THREAD_CPUTIME_ID or CLOCK_PROCESS_CPUTIME_ID.
[[nodiscard]] double cpu_seconds(clockid_t clock);

/// Moves this thread to a host of tests/support/lan.sh. Sockets stay where they were opened.
Result<NetworkOptions> enter_host(std::string_view lan, std::uint32_t host);

using Arguments = std::span<const std::string>;

/// Runs `body`, which tells whether its targets were met, and returns the program's exit status.
int run(int argc, char** argv, std::string_view usage, Result<bool> (*body)(Arguments));

}  // namespace repnet::bench
