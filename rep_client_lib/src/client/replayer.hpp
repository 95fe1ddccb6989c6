#pragma once

#include "repnet/capture.hpp"
#include "repnet/client_options.hpp"
#include "repnet/dis/pdu.hpp"
#include "repnet/lan/node.hpp"

namespace repnet::client {

/// Hands out the PDUs of a capture as their time comes.
class Replayer {
 public:
  static Result<Replayer> open(const Replay& options);

  /// Returns when to be called next, which is `never` once the capture has run out.
  Time advance(Time now, lan::Node& node, const std::function<void(const dis::Pdu&)>& deliver);

  [[nodiscard]] const std::optional<Error>& error() const noexcept { return error_; }

 private:
  Replayer(Replay options, CaptureReader reader)
      : options_{std::move(options)}, reader_{std::move(reader)} {}
  void read_next();

  Replay options_;
  CaptureReader reader_;
  std::optional<CapturedDatagram> next_;
  std::optional<Time> origin_;  ///< When the capture's clock reads 0.
  std::optional<Error> error_;
};

}  // namespace repnet::client
