#pragma once

#include <optional>

#include "repnet/byte_io.hpp"
#include "repnet/digest.hpp"
#include "repnet/entity_type.hpp"

namespace repnet::gateway {

/// What one gateway tells all the others about models that no entity's updates name.
struct LookupMessage {
  enum class Kind : std::uint8_t {
    seeks_type,      ///< `wanted`
    seeks_checksum,  ///< `checksum`
    has_type,        ///< For `wanted`, this site offers `checksum`, which is of type `found`.
    has_checksum,
    sends_ahead,  ///< As has_checksum, and every site should fetch it now.
    now_has,      ///< As has_checksum, from a gateway that has had to refuse it.
  };

  Kind kind = Kind::seeks_type;
  Checksum checksum;
  EntityType wanted;
  EntityType found;

  auto operator<=>(const LookupMessage&) const = default;
  [[nodiscard]] Bytes encode() const {
    Bytes bytes;
    ByteWriter out{bytes};
    out.write(kind);
    out.write(checksum.value);
    out.write(wanted.packed());
    out.write(found.packed());
    return bytes;
  }

  [[nodiscard]] static std::optional<LookupMessage> decode(ByteView bytes) {
    ByteReader in{bytes};
    const LookupMessage message{in.read<Kind>(), Checksum{in.read<std::uint64_t>()},
                                EntityType::unpack(in.read<std::uint64_t>()),
                                EntityType::unpack(in.read<std::uint64_t>())};
    return in.ok() ? std::optional{message} : std::nullopt;
  }
};

}  // namespace repnet::gateway
