#include "scene/bc7.hpp"

#include <bit>
#include <string_view>
#include <utility>

namespace repnet::convert {
namespace {

/// A mode's count of subsets, and the width in bits of each of its fields.
struct Bc7Mode {
  unsigned subsets, partition, rotation, selector, colour, alpha;
  unsigned own_low_bit, shared_low_bit;  ///< For each endpoint, or for each subset.
  unsigned index, second_index;
};

constexpr std::array<Bc7Mode, 8> bc7_modes{{
    {3, 4, 0, 0, 4, 0, 1, 0, 3, 0},
    {2, 6, 0, 0, 6, 0, 0, 1, 3, 0},
    {3, 6, 0, 0, 5, 0, 0, 0, 2, 0},
    {2, 6, 0, 0, 7, 0, 1, 0, 2, 0},
    {1, 0, 2, 1, 5, 6, 0, 0, 2, 3},
    {1, 0, 2, 0, 7, 8, 0, 0, 2, 2},
    {1, 0, 0, 0, 7, 7, 1, 0, 4, 0},
    {2, 6, 0, 0, 5, 5, 1, 0, 2, 0},
}};

// The format's partitions: each pixel's subset, with the first pixel in the lowest bits.
constexpr std::array<std::uint16_t, 64> two_subsets{
    0xCCCC, 0x8888, 0xEEEE, 0xECC8, 0xC880, 0xFEEC, 0xFEC8, 0xEC80, 0xC800, 0xFFEC, 0xFE80,
    0xE800, 0xFFE8, 0xFF00, 0xFFF0, 0xF000, 0xF710, 0x008E, 0x7100, 0x08CE, 0x008C, 0x7310,
    0x3100, 0x8CCE, 0x088C, 0x3110, 0x6666, 0x366C, 0x17E8, 0x0FF0, 0x718E, 0x399C, 0xAAAA,
    0xF0F0, 0x5A5A, 0x33CC, 0x3C3C, 0x55AA, 0x9696, 0xA55A, 0x73CE, 0x13C8, 0x324C, 0x3BDC,
    0x6996, 0xC33C, 0x9966, 0x0660, 0x0272, 0x04E4, 0x4E40, 0x2720, 0xC936, 0x936C, 0x39C6,
    0x639C, 0x9336, 0x9CC6, 0x817E, 0xE718, 0xCCF0, 0x0FCC, 0x7744, 0xEE22};
constexpr std::array<std::uint32_t, 64> three_subsets{
    0xAA685050, 0x6A5A5040, 0x5A5A4200, 0x5450A0A8, 0xA5A50000, 0xA0A05050, 0x5555A0A0, 0x5A5A5050,
    0xAA550000, 0xAA555500, 0xAAAA5500, 0x90909090, 0x94949494, 0xA4A4A4A4, 0xA9A59450, 0x2A0A4250,
    0xA5945040, 0x0A425054, 0xA5A5A500, 0x55A0A0A0, 0xA8A85454, 0x6A6A4040, 0xA4A45000, 0x1A1A0500,
    0x0050A4A4, 0xAAA59090, 0x14696914, 0x69691400, 0xA08585A0, 0xAA821414, 0x50A4A450, 0x6A5A0200,
    0xA9A58000, 0x5090A0A8, 0xA8A09050, 0x24242424, 0x00AA5500, 0x24924924, 0x24499224, 0x50A50A50,
    0x500AA550, 0xAAAA4444, 0x66660000, 0xA5A0A5A0, 0x50A050A0, 0x69286928, 0x44AAAA44, 0x66666600,
    0xAA444444, 0x54A854A8, 0x95809580, 0x96969600, 0xA85454A8, 0x80959580, 0xAA141414, 0x96960000,
    0xAAAA1414, 0xA05050A0, 0xA0A5A5A0, 0x96000000, 0x40804080, 0xA9A8A9A8, 0xAAAAAA44, 0x2A4A5254};

// For each partition, as a hex digit, the pixel of a later subset whose index is one bit short.
constexpr std::string_view second_of_two =
    "fffffffffffffffff282288f28228822ff6828ff28222ff66268ff22fffff22f";
constexpr std::string_view second_of_three =
    "33ff83ff88666533338f336a588685ff8f356a8ff3f5ffff3f55585a5a8dfc33";
constexpr std::string_view third_of_three =
    "f883ff38fffffff8f8f3f8f83f6affa8f3faa89a6f8f3668f3ffffffffff3ff8";

bool is_anchor_pixel(unsigned subsets, unsigned partition, unsigned pixel) {
  const char digit = std::string_view{"0123456789abcdef"}[pixel];
  return pixel == 0 || (subsets == 2 && second_of_two[partition] == digit) ||
         (subsets == 3 &&
          (second_of_three[partition] == digit || third_of_three[partition] == digit));
}

unsigned subset_of_pixel(unsigned subsets, unsigned partition, unsigned pixel) {
  if (subsets == 1) return 0;
  if (subsets == 2) return two_subsets.at(partition) >> pixel & 1U;
  return three_subsets.at(partition) >> (2 * pixel) & 3U;
}

struct Bc7Bits {
  std::span<const std::uint8_t, 16> bytes;
  unsigned next = 0;

  /// @pre `count` is at most 8.
  unsigned take(unsigned count) {
    if (count == 0) return 0;
    const unsigned first = next / 8;
    const unsigned window = bytes[first] | (first + 1 < bytes.size() ? bytes[first + 1] << 8 : 0);
    return window >> (std::exchange(next, next + count) % 8) & ((1U << count) - 1);
  }
};

using Bc7Endpoints = std::array<std::array<unsigned, 4>, 6>;

Bc7Endpoints read_bc7_endpoints(const Bc7Mode& mode, Bc7Bits& bits) {
  Bc7Endpoints ends{};
  const auto width = [&](unsigned channel) { return channel < 3 ? mode.colour : mode.alpha; };
  for (unsigned channel = 0; channel < 4; ++channel) {
    for (unsigned i = 0; i < 2 * mode.subsets; ++i)
      ends.at(i).at(channel) = bits.take(width(channel));
  }
  const unsigned low_width = mode.own_low_bit + mode.shared_low_bit;
  for (unsigned i = 0, low = 0; i < 2 * mode.subsets; ++i) {
    if (mode.own_low_bit != 0 || i % 2 == 0) low = bits.take(low_width);
    for (unsigned channel = 0; channel < 4; ++channel) {
      unsigned& value = ends.at(i).at(channel);
      const unsigned precision = width(channel) + low_width;
      const unsigned high = (value << low_width | low) << (8 - precision);
      value = width(channel) == 0 ? 255 : high | high >> precision;
    }
  }
  return ends;
}

}  // namespace

PixelBlock decode_bc7(std::span<const std::uint8_t, 16> block) {
  if (block[0] == 0) return {};
  const auto number = static_cast<unsigned>(std::countr_zero(block[0]));
  const Bc7Mode& mode = bc7_modes.at(number);
  Bc7Bits bits{block, number + 1};
  const unsigned partition = bits.take(mode.partition);
  const unsigned rotation = bits.take(mode.rotation);
  const bool swaps_indices = bits.take(mode.selector) != 0;
  const Bc7Endpoints ends = read_bc7_endpoints(mode, bits);

  // Each pixel's share of the second endpoint, in 64ths.
  const auto read_weights = [&](unsigned width) {
    std::array<unsigned, 16> weights{};
    const unsigned last = (1U << width) - 1;
    for (unsigned pixel = 0; pixel < weights.size(); ++pixel) {
      const unsigned short_by = is_anchor_pixel(mode.subsets, partition, pixel) ? 1 : 0;
      weights.at(pixel) = (64 * bits.take(width - short_by) + last / 2) / last;
    }
    return weights;
  };
  std::array<unsigned, 16> for_colour = read_weights(mode.index);
  std::array<unsigned, 16> for_alpha =
      mode.second_index != 0 ? read_weights(mode.second_index) : for_colour;
  if (swaps_indices) std::swap(for_colour, for_alpha);

  PixelBlock pixels{};
  for (unsigned pixel = 0; pixel < 16; ++pixel) {
    const unsigned first = 2 * subset_of_pixel(mode.subsets, partition, pixel);
    const std::span out = std::span{pixels}.subspan(std::size_t{4} * pixel, 4);
    for (unsigned channel = 0; channel < 4; ++channel) {
      const unsigned weight = (channel < 3 ? for_colour : for_alpha).at(pixel);
      const unsigned sum =
          (64 - weight) * ends.at(first).at(channel) + weight * ends.at(first + 1).at(channel);
      out[channel] = static_cast<std::uint8_t>((sum + 32) / 64);
    }
    if (rotation != 0) std::swap(out[3], out[rotation - 1]);
  }
  return pixels;
}

}  // namespace repnet::convert
