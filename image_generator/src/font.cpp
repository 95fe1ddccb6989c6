#include "font.hpp"

#include <fontconfig/fontconfig.h>
#include <ft2build.h>
#include FT_FREETYPE_H

#include <algorithm>
#include <string>
#include <vector>

#include "repnet/text.hpp"

namespace repnet::ig {
namespace {

constexpr std::size_t max_characters = 200;

std::string find_font_file(const char* wanted) {
  using Pattern = std::unique_ptr<FcPattern, decltype(&FcPatternDestroy)>;
  const Pattern pattern{FcNameParse(reinterpret_cast<const FcChar8*>(wanted)), FcPatternDestroy};
  FcConfigSubstitute(nullptr, pattern.get(), FcMatchPattern);
  FcDefaultSubstitute(pattern.get());
  FcResult result{};
  const Pattern match{FcFontMatch(nullptr, pattern.get(), &result), FcPatternDestroy};
  FcChar8* file = nullptr;
  if (!match || FcPatternGetString(match.get(), FC_FILE, 0, &file) != FcResultMatch) return {};
  return reinterpret_cast<const char*>(file);
}

std::vector<FcChar32> characters_of(std::string_view text) {
  const std::string utf8 = printable(text);
  std::vector<FcChar32> characters;
  for (ByteView rest = as_bytes(utf8); !rest.empty() && characters.size() < max_characters;) {
    FcChar32 character = 0;
    const int length = FcUtf8ToUcs4(rest.data(), &character, static_cast<int>(rest.size()));
    if (length <= 0) break;
    characters.push_back(character);
    rest = rest.subspan(length);
  }
  return characters;
}

Image tinted(const FT_Bitmap& coverage, Rgba colour) {
  Image glyph = filled(coverage.width, coverage.rows, colour);
  for (std::size_t y = 0; y < coverage.rows; ++y) {
    for (std::size_t x = 0; x < coverage.width; ++x) {
      glyph.rgba[4 * (y * coverage.width + x) + 3] = coverage.buffer[y * coverage.pitch + x];
    }
  }
  return glyph;
}

}  // namespace

Result<Font> Font::load(Weight weight) {
  const std::string file =
      find_font_file(weight == Weight::bold ? "DejaVu Sans:bold:scalable" : "DejaVu Sans:scalable");
  Font font;
  if (FT_Library library = nullptr; FT_Init_FreeType(&library) == 0) {
    font.library_.reset(library, FT_Done_FreeType);
    if (FT_New_Face(library, file.c_str(), 0, &font.face_) == 0) return font;
  }
  return Error{.code = Errc::not_found,
               .cause = "there is no font to write labels with",
               .remedy = "install the fonts-dejavu-core package"};
}

Image Font::write(std::string_view text, std::uint32_t height, Rgba colour) const {
  FT_Size_RequestRec size{.type = FT_SIZE_REQUEST_TYPE_REAL_DIM, .height = FT_Long{height} * 64};
  FT_Request_Size(face_, &size);
  const auto baseline = static_cast<int>(face_->size->metrics.ascender / 64);

  struct Placed {
    Image glyph;
    int x;
    int y;
  };
  std::vector<Placed> line;
  int pen = 1;
  for (const FcChar32 character : characters_of(text)) {
    if (FT_Load_Char(face_, character, FT_LOAD_RENDER | FT_LOAD_NO_BITMAP) != 0) continue;
    const FT_GlyphSlotRec& slot = *face_->glyph;
    line.push_back(
        {tinted(slot.bitmap, colour), pen + slot.bitmap_left, baseline - slot.bitmap_top});
    pen += static_cast<int>(slot.advance.x / 64);
  }

  // Clear pixels have the ink's colour too, so that filtering leaves no dark fringe.
  Image picture = filled(pen + 1, height, {colour[0], colour[1], colour[2], 0});
  for (const Placed& placed : line) overlay(picture, placed.glyph, placed.x, placed.y);
  return picture;
}

}  // namespace repnet::ig
