#pragma once

#include "http/message.hpp"
#include "http/stream.hpp"
#include "repnet/server.hpp"
#include "repnet/server_metrics.hpp"

namespace repnet::server::http {

/// Serves HTTP or HTTPS on a thread of its own, with a few more for jobs, until it is destroyed.
/// Jobs that have begun are finished first.
class Listener {
 public:
  /// Plain HTTP if `tls` is null. @pre The options have an address.
  static Result<std::unique_ptr<Listener>> open(const HttpOptions& options, TlsContext tls,
                                                Handler handler, Metrics& metrics, const Log& log);
  virtual ~Listener() = default;

  /// For new connections. Those that are open go on as they began.
  virtual void set_tls(TlsContext tls) = 0;
  [[nodiscard]] virtual Endpoint address() const = 0;
};

}  // namespace repnet::server::http
