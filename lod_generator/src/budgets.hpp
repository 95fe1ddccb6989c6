#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "repnet/error.hpp"

namespace repnet::lod {

/// Whether a level is near enough to `coarsest` triangles to need none after it.
[[nodiscard]] bool can_end_chain(std::size_t triangles, std::size_t coarsest);

/// The triangles of the fewest levels that bridge `finer` and `coarser` in steps under four.
[[nodiscard]] std::vector<std::size_t> budgets_between(std::size_t finer, std::size_t coarser);

/// The levels that take a chain on from `finer` to `coarsest`: `at_least` of them, if it has the
/// triangles.
[[nodiscard]] std::vector<std::size_t> budgets_below(std::size_t finer, std::size_t at_least,
                                                     std::size_t coarsest);

/// The levels that `shares` ask for, and a coarsest if they stop short of one.
Result<std::vector<std::size_t>> budgets_for_shares(std::size_t triangles,
                                                    std::span<const double> shares,
                                                    std::size_t coarsest);

}  // namespace repnet::lod
