#include <random>

#include "converters/model_checks.hpp"
#include "repnet/digest.hpp"
#include "scene/images.hpp"

namespace repnet::test {
namespace {

using namespace std::string_literals;

/// With the old header if `format` is 0.
std::string dds_with(std::string_view four_cc, int format, int width, int height,
                     std::string_view data) {
  std::string file = "DDS \x7C\0\0\0\x07\x10"s;
  file.resize(format == 0 ? 128 : 148);
  for (const auto& [offset, value] : {std::pair{12, height}, {16, width}, {76, 32}, {80, 4}}) {
    file[offset] = static_cast<char>(value);
    file[offset + 1] = static_cast<char>(value >> 8);
  }
  if (format != 0) file[128] = static_cast<char>(format);
  return file.replace(84, 4, four_cc).append(data);
}

Result<Image> decoded_dds(const std::string& file) {
  return convert::decode_image(as_bytes(file), {});
}

std::string random_bytes(std::size_t count) {
  std::mt19937 random{7};
  std::string bytes(count, '\0');
  for (char& byte : bytes) byte = static_cast<char>(random());
  return bytes;
}

TEST(Dds, ADx10HeaderGivesWhatTheOldHeaderGivesForTheSameBlocks) {
  for (const auto& [code, format] :
       {std::pair{"DXT3", 74}, {"DXT5", 77}, {"DXT5", 78}, {"ATI2", 83}}) {
    const std::string blocks = random_bytes(64);
    EXPECT_EQ(must(decoded_dds(dds_with("DX10", format, 8, 8, blocks))),
              must(decoded_dds(dds_with(code, 0, 8, 8, blocks))))
        << format;
    EXPECT_TRUE(
        fails(decoded_dds(dds_with("DX10", format, 8, 8, blocks.substr(1))), Errc::malformed));
  }
}

TEST(Dds, Bc7DecodesAsMesaDoesInEveryMode) {
  std::string blocks = random_bytes(65536);
  for (std::size_t i = 0; i < blocks.size(); i += 16) {
    blocks[i] = static_cast<char>((static_cast<std::uint8_t>(blocks[i]) << 1 | 1) << (i / 16 % 8));
  }
  // Of what glGetTexImage gave for these blocks, under Mesa 22.3.
  EXPECT_EQ(Digest::of(must(decoded_dds(dds_with("DX10", 98, 256, 256, blocks))).rgba).hex(),
            "5b9a06228b22f57572f8d6a6244dd40eb16346a054530bffcc22301637dc9cdb");
}

TEST(Dds, Bc4IsGreyAndBc5IsANormalMap) {
  // The first three pixels have the indices 0, 1 and 2.
  const std::string ramp = "\xD2\x00\x88\0\0\0\0\0"s;
  EXPECT_EQ(must(decoded_dds(dds_with("DX10", 80, 3, 1, ramp))).rgba,
            (Bytes{210, 210, 210, 255, 0, 0, 0, 255, 180, 180, 180, 255}));
  const std::string level = "\x80\x80\0\0\0\0\0\0"s;
  EXPECT_EQ(must(decoded_dds(dds_with("DX10", 83, 1, 1, level + level))).rgba,
            (Bytes{128, 128, 255, 255}));
  EXPECT_EQ(must(decoded_dds(dds_with("DX10", 84, 1, 1, std::string(16, '\0')))).rgba,
            (Bytes{128, 128, 255, 255}));
}

TEST(Dds, PlainPixelsAreReadAndOtherFormatsAreNamed) {
  EXPECT_EQ(must(decoded_dds(dds_with("DX10", 87, 1, 1, "\1\2\3\4"))).rgba, (Bytes{3, 2, 1, 4}));
  EXPECT_TRUE(
      fails(decoded_dds(dds_with("DX10", 95, 4, 4, random_bytes(16))), Errc::unsupported, "BC6H"));
}

class DdsTexture : public ModelCases {};

TEST_F(DdsTexture, WithADx10HeaderIsCarried) {
  const Packed packed = pack(sample("dds_dx10/truck.obj"));
  EXPECT_EQ(packed.warnings(), "");
  std::string old = read_text(folder / "in/chart.dds");
  write("chart.dds", old.replace(84, 4, "DXT1").erase(128, 20));
  EXPECT_EQ(pack("truck.obj").vehicle.checksum(), packed.vehicle.checksum());
}

}  // namespace
}  // namespace repnet::test
