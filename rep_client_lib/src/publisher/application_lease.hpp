#pragma once

#include <fmt/format.h>

#include <cstdint>

#include "repnet/detail/platform/process.hpp"

namespace repnet::publisher {

/// Holds the lowest DIS application number from `first` that nothing else on this machine holds for
/// a site. So two hosts never clash, and one that restarts gets its entity IDs back.
class ApplicationLease {
 public:
  ApplicationLease(std::uint16_t site, std::uint16_t first) : number_(first - 1) {
    constexpr std::uint16_t highest_number = 0xFFFD;
    while (!claim_ && ++number_ < highest_number)
      claim_ = platform::claim_name(fmt::format("repnet-application-{}-{}", site, number_));
  }

  [[nodiscard]] std::uint16_t number() const noexcept { return number_; }

 private:
  std::shared_ptr<void> claim_;
  std::uint16_t number_;
};

}  // namespace repnet::publisher
