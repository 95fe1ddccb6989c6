#pragma once

#include <optional>
#include <variant>

#include "repnet/digest.hpp"
#include "repnet/dis/entity_id.hpp"
#include "repnet/entity_type.hpp"
#include "repnet/lan/blob_set.hpp"

namespace repnet::lan {

/// What a client or a server asks of the LAN.
struct Request {
  enum class Kind : std::uint8_t {
    first_picture,  ///< For `appearance`.
    blobs,
    name,  ///< Only which representation a type stands for.
  };

  std::variant<Checksum, EntityType> subject;
  Kind kind = Kind::first_picture;
  std::uint32_t appearance = 0;
  BlobSet blobs;
  dis::EntityId owner = dis::EntityId::everyone();  ///< An entity that announced the checksum.
  bool from_server = false;
  bool ask_owner = false;  ///< Earlier ones went unanswered, so others than the server may answer.
  /// It is on behalf of another site, so no gateway is to ask the other sites in turn.
  bool stays_on_site = false;
  bool takes_pieces = false;  ///< The asker can join a Piece, which release 1 cannot.

  bool operator==(const Request&) const = default;
};

/// The value of an Action Request's datum. The owner goes in the PDU's receiver field.
[[nodiscard]] Bytes encode_request(const Request& request);
[[nodiscard]] std::optional<Request> decode_request(ByteView value, const dis::EntityId& owner);

}  // namespace repnet::lan
