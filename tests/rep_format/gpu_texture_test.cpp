#include "repnet/gpu_texture.hpp"

#include <rapidcheck.h>
#include <squish.h>

#include <cmath>

#include "repnet/texture_codec.hpp"
#include "support/expect.hpp"

namespace repnet {
namespace {

using test::must;

/// Slow waves, each channel with its own.
Image waves(std::uint32_t width, std::uint32_t height, bool has_alpha) {
  Image image{width, height};
  for (std::uint32_t i = 0; i < 4 * width * height; ++i) {
    const std::uint32_t x = i / 4 % width;
    const std::uint32_t y = i / 4 / width;
    const double wave = 128 + 100 * std::sin(0.03 * x + 0.02 * y + i % 4);
    image.rgba.push_back(i % 4 == 3 && !has_alpha ? 255 : static_cast<std::uint8_t>(wave));
  }
  return image;
}

int worst_difference(ByteView one, ByteView other, std::size_t channels = 4) {
  int worst = one.size() == other.size() ? 0 : 255;
  for (std::size_t i = 0; i < std::min(one.size(), other.size()); ++i) {
    if (i % 4 < channels) worst = std::max(worst, std::abs(one[i] - other[i]));
  }
  return worst;
}

Bytes decoded_by_squish(const Image::Mip& mip, int format) {
  Bytes rgba(std::size_t{4} * mip.width * mip.height);
  squish::DecompressImage(rgba.data(), static_cast<int>(mip.width), static_cast<int>(mip.height),
                          mip.bytes.data(), format);
  return rgba;
}

TEST(GpuTexture, ColoursAreMixedInLinearLightAndNumbersAreNot) {
  const Image chequer{2, 2, {0, 0, 0, 255, 255, 255, 255, 255, 255, 255, 255, 255, 0, 0, 0, 255}};
  // Half of full light is 188 in sRGB (IEC 61966-2-1).
  EXPECT_EQ(reduce_image(chequer, 1, Texels::colours).rgba, (Bytes{188, 188, 188, 255}));
  EXPECT_EQ(reduce_image(chequer, 1, Texels::numbers).rgba, (Bytes{128, 128, 128, 255}));

  const Image cut_out{2, 1, {200, 0, 0, 255, 0, 255, 0, 0}};
  const Bytes edge = reduce_image(cut_out, 1, Texels::colours).rgba;
  EXPECT_LE(worst_difference(edge, Bytes{200, 13, 0, 128}), 1);
}

TEST(GpuTexture, AFlatImageOfAnySizeKeepsItsColourDownToOnePixel) {
  EXPECT_TRUE(rc::check([](std::array<std::uint8_t, 4> colour, bool is_colour) {
    Image image{*rc::gen::inRange(1U, 40U), *rc::gen::inRange(1U, 40U)};
    for (std::uint32_t i = 0; i < image.width * image.height; ++i)
      image.rgba.insert(image.rgba.end(), colour.begin(), colour.end());
    const Image texture = to_gpu_texture(image, is_colour ? Texels::colours : Texels::numbers, {});

    RC_ASSERT(texture.mip_count() == std::bit_width(std::max(image.width, image.height)));
    RC_ASSERT(texture.mip(texture.mip_count() - 1).bytes.size() == 4U);
    RC_ASSERT(std::ranges::equal(texture.mip(texture.mip_count() - 1).bytes, colour));
    RC_ASSERT(texture.byte_size() ==
              texture_bytes(image.width, image.height, Image::Format::rgba, true));
  }));
}

TEST(GpuTexture, LibsquishDecodesEachFormatAtEachLevel) {
  struct Case {
    Texels texels;
    bool has_alpha;
    Image::Format format;
    int squish_format;
    std::size_t channels;
  };
  for (const Case& one : {Case{Texels::colours, false, Image::Format::bc1, squish::kDxt1, 4},
                          Case{Texels::colours, true, Image::Format::bc3, squish::kDxt5, 4}}) {
    const Image source = waves(70, 37, one.has_alpha);
    const Image plain = to_gpu_texture(source, one.texels, {});
    const Image blocks = to_gpu_texture(source, one.texels, {.block_compression = true});

    EXPECT_EQ(blocks.format, one.format);
    EXPECT_TRUE(blocks.rgba.empty());
    EXPECT_EQ(blocks.byte_size(), texture_bytes(70, 37, one.format, true));
    ASSERT_EQ(blocks.mip_count(), 7U);
    for (const std::size_t level : {0, 1, 6}) {
      EXPECT_LE(worst_difference(decoded_by_squish(blocks.mip(level), one.squish_format),
                                 plain.mip(level).bytes, one.channels),
                12);
    }
    EXPECT_EQ(mips_from(blocks, 2).mip(1).bytes.size(), blocks.mip(3).bytes.size());
  }
}

TEST(GpuTexture, ANormalMapKeepsItsXAndYInBc5) {
  const Image source = waves(4, 4, false);
  const Image blocks = to_gpu_texture(source, Texels::normals, {.block_compression = true});
  ASSERT_EQ(blocks.format, Image::Format::bc5);

  // Each half of a BC5 block is coded as the alpha of a BC3 block is.
  for (std::size_t channel = 0; channel < 2; ++channel) {
    Bytes as_bc3(16);
    std::ranges::copy(ByteView{blocks.blocks}.subspan(8 * channel, 8), as_bc3.begin());
    const Bytes decoded = decoded_by_squish({4, 4, as_bc3}, squish::kDxt5);
    for (std::size_t i = 0; i < 16; ++i)
      EXPECT_NEAR(decoded[4 * i + 3], source.rgba[4 * i + channel], 2);
  }
  EXPECT_TRUE(test::fails(encode_png(blocks), Errc::invalid_argument, "block-compressed"));
}

TEST(GpuTexture, AReducedDecodeIsLikeTheWholeImageReducedEvenUnderClearPixels) {
  Image clear = waves(90, 50, true);
  for (std::size_t alpha = 3; alpha < clear.rgba.size() / 2; alpha += 4) clear.rgba[alpha] = 0;
  for (const Image& image : {waves(96, 48, false), clear}) {
    for (const bool lossless : {false, true}) {
      const Bytes blob = must(encode_texture(image, {.lossless = lossless, .min_psnr_db = 42}));
      const Image small = must(decode_texture(blob, 2, Texels::colours));
      EXPECT_EQ(small.width, image.width / 4);
      EXPECT_LE(worst_difference(small.rgba, reduce_image(image, 2, Texels::colours).rgba), 10);
    }
  }
}

}  // namespace
}  // namespace repnet
