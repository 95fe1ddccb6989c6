#pragma once

#include <set>
#include <string>

#include "repnet/error.hpp"
#include "repnet/log.hpp"

namespace repnet::mirror {

/// Logs each warning once, since what fails is tried again and again.
class Warnings {
 public:
  explicit Warnings(Log log) : log_{std::move(log)} {}

  void give(const Error& error) {
    constexpr std::size_t most_remembered = 10'000;
    if (given_.size() == most_remembered) given_.clear();
    const auto [line, is_new] = given_.insert(error.message());
    if (is_new) log_(Severity::warning, *line);
  }

  /// The fault has passed, so it is news if it comes back.
  void withdraw(const Error& error) { given_.erase(error.message()); }

 private:
  Log log_;
  std::set<std::string> given_;
};

}  // namespace repnet::mirror
