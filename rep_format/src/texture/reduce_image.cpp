#include <array>
#include <cmath>
#include <cstring>
#include <glm/gtc/color_space.hpp>
#include <glm/vec3.hpp>

#include "repnet/gpu_texture.hpp"

namespace repnet {
namespace {

/// Between sRGB bytes and linear light in 16 bits, in which every byte comes back as itself.
struct LightTables {
  std::array<std::uint16_t, 256> linear{};
  std::array<std::uint8_t, 0x10000> srgb{};

  LightTables() {
    for (std::size_t i = 0; i < linear.size(); ++i) {
      const float light = glm::convertSRGBToLinear(glm::vec3{static_cast<float>(i) / 255}).x;
      linear.at(i) = static_cast<std::uint16_t>(std::lround(light * 0xFFFF));
    }
    for (std::size_t light = 0, level = 0; light < srgb.size(); ++light) {
      if (level < 255 && 2 * light > std::size_t{linear.at(level)} + linear.at(level + 1)) ++level;
      srgb.at(light) = static_cast<std::uint8_t>(level);
    }
  }
};

/// The pixels of the source that one pixel of the result covers.
struct Cover {
  const std::uint8_t* first;
  std::size_t row_bytes;
  std::size_t columns;
  std::size_t rows;

  void for_each(const auto& visit) const {
    for (std::size_t y = 0; y < rows; ++y) {
      for (std::size_t x = 0; x < columns; ++x) visit(first + y * row_bytes + 4 * x);
    }
  }
};

std::uint64_t rounded_quotient(std::uint64_t sum, std::uint64_t count) {
  return (sum + count / 2) / count;
}

void mix_numbers(const Cover& cover, std::uint8_t* out) {
  std::array<std::uint64_t, 4> sums{};
  cover.for_each([&](const std::uint8_t* pixel) {
    sums = {sums[0] + pixel[0], sums[1] + pixel[1], sums[2] + pixel[2], sums[3] + pixel[3]};
  });
  for (const std::uint64_t sum : sums)
    *out++ = static_cast<std::uint8_t>(rounded_quotient(sum, cover.columns * cover.rows));
}

void mix_colours(const Cover& cover, const LightTables& tables, std::uint8_t* out) {
  const std::uint16_t* const linear = tables.linear.data();
  std::array<std::uint64_t, 3> sums{};
  std::uint64_t weight = 0;
  cover.for_each([&](const std::uint8_t* pixel) {
    const std::uint64_t share = pixel[3] + 1U;
    sums = {sums[0] + share * linear[pixel[0]], sums[1] + share * linear[pixel[1]],
            sums[2] + share * linear[pixel[2]]};
    weight += share;
  });
  const double scale = 1 / static_cast<double>(weight);
  for (const std::uint64_t sum : sums) {
    *out++ = tables.srgb[static_cast<std::uint16_t>(static_cast<double>(sum) * scale)];
  }
  *out = static_cast<std::uint8_t>(rounded_quotient(weight, cover.columns * cover.rows) - 1);
}

/// Nearly all the work of a mipmap chain is on squares of four, and most of those are opaque.
void halve_rows(const std::uint8_t* upper, std::size_t row_bytes, const LightTables* tables,
                std::uint8_t* out) {
  const std::uint8_t* const end = upper + row_bytes;
  for (const std::uint8_t* lower = end; upper != end; upper += 8, lower += 8, out += 4) {
    if (tables == nullptr) {
      for (int c = 0; c < 4; ++c)
        out[c] =
            static_cast<std::uint8_t>((upper[c] + upper[c + 4] + lower[c] + lower[c + 4] + 2) / 4);
    } else if ((upper[3] & upper[7] & lower[3] & lower[7]) == 255) {
      const auto mean = [&, &linear = tables->linear](int c) {
        const int sum =
            linear[upper[c]] + linear[upper[c + 4]] + linear[lower[c]] + linear[lower[c + 4]];
        return tables->srgb[static_cast<std::uint16_t>(sum / 4)];
      };
      const std::array<std::uint8_t, 4> pixel{mean(0), mean(1), mean(2), 255};
      std::memcpy(out, pixel.data(), pixel.size());
    } else {
      mix_colours({upper, row_bytes, 2, 2}, *tables, out);
    }
  }
}

}  // namespace

Image reduce_image(const Image& image, int halvings, Texels texels) {
  static const LightTables tables;
  const bool has_colours = texels == Texels::colours;
  Image small{.width = std::max(image.width >> halvings, 1U),
              .height = std::max(image.height >> halvings, 1U)};
  small.rgba.resize(std::size_t{4} * small.width * small.height);
  const std::size_t row_bytes = std::size_t{4} * image.width;
  for (std::size_t y = 0; y < small.height; ++y) {
    const std::size_t top = y * image.height / small.height;
    const std::size_t rows = (y + 1) * image.height / small.height - top;
    const std::uint8_t* const row = &image.rgba[top * row_bytes];
    std::uint8_t* const out = &small.rgba[4 * y * small.width];
    if (rows == 2 && image.width == 2 * small.width) {
      halve_rows(row, row_bytes, has_colours ? &tables : nullptr, out);
      continue;
    }
    for (std::size_t x = 0; x < small.width; ++x) {
      const std::size_t left = x * image.width / small.width;
      const Cover cover{row + 4 * left, row_bytes, (x + 1) * image.width / small.width - left,
                        rows};
      has_colours ? mix_colours(cover, tables, out + 4 * x) : mix_numbers(cover, out + 4 * x);
    }
  }
  return small;
}

}  // namespace repnet
