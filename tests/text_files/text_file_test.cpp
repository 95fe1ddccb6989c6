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

}  // namespace
}  // namespace repnet
