#include "repnet/texture_codec.hpp"

#include <cmath>
#include <random>

#include "repnet/mesh_codec.hpp"
#include "repnet/model.hpp"
#include "support/expect.hpp"

namespace repnet {
namespace {

using test::fails;
using test::must;

/// Soft colours under grey grain, as a photograph has, with alpha that runs from clear to solid.
Image photograph(std::uint32_t side) {
  std::mt19937 random{side};
  Image image{.width = side, .height = side};
  for (std::uint32_t y = 0; y < side; ++y) {
    for (std::uint32_t x = 0; x < side; ++x) {
      const auto grain = static_cast<double>(random() % 24);
      for (int channel = 1; channel <= 3; ++channel) {
        const double wave = std::sin(x * 0.02 * channel + y * 0.03);
        image.rgba.push_back(static_cast<std::uint8_t>(110 + 80 * wave + grain));
      }
      image.rgba.push_back(static_cast<std::uint8_t>(x < side / 4 ? 0 : 255));
    }
  }
  return image;
}

double psnr_db(const Image& a, const Image& b) {
  double squares = 0;
  for (std::size_t i = 0; i < a.rgba.size(); ++i) squares += std::pow(a.rgba[i] - b.rgba.at(i), 2);
  return 10 * std::log10(255.0 * 255.0 * 3 * a.width * a.height / squares);
}

TEST(TextureCodec, LosslessKeepsEveryByteEvenUnderClearPixels) {
  const Image image = photograph(33);
  EXPECT_EQ(must(decode_texture(must(encode_texture(image, {.lossless = true})))), image);
}

TEST(TextureCodec, ALargeImageMeetsTheFigureThoughOnlyASampleIsSearched) {
  // The sample's tiles miss the rough band along the foot.
  Image image = photograph(1100);
  std::mt19937 random{1};
  for (std::size_t i = image.rgba.size() - std::size_t{4} * 1100 * 10; i < image.rgba.size();
       i += 4)
    std::fill_n(&image.rgba[i], 3, static_cast<std::uint8_t>(random()));

  const double reached_db = psnr_db(must(decode_texture(must(encode_texture(image)))), image);
  EXPECT_GE(reached_db, 35);
  EXPECT_LT(reached_db, 37);
}

TEST(TextureCodec, WithAnAllowanceFineColouredDetailIsNotMadeNearlyLossless) {
  Image image = photograph(128);
  std::mt19937 random{1};
  for (std::size_t red = 0; red < image.rgba.size(); red += 4)
    image.rgba[red] += static_cast<std::uint8_t>(random() % 30);

  const Bytes strict = must(encode_texture(image));
  const Bytes allowed = must(encode_texture(image, {.allowance_db = 6}));
  EXPECT_GE(psnr_db(must(decode_texture(strict)), image), 35);
  EXPECT_GE(psnr_db(must(decode_texture(allowed)), image), 29);
  EXPECT_LT(3 * allowed.size(), 2 * strict.size());
}

TEST(TextureCodec, SpendsNoMoreThanTheAskedFidelityNeeds) {
  const Image image = photograph(128);
  for (const double wanted_db : {32.0, 35.0, 38.0}) {
    const Bytes blob = must(encode_texture(image, {.min_psnr_db = wanted_db}));
    const double reached_db = psnr_db(image, must(decode_texture(blob)));
    EXPECT_GE(reached_db, wanted_db);
    EXPECT_LT(reached_db, wanted_db + 2);
  }
}

TEST(TextureCodec, ReachesTheFidelityOnColouredNoiseOfAnyShape) {
  std::mt19937 random{7};
  for (int round = 0; round < 20; ++round) {
    Image image{.width = 1 + static_cast<std::uint32_t>(random() % 40),
                .height = 1 + static_cast<std::uint32_t>(random() % 40)};
    image.rgba.resize(std::size_t{4} * image.width * image.height);
    for (std::uint8_t& byte : image.rgba) byte = static_cast<std::uint8_t>(random());
    const Bytes blob = must(encode_texture(image));
    EXPECT_GE(psnr_db(image, must(decode_texture(blob))), 35);
    EXPECT_EQ(blob, must(encode_texture(image)));
  }
}

TEST(TextureCodec, FlatArtworkIsLosslessBecauseThatIsSmaller) {
  Image stripes{.width = 128, .height = 128};
  for (int i = 0; i < 128 * 128; ++i)
    stripes.rgba.insert(stripes.rgba.end(), 4, i % 7 < 3 ? 9 : 255);
  EXPECT_EQ(must(decode_texture(must(encode_texture(stripes)))), stripes);
}

TEST(TextureCodec, RefusesImagesThatWebPCannotHold) {
  EXPECT_TRUE(fails(encode_texture({}), Errc::invalid_argument, "0 x 0"));
  EXPECT_TRUE(fails(encode_texture({16'384, 1, Bytes(65'536)}), Errc::invalid_argument, "16383"));
  EXPECT_TRUE(fails(encode_png({2, 2, Bytes(15)}), Errc::invalid_argument, "15 bytes"));
}

TEST(TextureCodec, RefusesEveryTruncationAndSurvivesMutation) {
  std::mt19937 random{1278};
  for (const bool lossless : {false, true}) {
    const Bytes blob = must(encode_texture(photograph(24), {.lossless = lossless}));
    for (std::size_t size = 0; size < blob.size(); ++size) {
      ASSERT_TRUE(fails(decode_texture(ByteView{blob}.first(size)), Errc::malformed)) << size;
    }
    for (int round = 0; round < 1000; ++round) {
      Bytes mutant = blob;
      mutant[random() % mutant.size()] = static_cast<std::uint8_t>(random());
      const auto image = decode_texture(mutant, {.decoded_bytes = 1U << 20U});
      ASSERT_TRUE(!image || image->rgba.size() == std::size_t{4} * image->width * image->height);
    }
  }
}

TEST(TextureCodec, StaysWithinItsLimits) {
  const Bytes blob = must(encode_texture(photograph(32)));
  EXPECT_TRUE(
      fails(decode_texture(blob, {.texture_side = 31}), Errc::limit_exceeded, "texture_side"));
  EXPECT_TRUE(
      fails(decode_texture(blob, {.decoded_bytes = 4095}), Errc::limit_exceeded, "decoded_bytes"));
}

TEST(TextureCodec, APngHasAlphaOnlyIfItNeedsIt) {
  constexpr std::size_t colour_type = 25;  // PNG specification, 11.2.2.
  EXPECT_EQ(must(encode_png({1, 1, {1, 2, 3, 255}})).at(colour_type), 2);
  EXPECT_EQ(must(encode_png({1, 1, {1, 2, 3, 254}})).at(colour_type), 6);
}

TEST(Model, SlotsThatNameOneBlobShareOneImage) {
  const Mesh mesh{
      .materials = {{.texture = 1}},
      .primitives = {{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, .indices = {0, 1, 2}}}};
  RepresentationBuilder builder;
  const BlobIndex image = builder.add(must(encode_texture(photograph(8))), media_type::texture);
  const Level bare{.mesh = builder.add(encode_mesh(mesh), media_type::mesh), .triangles = 1};
  const Level textured{.mesh = bare.mesh, .textures = {image, image}, .triangles = 1};
  const Representation representation =
      must(builder.build({.name = "sign",
                          .bounds = mesh.bounds(),
                          .states = {{.name = "intact", .levels = {textured, bare}}}}));

  const Model model = must(decode_level(representation, textured));
  EXPECT_EQ(model.mesh->triangle_count(), 1U);
  EXPECT_EQ(model.textures.at(0)->width, 8U);
  EXPECT_EQ(model.textures.at(0), model.textures.at(1));
  EXPECT_TRUE(fails(decode_level(representation, bare), Errc::malformed, "texture slot 1"));
}

}  // namespace
}  // namespace repnet
