#pragma once

#include "repnet/lan/request.hpp"
#include "repnet/time.hpp"

namespace repnet::lan {

/// Somewhere other than the LAN that representations come from: a registry, or another site. A
/// source reads what is missing from its FetchCoordinator, and hands what it gets to accept()
/// there, but never from within one of these calls.
class RemoteSource {
 public:
  virtual ~RemoteSource() = default;

  /// Offers a request that would otherwise go to the LAN, again and again until it is met. True if
  /// this source expects to meet it, so that nobody else need be asked. `is_overdue` once the LAN
  /// has had its chance.
  virtual bool fetch(const Request& request, bool is_overdue, Time now) = 0;
  /// More of the representation is held, perhaps from elsewhere.
  virtual void on_progress(Checksum checksum, Time now) = 0;
  virtual void forget(Checksum checksum) = 0;

  /// While this holds, the representation is not reported unavailable.
  [[nodiscard]] virtual bool is_fetching(Checksum checksum) const = 0;
};

}  // namespace repnet::lan
