#pragma once

#include <optional>

#include "repnet/bytes.hpp"
#include "repnet/dis/tag.hpp"

namespace repnet::gateway {

struct Screened {
  Bytes datagram;  ///< Empty if nothing is left to relay.
  std::size_t requests = 0;
};

/// Takes repnet's requests out of a datagram from the DIS port, and with `only_exercise` the PDUs
/// of other exercises. All else stays byte for byte, whether or not we could decode it.
[[nodiscard]] Screened screen(ByteView datagram, const dis::Numbering& numbering,
                              std::optional<std::uint8_t> only_exercise);

}  // namespace repnet::gateway
