#include <fmt/format.h>

#include "dis/layouts.hpp"
#include "repnet/byte_io.hpp"

namespace repnet::dis {
namespace {

class Encoder {
 public:
  explicit Encoder(Bytes& bytes) : out_{bytes} {}

  void operator()(const auto&... fields) { (write(fields), ...); }
  void narrowed(const glm::dvec3& angles) { write(glm::vec3{angles}); }
  void pad(std::size_t count) { out_.pad(count); }
  void records(Parameters parameters, std::size_t /*count*/) { out_.append(parameters.bytes()); }
  void rest(ByteView bytes) { out_.append(bytes); }

  void marking(std::string_view text) {
    constexpr std::uint8_t ascii = 1;
    text = text.substr(0, EntityState::max_marking);
    out_.write(ascii);
    out_.append(as_bytes(text));
    out_.pad(EntityState::max_marking - text.size());
  }

 private:
  template <class T>
  void write(const T& field) {
    if constexpr (WireScalar<T>) {
      out_.write(field);
    } else if constexpr (Is<T, EntityType>) {
      out_.write(field.packed());
    } else if constexpr (Is<T, glm::vec3> || Is<T, glm::dvec3>) {
      (*this)(field.x, field.y, field.z);
    } else {
      lay_out(*this, field);
    }
  }

  ByteWriter out_;
};

std::uint8_t status_of(const Pdu& pdu) {
  const Shot* shot = nullptr;
  if (const auto* fire = std::get_if<Fire>(&pdu.body)) shot = &fire->shot;
  if (const auto* detonation = std::get_if<Detonation>(&pdu.body)) shot = &detonation->shot;
  const bool says_so =
      shot != nullptr && shot->munition.has_expendable_descriptor && pdu.header.version >= 7;
  return says_so ? pdu.header.status | expendable_descriptor : pdu.header.status;
}

}  // namespace

Bytes encode(const Pdu& pdu) {
  Bytes body;
  Encoder body_encoder{body};
  std::visit([&](const auto& fields) { lay_out(body_encoder, fields); }, pdu.body);

  const Header& header = pdu.header;
  const Kind kind = kinds[pdu.body.index()];
  Bytes bytes;
  Encoder out{bytes};
  out(header.version, header.exercise, kind.type, kind.family, header.timestamp,
      static_cast<std::uint16_t>(header_bytes + body.size()), status_of(pdu));
  out.pad(1);
  out.rest(body);
  return bytes;
}

Bytes encode(std::span<const PartRecord> records) {
  constexpr std::uint8_t articulated_part = 0;
  Bytes bytes;
  Encoder out{bytes};
  for (const PartRecord& record : records) {
    out(articulated_part, record.change, record.attached_to, record.type, record.value);
    out.pad(4);
  }
  return bytes;
}

Bytes encode_attached(std::span<const AttachedPart> records, std::uint8_t version) {
  constexpr std::uint16_t on_the_entity = 0;
  Bytes bytes;
  Encoder out{bytes};
  for (const auto& [station, type, detached] : records) {
    if (detached && version < 7) continue;
    out(attached_part_record, static_cast<std::uint8_t>(detached), on_the_entity, station, type);
  }
  return bytes;
}

Datums Datums::single(std::uint32_t id, ByteView value, Bytes& storage) {
  // The declared length includes the padding, because some decoders do not step over it.
  const std::size_t padded = (value.size() + 7) / 8 * 8;
  storage.clear();
  Encoder out{storage};
  out(id, static_cast<std::uint32_t>(8 * padded));
  out.rest(value);
  out.pad(padded - value.size());
  return {.variable_count = 1, .bytes = storage};
}

std::uint32_t relative_timestamp(Time time) noexcept {
  const double share_of_hour = to_seconds(time.time_since_epoch() % std::chrono::hours{1}) / 3600;
  return static_cast<std::uint32_t>(share_of_hour * 0x1p31) << 1;
}

std::string to_string(const EntityId& id) {
  return fmt::format("{}:{}:{}", id.site, id.application, id.entity);
}

}  // namespace repnet::dis
