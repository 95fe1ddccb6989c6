#pragma once

#include <cstdint>

namespace repnet::publisher {

/// Holds the lowest DIS application number that nothing else on this machine holds for a site. So
/// two hosts never clash, and one that restarts gets its entity IDs back.
class ApplicationLease {
 public:
  explicit ApplicationLease(std::uint16_t site);
  ApplicationLease(const ApplicationLease&) = delete;
  ApplicationLease& operator=(const ApplicationLease&) = delete;
  ~ApplicationLease();

  [[nodiscard]] std::uint16_t number() const noexcept { return number_; }

 private:
  int socket_;
  std::uint16_t number_ = 1;
};

}  // namespace repnet::publisher
