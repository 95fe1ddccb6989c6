#include "budgets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace repnet::lod {
namespace {

/// Under four, since a level may come out a few triangles below its budget.
constexpr double widest_step = 3.85;
/// A level closer than this to the one before would not repay its bytes.
constexpr double narrowest_step = 1.7;
/// Fewer make no solid.
constexpr std::size_t fewest_triangles = 4;

std::size_t divided(std::size_t triangles, double step) {
  return static_cast<std::size_t>(static_cast<double>(triangles) / step);
}

/// The big steps come first, where a level costs the most bytes.
std::vector<std::size_t> bridge(std::size_t finer, std::size_t coarser, std::size_t at_least) {
  const double span = static_cast<double>(finer) / static_cast<double>(coarser);
  const auto needed = static_cast<std::size_t>(std::ceil(std::log(span) / std::log(widest_step)));
  const std::size_t steps = std::max(needed, at_least + 1);
  const double least_step = std::min(2.2, std::pow(span, 1 / static_cast<double>(steps)));
  std::vector<std::size_t> budgets;
  for (std::size_t left = steps - 1; left > 0; --left) {
    const double floor = static_cast<double>(coarser) * std::pow(least_step, left);
    finer = std::max(divided(finer, widest_step) + 1, static_cast<std::size_t>(floor));
    budgets.push_back(finer);
  }
  return budgets;
}

std::size_t last_budget(std::size_t finer, std::size_t steps, std::size_t coarsest) {
  return std::clamp(divided(finer, std::pow(narrowest_step, steps)),
                    std::min(finer, fewest_triangles), std::max(coarsest, fewest_triangles));
}

}  // namespace

bool can_end_chain(std::size_t triangles, std::size_t coarsest) {
  return triangles <= coarsest + coarsest / 10;
}

std::vector<std::size_t> budgets_between(std::size_t finer, std::size_t coarser) {
  return finer <= 4 * coarser ? std::vector<std::size_t>{} : bridge(finer, coarser, 0);
}

std::vector<std::size_t> budgets_below(std::size_t finer, std::size_t at_least,
                                       std::size_t coarsest) {
  const std::size_t last = last_budget(finer, at_least, coarsest);
  std::vector<std::size_t> budgets = bridge(finer, last, at_least - 1);
  std::erase_if(budgets, [&](std::size_t budget) { return budget >= finer || budget <= last; });
  budgets.push_back(last);
  return budgets;
}

Result<std::vector<std::size_t>> budgets_for_shares(std::size_t triangles,
                                                    std::span<const double> shares,
                                                    std::size_t coarsest) {
  std::vector<std::size_t> budgets;
  double finer = 1;
  for (const double share : shares) {
    if (!(share > 0 && share < finer)) {
      return Error{.code = Errc::invalid_argument,
                   .cause = fmt::format("the level share {} is not between 0 and {}", share, finer),
                   .remedy = "give falling shares of the triangles, such as 0.1,0.02"};
    }
    finer = share;
    // The nudge keeps 0.29 of 100 from being 28.
    const auto budget = static_cast<std::size_t>(share * static_cast<double>(triangles) + 1e-6);
    budgets.push_back(std::max<std::size_t>(budget, 1));
  }
  if (!can_end_chain(budgets.back(), coarsest)) {
    budgets.push_back(last_budget(budgets.back(), 1, coarsest));
  }
  return budgets;
}

}  // namespace repnet::lod
