#pragma once

#include <fmt/format.h>

#include <cstdint>

#include "repnet/detail/platform/process.hpp"

namespace repnet::publisher {

/// Holds the lowest DIS application number that nothing else on this machine holds for a site. So
/// two hosts never clash, and one that restarts gets its entity IDs back.
class ApplicationLease {
 public:
  explicit ApplicationLease(std::uint16_t site) {
    constexpr std::uint16_t highest_number = 0xFFFD;
    while (!claim_ && ++number_ < highest_number)
      claim_ = platform::claim_name(fmt::format("repnet-application-{}-{}", site, number_));
  }

  [[nodiscard]] std::uint16_t number() const noexcept { return number_; }

 private:
  std::shared_ptr<void> claim_;
  std::uint16_t number_ = 0;
};

}  // namespace repnet::publisher
