#include <cmath>

#include "dis/layouts.hpp"
#include "repnet/byte_io.hpp"

namespace repnet::dis {
namespace {

class Decoder {
 public:
  explicit Decoder(ByteView bytes) : in_{bytes} {}

  void operator()(auto&... fields) { (read(fields), ...); }
  void pad(std::size_t count) { in_.skip(count); }
  void rest(ByteView& bytes) { bytes = in_.rest(); }

  void narrowed(glm::dvec3& angles) {
    glm::vec3 sent;
    read(sent);
    angles = sent;
  }

  void records(Parameters& parameters, std::size_t count) {
    parameters = Parameters{in_.take(count * Parameters::record_bytes)};
  }

  void marking(std::string_view& text) {
    // Set 1 is ASCII, but senders put ASCII under set 0, "unused", as well.
    const bool is_ascii = in_.read<std::uint8_t>() <= 1;
    const std::string_view field = as_text(in_.take(EntityState::max_marking));
    text = is_ascii ? field.substr(0, field.find('\0')) : "";
  }

  [[nodiscard]] bool whole() const { return in_.ok(); }

 private:
  template <class T>
  void read(T& field) {
    if constexpr (WireScalar<T>) {
      field = in_.read<T>();
    } else if constexpr (Is<T, EntityType>) {
      field = EntityType::unpack(in_.read<std::uint64_t>());
    } else if constexpr (Is<T, glm::vec3> || Is<T, glm::dvec3>) {
      (*this)(field.x, field.y, field.z);
    } else {
      lay_out(*this, field);
    }
  }

  ByteReader in_;
};

bool finite(const auto&... vectors) {
  return ((std::isfinite(vectors.x) && std::isfinite(vectors.y) && std::isfinite(vectors.z)) &&
          ...);
}

/// Mends what can be mended, and says whether the PDU can be used.
template <class T>
bool mend(T& pdu, std::uint8_t status) {
  if constexpr (Is<T, EntityState>) {
    return make_usable(pdu.motion);
  } else if constexpr (Is<T, EntityStateUpdate>) {
    return finite(pdu.pose.position, pdu.pose.orientation, pdu.velocity);
  } else if constexpr (Is<T, Fire> || Is<T, Detonation>) {
    constexpr std::uint8_t descriptor_bits = Is<T, Fire> ? 0x10 : 0x30;
    if (const int descriptor = status & descriptor_bits; descriptor != 0) {
      pdu.shot.munition = {.type = pdu.shot.munition.type,
                           .has_expendable_descriptor = descriptor == expendable_descriptor};
    }
    return finite(pdu.shot.position, pdu.shot.velocity);
  } else {
    return true;
  }
}

template <std::size_t... Index>
void emplace_by_index(Body& body, std::size_t index, std::index_sequence<Index...> /*all*/) {
  ((index == Index ? static_cast<void>(body.emplace<Index>()) : void()), ...);
}

}  // namespace

bool make_usable(Motion& motion) noexcept {
  if (!finite(motion.acceleration)) motion.acceleration = {};
  if (!finite(motion.angular_velocity)) motion.angular_velocity = {};
  return finite(motion.pose.position, motion.pose.orientation, motion.velocity);
}

std::optional<Pdu> PduReader::next() noexcept {
  while (const std::optional<Bundle::Frame> frame = bundle_.next()) {
    if (!frame->fault.empty()) {
      note_fault(frame->fault);
      continue;
    }
    Pdu pdu;
    Header& header = pdu.header;
    Kind kind{};
    std::uint16_t length = 0;
    Decoder{frame->pdu}(header.version, header.exercise, kind.type, kind.family, header.timestamp,
                        length, header.status);
    const auto* known = std::ranges::find(kinds, kind.type, &Kind::type);
    if (!is_known_version(header.version) || known == kinds.end()) {
      ++skipped_;
      continue;
    }
    if (header.version < 7) header.status = 0;
    emplace_by_index(pdu.body, known - kinds.begin(), std::make_index_sequence<kinds.size()>{});
    Decoder in{frame->pdu.subspan(header_bytes)};
    const auto decode = [&](auto& body) {
      lay_out(in, body);
      return in.whole() && mend(body, header.status);
    };
    if (std::visit(decode, pdu.body)) return pdu;
    note_fault(in.whole() ? "its position, orientation or velocity is not finite"
                          : "it is too short for its type and its count of records");
  }
  return std::nullopt;
}

void PduReader::note_fault(std::string_view cause) noexcept {
  if (malformed_++ == 0) first_fault_ = cause;
}

std::optional<PartRecord> Parameters::part(std::size_t i) const noexcept {
  std::uint8_t record_type = 0;
  PartRecord record;
  Decoder{records_.subspan(i * record_bytes)}(record_type, record.change, record.attached_to,
                                              record.type, record.value);
  return record_type == 0 ? std::optional{record} : std::nullopt;
}

std::optional<AttachedPart> Parameters::attached(std::size_t i,
                                                 std::uint8_t version) const noexcept {
  if (records_[i * record_bytes] != attached_part_record) return std::nullopt;
  std::uint8_t detached = 0;  // Before version 7 it counts changes.
  std::uint16_t attached_to = 0;
  AttachedPart record;
  Decoder{records_.subspan(i * record_bytes + 1)}(detached, attached_to, record.station,
                                                  record.type);
  record.detached = version >= 7 && detached != 0;
  return record;
}

std::optional<ByteView> Datums::find(std::uint32_t id) const noexcept {
  constexpr std::size_t fixed_datum_bytes = 8;
  ByteReader in{bytes};
  in.skip(fixed_count * fixed_datum_bytes);
  for (std::uint32_t i = 0; i < variable_count && in.ok(); ++i) {
    const auto datum_id = in.read<std::uint32_t>();
    const std::size_t length = (std::size_t{in.read<std::uint32_t>()} + 7) / 8;
    const ByteView value = in.take(length);
    if (in.ok() && datum_id == id) return value;
    in.skip((8 - length % 8) % 8);
  }
  return std::nullopt;
}

}  // namespace repnet::dis
