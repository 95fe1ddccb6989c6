#include "repnet/rpr/datatypes.hpp"

#include <glm/ext/vector_uint3_sized.hpp>

#include "repnet/dis/pdu.hpp"
#include "repnet/try.hpp"
#include "rpr/fields.hpp"

namespace repnet::rpr {
namespace {

constexpr std::uint8_t ascii_marking = 1;

/// Which vectors follow the pose in a Spatial. They come in this order.
struct SpatialVectors {
  bool velocity = false;
  bool acceleration = false;
  bool angular_velocity = false;
};

/// Nothing for an algorithm that has no alternative in the variant.
std::optional<SpatialVectors> vectors_of(dis::DeadReckoning algorithm) {
  using enum dis::DeadReckoning;
  switch (algorithm) {
    case fixed:
      return SpatialVectors{};
    case fpw:
    case fpb:
      return SpatialVectors{.velocity = true};
    case rpw:
    case rpb:
      return SpatialVectors{.velocity = true, .angular_velocity = true};
    case fvw:
    case fvb:
      return SpatialVectors{.velocity = true, .acceleration = true};
    case rvw:
    case rvb:
      return SpatialVectors{.velocity = true, .acceleration = true, .angular_velocity = true};
    default:
      return std::nullopt;
  }
}

/// ParameterTypeEnum32. Those between `attached` and `last` have no body.
enum class ParameterKind : std::uint32_t { articulated, attached, last = 4 };

constexpr std::uint32_t metrics_per_class = 32;

void write_element_head(ByteWriter& out, std::uint8_t change, std::uint16_t attached_to,
                        ParameterKind kind) {
  out.write(change);
  out.pad(1);
  out.write(attached_to);
  out.write(kind);
}

/// Adds the next element to `array`, if it is whole and of a kind that we use.
Result<> read_element(ByteReader& in, ParameterArray& array) {
  const auto change = in.read<std::uint8_t>();
  in.skip(1);
  const auto attached_to = in.read<std::uint16_t>();
  const auto kind = in.read<ParameterKind>();
  if (kind == ParameterKind::articulated) {
    const auto part_class = in.read<std::uint32_t>();
    const auto metric = in.read<std::uint32_t>();
    const dis::PartRecord part{change, attached_to, part_class + metric, in.read<float>()};
    if (!in.ok() || part == dis::PartRecord{}) return {};
    // DIS adds the two, so either fault would move some other part.
    if (part_class % metrics_per_class != 0 || metric >= metrics_per_class) {
      return malformed_value(fmt::format(
          "a part has class {} and metric {}, but a class is a multiple of 32 and a metric is less",
          part_class, metric));
    }
    array.parts.push_back(part);
  } else if (kind == ParameterKind::attached) {
    const dis::AttachedPart store{in.read<std::uint32_t>(), read_field<EntityType>(in)};
    if (in.ok()) array.attached.push_back(store);
  } else if (kind > ParameterKind::last) {
    return malformed_value(
        fmt::format("an element is of the unknown kind {}", static_cast<std::uint32_t>(kind)));
  }
  return {};
}

constexpr std::uint32_t absolute_stamp_bit = 1;
constexpr std::size_t tag_digits = 8;

}  // namespace

Bytes encode_entity_type(const EntityType& type) {
  return encode_field(type);
}

Result<EntityType> decode_entity_type(ByteView value) {
  return decode_field<EntityType>(value);
}

Bytes encode_entity_id(const dis::EntityId& id) {
  return encode_field(glm::u16vec3{id.site, id.application, id.entity});
}

Result<dis::EntityId> decode_entity_id(ByteView value) {
  REPNET_TRY(const auto numbers, decode_field<glm::u16vec3>(value));
  return dis::EntityId{numbers.x, numbers.y, numbers.z};
}

Result<std::uint8_t> decode_force(ByteView value) {
  return decode_field<std::uint8_t>(value);
}

Bytes encode_marking(std::string_view text) {
  Bytes value{ascii_marking};
  ByteWriter{value}.append(as_bytes(text));
  value.resize(1 + dis::EntityState::max_marking);
  return value;
}

Result<std::string> decode_marking(ByteView value) {
  REPNET_CHECK(check_size(value, 1 + dis::EntityState::max_marking));
  // As in DIS, senders put ASCII under set 0 as well.
  if (value[0] > ascii_marking) return std::string{};
  const std::string_view text = as_text(value.subspan(1));
  return std::string{text.substr(0, text.find('\0'))};
}

dis::Motion carried_motion(const dis::Motion& motion) noexcept {
  const std::optional<SpatialVectors> has = vectors_of(motion.algorithm);
  if (!has) return {motion.pose, dis::DeadReckoning::fixed};
  return {motion.pose, motion.algorithm, has->velocity ? motion.velocity : glm::vec3{0},
          has->acceleration ? motion.acceleration : glm::vec3{0},
          has->angular_velocity ? motion.angular_velocity : glm::vec3{0}};
}

Bytes encode_spatial(const Spatial& spatial) {
  const dis::Motion motion = carried_motion(spatial.motion);
  const SpatialVectors has = *vectors_of(motion.algorithm);
  Bytes value;
  ByteWriter out{value};
  out.write(motion.algorithm);
  out.pad(7);
  write_field(out, motion.pose.position);
  out.write(static_cast<std::uint8_t>(spatial.is_frozen));
  out.pad(3);
  write_field(out, glm::vec3{motion.pose.orientation});
  if (has.velocity) write_field(out, motion.velocity);
  if (has.acceleration) write_field(out, motion.acceleration);
  if (has.angular_velocity) write_field(out, motion.angular_velocity);
  return value;
}

Result<Spatial> decode_spatial(ByteView value) {
  ByteReader in{value};
  Spatial spatial;
  dis::Motion& motion = spatial.motion;
  motion.algorithm = in.read<dis::DeadReckoning>();
  const std::optional<SpatialVectors> has = vectors_of(motion.algorithm);
  if (!has) return malformed_value("its dead-reckoning algorithm is not 1 to 9");
  constexpr std::size_t pose_bytes = 48;
  const std::size_t vectors = has->velocity + has->acceleration + has->angular_velocity;
  REPNET_CHECK(check_size(value, pose_bytes + vectors * sizeof(glm::vec3)));

  in.skip(7);
  motion.pose.position = read_field<glm::dvec3>(in);
  spatial.is_frozen = in.read<std::uint8_t>() != 0;
  in.skip(3);
  motion.pose.orientation = read_field<glm::vec3>(in);
  if (has->velocity) motion.velocity = read_field<glm::vec3>(in);
  if (has->acceleration) motion.acceleration = read_field<glm::vec3>(in);
  if (has->angular_velocity) motion.angular_velocity = read_field<glm::vec3>(in);
  if (!dis::make_usable(motion))
    return malformed_value("its position, orientation or velocity is not finite");
  return spatial;
}

Bytes encode_parameters(const ParameterArray& array) {
  Bytes value;
  ByteWriter out{value};
  for (const dis::PartRecord& part : array.parts) {
    const std::uint32_t metric = part.type % metrics_per_class;
    write_element_head(out, part.change, part.attached_to, ParameterKind::articulated);
    out.write(part.type - metric);
    out.write(metric);
    out.write(part.value);
  }
  for (const dis::AttachedPart& store : array.attached) {
    if (store.detached) continue;
    write_element_head(out, 0, 0, ParameterKind::attached);
    out.write(store.station);
    write_field(out, store.type);
  }
  return value;
}

Result<ParameterArray> decode_parameters(ByteView value) {
  ParameterArray array;
  ByteReader in{value};
  while (!in.rest().empty()) {
    const ByteView element = in.rest();
    REPNET_CHECK(read_element(in, array));
    array.is_cut_short = !in.ok() && !is_all_zeros(element);
    if (std::max(array.parts.size(), array.attached.size()) > ParameterArray::max_records) {
      return Error{.code = Errc::limit_exceeded,
                   .cause = fmt::format("it has over {} articulated or attached parts",
                                        ParameterArray::max_records),
                   .remedy = "have its federate send fewer"};
    }
  }
  return array;
}

Bytes encode_tag(std::uint32_t timestamp) {
  return to_bytes(as_bytes(fmt::format("{:08X}", timestamp)));
}

std::optional<std::uint32_t> decode_tag(ByteView tag) noexcept {
  std::array<std::uint8_t, tag_digits / 2> stamp{};
  if (!from_hex(as_text(tag).substr(0, tag_digits), stamp)) return std::nullopt;
  return ByteReader{stamp}.read<std::uint32_t>();
}

std::uint32_t absolute_timestamp(std::chrono::system_clock::time_point utc) noexcept {
  // The system's clock starts on the hour, so the time past the hour is worked out alike.
  const auto since_epoch = std::chrono::duration_cast<Duration>(utc.time_since_epoch());
  return dis::relative_timestamp(Time{since_epoch}) | absolute_stamp_bit;
}

std::optional<Duration> time_between(std::uint32_t from, std::uint32_t to) noexcept {
  if (((from ^ to) & absolute_stamp_bit) != 0) return std::nullopt;
  return from_seconds(static_cast<std::int32_t>(to - from) * (3600 / 0x1p32));
}

Time time_of(ByteView tag, Time now, std::chrono::system_clock::time_point utc_now) noexcept {
  const std::optional<std::uint32_t> stamp = decode_tag(tag);
  if (!stamp) return now;
  return now + time_between(absolute_timestamp(utc_now), *stamp).value_or(Duration::zero());
}

}  // namespace repnet::rpr
