#include <gtest/gtest.h>

#include "repnet/text_file.hpp"

namespace repnet {
namespace {

using namespace std::string_view_literals;

TEST(TextFile, EveryEncodingAndLineEndGivesTheSameText) {
  for (const std::string_view saved :
       {"é€\nb\n"sv, "\xEF\xBB\xBFé€\r\nb\r\n"sv, "\xE9\x80\rb\r"sv, "é€\r\r\nb\n\x1A"sv,
        "\xFF\xFE\xE9\0\xAC\x20\n\0b\0\n\0"sv, "\xFE\xFF\0\xE9\x20\xAC\0\n\0b\0\n"sv}) {
    EXPECT_EQ(decode_text(as_bytes(saved)), "é€\nb\n");
  }
  EXPECT_EQ(decode_text(as_bytes("a\0b\0"sv)), "ab");
  EXPECT_EQ(decode_text(as_bytes("\xFF\xFE\x3D\xD8\x81\xDE"sv)), "\U0001F681");
}

TEST(TextFile, AFewAccentsInLongEnglishAreReadRightlyInUtf8AndInWindows1252) {
  std::string english;
  for (int i = 0; i < 40; ++i) english += "the name of the tank and the length of the gun\n";
  EXPECT_EQ(decode_text(as_bytes(english + "é")), english + "é");
  EXPECT_EQ(decode_text(as_bytes(english + "\xE9")), english + "é");
  EXPECT_EQ(decode_text(as_bytes("\x8A\x9A\xE8\xF8 \x81\x1C\x7F\x96")), "Ššèø \u0081\x1C\x7F–");
  EXPECT_EQ(decode_text({}), "");
}

TEST(TextFile, ACharacterSurvivesAtAnyPlaceInALargeFile) {
  for (std::size_t shift = 0; shift < 4; ++shift) {
    std::string text(shift, 'a');
    while (text.size() < 1'100'000) text += "\U0001F681";
    EXPECT_TRUE(decode_text(as_bytes(text)) == text) << shift;
  }
}

TEST(TextFile, FoldingDropsCaseAndLatinAccentsOnly) {
  for (const char* name : {"TOURELLE_É_Ø", "tourelle_e\u0301_ø", "Tourelle_\xE9_\xF8"}) {
    EXPECT_EQ(folded(name), "tourelle_e_o");
  }
  EXPECT_EQ(folded("БАШНЯ"), "башня");
  EXPECT_EQ(folded("か\u3099"), folded("が"));
  EXPECT_NE(folded("か"), folded("が"));
}

}  // namespace
}  // namespace repnet
