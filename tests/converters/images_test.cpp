#include "scene/images.hpp"

#include <stb/stb_image_write.h>

#include <map>

#include "converters/open_flight.hpp"
#include "converters/workbench.hpp"
#include "repnet/texture_codec.hpp"

namespace repnet::test {
namespace {

using namespace std::string_literals;

constexpr int side = 16;

Image red_over_blue() {
  Image image{side, side};
  for (int pixel = 0; pixel < side * side; ++pixel) {
    const std::uint8_t red = pixel < side * side / 2 ? 255 : 0;
    image.rgba.insert(image.rgba.end(), {red, 0, static_cast<std::uint8_t>(~red), 255});
  }
  return image;
}

/// One plane for each colour, with the bottom row first.
std::string sgi_file() {
  std::string file = "\x01\xDA\0\x01\0\x03\0\x10\0\x10\0\x03"s;
  file.resize(512);
  const std::string off(side * side / 2, '\0');
  const std::string on(side * side / 2, '\xFF');
  return file + off + on + off + off + on + off;
}

/// DXT1 blocks of one colour each, with the top row first.
std::string dds_file() {
  std::string file = "DDS \x7C\0\0\0\x07\x10\0\0\x10\0\0\0\x10"s;
  file.resize(76);
  file += "\x20\0\0\0\x04\0\0\0DXT1"s;
  file.resize(128);
  for (int block = 0; block < 16; ++block) {
    file += (block < 8 ? "\0\xF8"s : "\x1F\0"s) + std::string(6, '\0');
  }
  return file;
}

std::map<std::string, std::string> image_files() {
  const Image image = red_over_blue();
  std::map<std::string, std::string> files{{"rgb", sgi_file()}, {"dds", dds_file()}};
  const auto append = [](void* file, void* data, int size) {
    static_cast<std::string*>(file)->append(static_cast<const char*>(data), size);
  };
  files["png"] = as_text(must(encode_png(image)));
  stbi_write_tga_with_rle = 0;
  stbi_write_tga_to_func(append, &files["tga"], side, side, 4, image.rgba.data());
  stbi_write_bmp_to_func(append, &files["bmp"], side, side, 4, image.rgba.data());
  stbi_write_jpg_to_func(append, &files["jpg"], side, side, 4, image.rgba.data(), 95);
  return files;
}

/// The red of the texture where the box's top meets its front, a little way down.
int red_near_the_top(const Model& model) {
  const Primitive& box = model.mesh->primitives.at(0);
  const Image& image = *model.textures.at(0);
  const float top = model.mesh->bounds().max.y;
  for (std::size_t i = 0; i < box.positions.size(); ++i) {
    if (box.positions[i].y < top - 0.01F || box.normals.at(i).z < 0.9F) continue;
    const auto row = static_cast<std::size_t>((0.1F + 0.8F * box.uvs.at(i).y) * side);
    return image.rgba.at(4 * row * image.width);
  }
  return -1;
}

TEST(Images, EachFormatDecodesUpright) {
  for (const auto& [format, file] : image_files()) {
    const Image image = must(convert::decode_image(as_bytes(file), {}));
    ASSERT_EQ(image.rgba.size(), 4U * side * side) << format;
    EXPECT_NEAR(image.rgba.front(), 255, 4) << format;
    EXPECT_NEAR(image.rgba[image.rgba.size() - 4], 0, 4) << format;
    EXPECT_NEAR(image.rgba[image.rgba.size() - 2], 255, 4) << format;
  }
}

TEST(Images, EachFormatIsRefusedWhenCutShort) {
  for (const auto& [format, file] : image_files()) {
    EXPECT_FALSE(convert::decode_image(as_bytes(file).first(file.size() * 2 / 3), {})) << format;
  }
}

class Textures : public Workbench {};

TEST_F(Textures, LieTheRightWayUpThroughEitherImporterWhateverTheirName) {
  write("box.obj", "mtllib box.mtl\nusemtl m\n" + obj_box("box", {-1, 0, -2}, {1, 1, 2}));
  write("box.mtl", "newmtl m\nmap_Kd paint.tga\n");
  flt::Database db{.textures = {"paint.tga"}};
  write("box.flt", db.file(db.box({-1, -2, 0}, {1, 2, 1}, {.texture = 0})));
  const auto files = image_files();
  for (const char* format : {"rgb", "tga", "dds"}) {
    write("paint.tga", files.at(format));
    EXPECT_GT(red_near_the_top(pack("box.obj").finest()), 200) << format;
    EXPECT_GT(red_near_the_top(pack("box.flt").finest()), 200) << format;
  }
}

TEST_F(Textures, OverTheLimitAreScaledDownWithAWarning) {
  write("box.mtl", "newmtl m\nmap_Kd paint.rgb\n");
  write("paint.rgb", sgi_file());
  options.assemble.limits.texture_side = 8;
  const Packed packed =
      pack(write("box.obj", "mtllib box.mtl\nusemtl m\n" + obj_box("box", {0, 0, 0}, {1, 1, 2})));
  EXPECT_EQ(packed.finest().textures.at(0)->width, 8U);
  EXPECT_TRUE(contains(packed.warnings(), "scaled_texture"));
}

}  // namespace
}  // namespace repnet::test
