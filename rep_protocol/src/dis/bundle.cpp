#include "repnet/dis/bundle.hpp"

#include <algorithm>

#include "dis/layouts.hpp"

namespace repnet::dis {
namespace {

constexpr std::size_t alignment = 8;

/// The length of a PDU whose type and count of records decide it.
struct Extent {
  std::uint8_t type;
  std::size_t fixed_bytes;
  std::size_t count_offset = 0;  ///< 0 if it has no records.
};
constexpr auto extents = std::to_array<Extent>(
    {{1, 144, 19}, {67, 72, 19}, {2, 96}, {3, 104, 101}, {13, 44}, {14, 40}, {15, 32}});

/// For a PDU that does not state its length. Any other type takes all that is left.
std::size_t natural_length(ByteView rest) {
  const auto* extent = std::ranges::find(extents, rest[2], &Extent::type);
  if (extent == extents.end() || rest.size() < extent->fixed_bytes) return rest.size();
  const std::size_t records = extent->count_offset == 0 ? 0 : rest[extent->count_offset];
  return std::min(rest.size(), extent->fixed_bytes + records * Parameters::record_bytes);
}

bool is_zeros(ByteView bytes) {
  return std::ranges::all_of(bytes, [](std::uint8_t byte) { return byte == 0; });
}

}  // namespace

std::optional<Bundle::Frame> Bundle::next() noexcept {
  const ByteView rest = datagram_.subspan(offset_);
  if (is_zeros(rest)) return std::nullopt;
  const auto give_up = [&](std::string_view fault) {
    offset_ = datagram_.size();
    return Frame{rest, rest, fault};
  };
  if (rest.size() < header_bytes) return give_up("it is shorter than a PDU's header");
  std::size_t length = rest[8] << 8 | rest[9];
  if (length == 0 && is_known_version(rest[0])) length = natural_length(rest);
  if (length < header_bytes) return give_up("its length field is less than a PDU's header");
  if (length > rest.size()) return give_up("its length field runs past the end of the datagram");

  const ByteView after = rest.subspan(length);
  const std::size_t gap = (alignment - (offset_ + length) % alignment) % alignment;
  std::size_t padding = 0;
  if (is_zeros(after)) {
    padding = after.size();
  } else if (gap < after.size() && is_zeros(after.first(gap))) {
    padding = gap;
  }
  offset_ += length + padding;
  return Frame{rest.first(length), rest.first(length + padding)};
}

}  // namespace repnet::dis
