#pragma once

// Figures that several commands print.

#include <string>

#include "repnet/representation.hpp"
#include "repnet/traffic.hpp"

namespace repnet::cli {

/// The size, as sent, of the first picture of the state at this position.
[[nodiscard]] std::size_t first_picture_bytes(const Representation& representation,
                                              std::size_t state);

/// "blobs_sent=12 pictures_sent=1", leaving out the counts that are 0.
[[nodiscard]] std::string describe(const Traffic& traffic);

/// "1 blob", "2 blobs"
[[nodiscard]] std::string counted(std::uint64_t count, std::string_view noun);

}  // namespace repnet::cli
