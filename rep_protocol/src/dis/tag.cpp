#include "repnet/dis/tag.hpp"

#include <algorithm>
#include <cmath>

#include "repnet/byte_io.hpp"
#include "repnet/emissions.hpp"

namespace repnet::dis {
namespace {

constexpr std::uint32_t class_step = 32;

/// The checksum travels as whole numbers that a float holds exactly. Raw bits could be a NaN, and
/// HLA bridges drop a record's last four bytes. Nothing extrapolates or clamps these metrics.
struct Piece {
  Metric metric;
  int shift;
  int bits;
};
constexpr std::array<Piece, 3> pieces{
    {{Metric::x, 40, 24}, {Metric::y, 16, 24}, {Metric::z, 0, 16}}};
constexpr Metric channel_metric = Metric::x;

class ChecksumPieces {
 public:
  void take(std::uint32_t metric, float value) {
    const auto* piece = std::ranges::find(pieces, static_cast<Metric>(metric), &Piece::metric);
    if (piece == pieces.end()) return;
    const unsigned flag = 1U << (piece - pieces.begin());
    const bool is_whole =
        value >= 0 && value < std::ldexp(1.0F, piece->bits) && value == std::floor(value);
    spoiled_ = spoiled_ || !is_whole || (seen_ & flag) != 0;
    seen_ |= flag;
    if (is_whole) value_ |= static_cast<std::uint64_t>(value) << piece->shift;
  }

  [[nodiscard]] std::optional<Checksum> checksum() const {
    if (spoiled_ || seen_ != (1U << pieces.size()) - 1) return std::nullopt;
    return Checksum{value_};
  }

 private:
  std::uint64_t value_ = 0;
  unsigned seen_ = 0;
  bool spoiled_ = false;
};

/// Odd metrics are values, and each even one is the rate of the one before.
void take_part(std::uint32_t dis_class, std::uint32_t metric, float value,
               std::vector<PartValue>& parts) {
  if (metric == 0 || metric > at(Metric::rotation) + 1) return;
  const bool is_rate = metric % 2 == 0;
  const auto measured = static_cast<Metric>(is_rate ? metric - 1 : metric);
  auto part = std::ranges::find_if(parts, [&](const PartValue& known) {
    return known.dis_class == dis_class && known.metric == measured;
  });
  if (part == parts.end()) part = parts.insert(part, {dis_class, measured});
  (is_rate ? part->rate : part->value) = value;
}

}  // namespace

std::vector<PartRecord> tag_records(const Tag& tag, const Numbering& numbering) {
  std::vector<PartRecord> records;
  const auto add = [&](std::uint32_t class_offset, Metric metric, float value) {
    const auto type =
        numbering.class_base + class_offset * class_step + static_cast<std::uint32_t>(metric);
    records.push_back({.change = 1, .type = type, .value = value});
  };
  if (tag.checksum) {
    for (const Piece& piece : pieces) {
      const std::uint64_t bits = tag.checksum->value >> piece.shift & ((1U << piece.bits) - 1);
      add(0, piece.metric, static_cast<float>(bits));
    }
  }
  for (const ChannelValue& channel : tag.channels) {
    if (channel.number < Channel::max_count) add(1 + channel.number, channel_metric, channel.value);
  }
  return records;
}

std::size_t read_records(Parameters records, const Numbering& numbering, Tag& tag,
                         std::vector<PartValue>& parts) {
  tag.channels.clear();
  parts.clear();
  ChecksumPieces checksum;
  std::size_t not_finite = 0;
  for (std::size_t i = 0; i < records.size(); ++i) {
    const std::optional<PartRecord> record = records.part(i);
    if (!record) continue;
    const std::uint32_t metric = record->type % class_step;
    const std::uint32_t dis_class = record->type - metric;
    // Wraps to a huge number for the classes below ours.
    const std::uint32_t class_offset = (dis_class - numbering.class_base) / class_step;
    if (class_offset == 0) {
      checksum.take(metric, record->value);
    } else if (!std::isfinite(record->value)) {
      ++not_finite;
    } else if (class_offset > Channel::max_count) {
      take_part(dis_class, metric, record->value, parts);
    } else if (metric == at(channel_metric)) {
      tag.channels.push_back({class_offset - 1, record->value});
    }
  }
  tag.checksum = checksum.checksum();
  return not_finite;
}

Bytes encode_tag_datum(const Tag& tag) {
  Bytes value;
  ByteWriter out{value};
  out.write(tag.checksum->value);
  for (const ChannelValue& channel : tag.channels) {
    out.write(channel.number);
    out.write(channel.value);
  }
  return value;
}

std::optional<Tag> decode_tag_datum(ByteView value) {
  ByteReader in{value};
  Tag tag{.checksum = Checksum{in.read<std::uint64_t>()}};
  while (!in.rest().empty() && tag.channels.size() < Channel::max_count) {
    const ChannelValue channel{in.read<std::uint32_t>(), in.read<float>()};
    if (channel.number < Channel::max_count && std::isfinite(channel.value)) {
      tag.channels.push_back(channel);
    }
  }
  return in.ok() ? std::optional{tag} : std::nullopt;
}

}  // namespace repnet::dis
