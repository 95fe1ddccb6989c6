#include "repnet/lan/request.hpp"

#include "repnet/byte_io.hpp"

namespace repnet::lan {
namespace {

constexpr std::uint8_t request_version = 1;
constexpr unsigned by_type_flag = 1;
constexpr unsigned server_flag = 2;
constexpr unsigned ask_owner_flag = 4;
constexpr unsigned on_site_flag = 8;
constexpr unsigned pieces_flag = 16;

}  // namespace

Bytes encode_request(const Request& request) {
  const auto* type = std::get_if<EntityType>(&request.subject);
  Bytes value;
  ByteWriter out{value};
  out.write(type != nullptr ? type->packed() : std::get<Checksum>(request.subject).value);
  out.write(request_version);
  out.write(static_cast<std::uint8_t>(
      (type != nullptr ? by_type_flag : 0) | (request.from_server ? server_flag : 0) |
      (request.ask_owner ? ask_owner_flag : 0) | (request.stays_on_site ? on_site_flag : 0) |
      (request.takes_pieces ? pieces_flag : 0)));
  out.write(request.kind);
  out.pad(1);
  out.write(request.appearance);
  out.append(request.blobs.bitmap());
  return value;
}

std::optional<Request> decode_request(ByteView value, const dis::EntityId& owner) {
  ByteReader in{value};
  const auto subject = in.read<std::uint64_t>();
  const auto version = in.read<std::uint8_t>();
  const auto flags = in.read<std::uint8_t>();
  const auto kind = in.read<Request::Kind>();
  in.skip(1);
  const auto appearance = in.read<std::uint32_t>();
  if (!in.ok() || version != request_version || kind > Request::Kind::name) return std::nullopt;

  Request request{.subject = Checksum{subject},
                  .kind = kind,
                  .appearance = appearance,
                  .blobs = BlobSet{in.rest()},
                  .owner = owner,
                  .from_server = (flags & server_flag) != 0,
                  .ask_owner = (flags & ask_owner_flag) != 0,
                  .stays_on_site = (flags & on_site_flag) != 0,
                  .takes_pieces = (flags & pieces_flag) != 0};
  if ((flags & by_type_flag) != 0) request.subject = EntityType::unpack(subject);
  return request;
}

}  // namespace repnet::lan
