#pragma once

#include <map>

#include "repnet/lan/rate_limit.hpp"
#include "repnet/limits.hpp"
#include "repnet/network.hpp"

namespace repnet::lan {

/// Bounds the rate at which requests are answered, for each peer and in all. Part of the whole is
/// kept for peers that ask for little, so that several floods together cannot shut them out.
class Admission {
 public:
  explicit Admission(const Limits& limits)
      : per_peer_{limits.requests_per_second_per_peer}, all_{limits.requests_per_second} {}

  [[nodiscard]] bool is_over_limit(const Endpoint& peer, Time now) const;
  /// Counts the request, if it may be answered.
  [[nodiscard]] bool admit(const Endpoint& peer, Time now);

 private:
  struct Peer {
    RateLimit limit;
    RateLimit modest;
  };

  std::uint64_t per_peer_;
  RateLimit all_;
  std::map<Endpoint, Peer> peers_;
};

}  // namespace repnet::lan
