#pragma once

#include <algorithm>
#include <map>
#include <optional>

#include "repnet/network.hpp"

namespace repnet::lan {

/// How many rows of a bounded table each program on the LAN has filled, so that a full table can
/// make room at the cost of whoever filled it.
class Shares {
 public:
  void add(const Endpoint& source) {
    ++rows_[source];
    ++total_;
  }

  void remove(const Endpoint& source) {
    if (--rows_.at(source) == 0) rows_.erase(source);
    --total_;
  }

  /// The source with the most rows, if `newcomer` has less than half of an equal share.
  [[nodiscard]] std::optional<Endpoint> must_yield_to(const Endpoint& newcomer) const {
    const auto found = rows_.find(newcomer);
    const std::size_t rows = found == rows_.end() ? 0 : found->second;
    if (rows_.empty() || 2 * (rows + 1) > total_ / rows_.size()) return std::nullopt;
    return std::ranges::max_element(rows_, {}, [](const auto& one) { return one.second; })->first;
  }

  /// How many rows to free at once, since finding them takes a pass over the table.
  [[nodiscard]] std::size_t batch() const noexcept { return total_ / 64 + 1; }

 private:
  std::map<Endpoint, std::size_t> rows_;
  std::size_t total_ = 0;
};

}  // namespace repnet::lan
