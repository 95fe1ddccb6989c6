#pragma once

#include <set>

#include "repnet/error.hpp"
#include "repnet/lan/rate_limit.hpp"
#include "repnet/network.hpp"

namespace repnet::lan {

/// Words one warning for each sender of malformed PDUs: sixteen at once, and then one a second.
class MalformedWarnings {
 public:
  /// Nothing if this sender has had its warning, or must wait for it.
  [[nodiscard]] std::optional<Error> warning_for(const Endpoint& sender, std::string_view cause,
                                                 Time now);

 private:
  std::set<Endpoint> warned_;
  RateLimit rate_{1, std::chrono::seconds{16}};
};

}  // namespace repnet::lan
