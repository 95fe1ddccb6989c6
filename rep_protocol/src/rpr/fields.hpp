#pragma once

// The fields that the FOM's records are made of. The caller places the padding between them.

#include <fmt/format.h>

#include <glm/vec3.hpp>

#include "repnet/byte_io.hpp"
#include "repnet/entity_type.hpp"

namespace repnet::rpr {

inline Error malformed_value(std::string cause) {
  return {.code = Errc::malformed,
          .cause = std::move(cause),
          .remedy = "have the federate that sends it follow the RPR FOM 2.0"};
}

inline bool is_all_zeros(ByteView bytes) {
  return std::ranges::all_of(bytes, [](std::uint8_t byte) { return byte == 0; });
}

/// Whether `value` is `size` bytes, or those padded with zeros to a multiple of 8.
inline Result<> check_size(ByteView value, std::size_t size) {
  const bool is_padded = value.size() == (size + 7) / 8 * 8 && is_all_zeros(value.subspan(size));
  if (value.size() == size || is_padded) return {};
  return malformed_value(fmt::format("its length is {}, and should be {}", value.size(), size));
}

template <class T>
void write_field(ByteWriter& out, const T& field) {
  if constexpr (WireScalar<T>) {
    out.write(field);
  } else if constexpr (std::is_same_v<T, EntityType>) {
    out.write(field.packed());
  } else {
    for (int axis = 0; axis < 3; ++axis) out.write(field[axis]);
  }
}

template <class T>
T read_field(ByteReader& in) {
  if constexpr (WireScalar<T>) {
    return in.read<T>();
  } else if constexpr (std::is_same_v<T, EntityType>) {
    return EntityType::unpack(in.read<std::uint64_t>());
  } else {
    using Number = typename T::value_type;
    return {in.read<Number>(), in.read<Number>(), in.read<Number>()};
  }
}

/// A value that is one field: a number, an entity type or a vector.
template <class T>
Bytes encode_field(const T& field) {
  Bytes value;
  ByteWriter out{value};
  write_field(out, field);
  return value;
}

template <class T>
Result<T> decode_field(ByteView value) {
  if (const Result<> fits = check_size(value, sizeof(T)); !fits) return fits.error();
  ByteReader in{value};
  return read_field<T>(in);
}

static_assert(sizeof(EntityType) == 8 && sizeof(glm::vec3) == 12 && sizeof(glm::dvec3) == 24);

}  // namespace repnet::rpr
