#pragma once

#include <optional>
#include <string_view>

#include "repnet/bytes.hpp"

namespace repnet::dis {

/// Divides a datagram into its PDUs, whatever their types. It allows for a length field of 0, which
/// some libraries send, and for zeros that pad a PDU to 8 bytes or end the datagram.
class Bundle {
 public:
  struct Frame {
    ByteView pdu;            ///< At least a header, unless there is a fault.
    ByteView padded;         ///< With the zeros after it.
    std::string_view fault;  ///< If it has no length to go by. It is then all that was left.
  };

  explicit Bundle(ByteView datagram) noexcept : datagram_{datagram} {}

  [[nodiscard]] std::optional<Frame> next() noexcept;

 private:
  ByteView datagram_;
  std::size_t offset_ = 0;
};

}  // namespace repnet::dis
